package c

import (
	"math"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/front/c/syntax"
	"swsim/internal/ir"
)

// A countedLoop is a loop that may become an ir.For, which later stages check
// and run much faster than an ir.Loop.
type countedLoop struct {
	parent  *countedLoop
	entered bool                           // by a jump from outside
	plain   func(body []ir.Stmt) []ir.Stmt // its form as an ir.Loop
}

func (l *countedLoop) encloses(inner *countedLoop) bool {
	for inner != nil && inner != l {
		inner = inner.parent
	}
	return inner == l
}

// loopParts are the compiled parts of a loop.
type loopParts struct {
	init, beforeTest, body, step []ir.Stmt
	test                         ir.Expr
	// governed is set under a loop directive, which promises that the loop can be counted.
	governed bool
	exits    bool // the body can leave the loop
}

func (c *compiler) loop(s *syntax.Loop) {
	governed := c.fn.collapse > 0
	c.inScope(endLine(s), func() {
		parts := loopParts{test: ir.Int32(1), governed: governed}
		compileTest := func() {
			if s.Cond != nil {
				outer := c.fn.at
				if s.TestLast {
					c.fn.at = ir.At{Pos: s.Cond.Position()}
				}
				parts.beforeTest = c.capture(func() { c.guarded(func() { parts.test = c.condition(s.Cond) }) })
				c.fn.at = outer
			}
		}
		if s.Init != nil {
			parts.init = c.capture(func() { c.guarded(func() { c.stmt(s.Init) }) })
		}
		compileTest()
		if s.Step != nil {
			parts.step = c.capture(func() { c.guarded(func() { c.effect(s.Step) }) })
		}
		header := parts.findHeader()

		outer, end, next := c.fn.context, c.newLabel("break"), c.newLabel("continue")
		loop := &countedLoop{parent: outer.loop}
		writes, exits, targets := c.fn.writes[header.Var], c.fn.exits, c.fn.targets
		c.fn.breakTo, c.fn.continueTo, c.fn.loop, c.fn.collapse = end, next, loop, outer.collapse-1
		if never, _ := isZero(parts.test); !never { // "do ... while (0)" is a block, and no loop
			c.fn.loopPos = s.Pos
		}
		parts.body = c.capture(func() {
			c.nested(s.Body)
			c.emitIfUsed(next)
		})
		c.fn.context = outer
		parts.exits = c.fn.exits != exits

		loop.plain = func(body []ir.Stmt) []ir.Stmt { return c.plainLoop(s, &parts, body, end) }
		if header.Var == nil || c.fn.writes[header.Var] != writes || !header.count(&parts) {
			if governed {
				c.reportUncounted(s, &parts)
			}
			c.emit(loop.plain(parts.body)...)
		} else {
			header.At = c.fn.at
			c.fn.counted[header.For] = loop
			end.used = end.used || c.fn.targets != targets || c.options.IsOpenCL // in case it turns out to be entered
			c.emit(header.statements(&parts)...)
		}
		c.emitIfUsed(end)
	})
}

func (c *compiler) reportUncounted(s *syntax.Loop, parts *loopParts) {
	if !ir.Contains[*ir.Invalid](slices.Concat(parts.init, parts.beforeTest, parts.step)) {
		c.report(diag.Compile, s.Pos, "write it as for (i = first; i < end; i += step), with an integer i that the body does not assign",
			"the loop of a directive must be a counted for loop")
	}
}

// endLine returns the last line of a statement, or near it.
func endLine(s syntax.Stmt) int32 {
	for {
		var inner syntax.Stmt
		switch s := s.(type) {
		case *syntax.Block:
			return s.End.Line
		case *syntax.Loop:
			inner = s.Body
		case *syntax.Switch:
			inner = s.Body
		case *syntax.Pragma:
			inner = s.Body
		case *syntax.If:
			if inner = s.Else; inner == nil {
				inner = s.Then
			}
		}
		if inner == nil {
			return s.Position().Line
		}
		s = inner
	}
}

func (c *compiler) plainLoop(s *syntax.Loop, parts *loopParts, body []ir.Stmt, end *label) []ir.Stmt {
	at, test := ir.At{Pos: s.Pos}, parts.beforeTest
	never, isConst := isZero(parts.test)
	if never && s.TestLast {
		return append(body, test...)
	}
	if never || !isConst {
		testAt := at
		if s.TestLast {
			testAt.Pos = s.Cond.Position()
		}
		end.used = true
		test = append(test, &ir.If{At: testAt, Cond: unary(ir.Not, parts.test), Then: []ir.Stmt{&ir.Goto{At: testAt, To: end.Label}}})
	}
	if s.TestLast {
		return []ir.Stmt{&ir.Loop{At: at, Body: append(body, test...)}}
	}
	return append(parts.init, &ir.Loop{At: at, Body: slices.Concat(test, body, parts.step)})
}

// A loopHeader is a loop's test and step, recognised as "Var op bound" and "Var += Step".
type loopHeader struct {
	*ir.For
	op       ir.Op
	bound    ir.Expr
	widened  *ir.Convert // how the test converts Var, if it does
	stepping int         // which statement of the step assigns Var
}

var mirrored = map[ir.Op]ir.Op{
	ir.Lt: ir.Gt, ir.Le: ir.Ge, ir.Gt: ir.Lt, ir.Ge: ir.Le, ir.Ne: ir.Ne,
	ir.LtU: ir.GtU, ir.LeU: ir.GeU, ir.GtU: ir.LtU, ir.GeU: ir.LeU,
}

// findHeader returns a header whose Var is nil if the loop has no such form.
func (p *loopParts) findHeader() loopHeader {
	test, _ := p.test.(*ir.Binary)
	if test == nil || mirrored[test.Op] == 0 || len(p.beforeTest) > 0 && !p.governed {
		return loopHeader{For: &ir.For{}}
	}
	for _, side := range []ir.Binary{*test, {Op: mirrored[test.Op], X: test.Y, Y: test.X}} {
		h := loopHeader{For: &ir.For{Var: ir.VarOf(unconverted(side.X)), Retest: true}, op: side.Op, bound: side.Y}
		h.widened, _ = side.X.(*ir.Convert)
		if v := h.Var; v != nil && (v.Type.Kind == ir.Int || v.Type.Kind == ir.Uint) && v.Role != ir.Temporary && !v.Volatile &&
			!mentions(h.bound, v) && h.findStep(p.step) {
			return h
		}
	}
	return loopHeader{For: &ir.For{}}
}

func unconverted(e ir.Expr) ir.Expr {
	if conversion, ok := e.(*ir.Convert); ok {
		return conversion.X
	}
	return e
}

func mentions(e ir.Expr, v *ir.Var) (found bool) {
	ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) { found = found || r.Var == v })
	return found
}

// findStep accepts one "Var += Step", beside simple statements that do not involve Var.
func (h *loopHeader) findStep(step []ir.Stmt) bool {
	for i, s := range step {
		assign, _ := s.(*ir.Assign)
		if assign == nil {
			return false
		}
		if assign.Dst.WholeScalar() != h.Var {
			if mentions(assign.Value, h.Var) || mentions(&ir.Addr{Ref: assign.Dst}, h.Var) {
				return false
			}
			continue
		}
		sum, _ := unconverted(assign.Value).(*ir.Binary)
		if h.Step != nil || sum == nil || sum.Op != ir.Add && sum.Op != ir.Sub || sum.Type().IsFloat() {
			return false
		}
		index, amount := sum.X, sum.Y
		if sum.Op == ir.Add && ir.VarOf(unconverted(amount)) == h.Var {
			index, amount = amount, index
		}
		if ir.VarOf(unconverted(index)) != h.Var || mentions(amount, h.Var) {
			return false
		}
		if h.Step, h.stepping = resize(ir.I64, amount, false), i; sum.Op == ir.Sub {
			h.Step = unary(ir.Neg, h.Step)
		}
	}
	_, isConst := ir.IntValue(h.Step)
	return h.Step != nil && (isConst || len(step) == 1)
}

// count sets Lo, Hi and Down, if counting in I64 does what the loop does. It would
// not where the loop relies on an unsigned or narrow index wrapping round.
func (h *loopHeader) count(p *loopParts) bool {
	v := h.Var
	step, stepIsConst := ir.IntValue(h.Step)
	unsignedVar, unsignedTest := v.Type.Kind == ir.Uint, h.op >= ir.LtU
	op := h.op
	if unsignedTest {
		op -= ir.LtU - ir.Lt
	}
	if op == ir.Ne && step > 0 {
		op = ir.Lt
	} else if op == ir.Ne {
		op = ir.Gt
	}
	h.Down = op == ir.Gt || op == ir.Ge
	h.Lo = resize(ir.I64, ir.Get(v), unsignedVar)
	if first := p.firstValue(v); first != nil {
		h.Lo = resize(ir.I64, first, unsignedVar)
	}
	bound := h.bound
	lo, loIsConst := ir.IntValue(h.Lo)
	switch {
	case stepIsConst && (step == 0 || step < 0 != h.Down), h.op == ir.Ne && !stepIsConst:
		return false
	case p.governed:
	case h.op == ir.Ne, v.Type.Size < 4, bound.Type().IsFloat(), h.widened != nil && h.widened.To != ir.I64:
		return false
	case (unsignedVar || unsignedTest) && (h.Down || lo < 0 || !unsignedVar && !loIsConst):
		return false
	}
	if bound.Type().IsFloat() {
		bound = unary(map[ir.Op]ir.Op{ir.Lt: ir.Ceil, ir.Ge: ir.Ceil, ir.Le: ir.Floor, ir.Gt: ir.Floor}[op], bound)
	}
	h.Hi = resize(ir.I64, bound, unsignedTest)
	if _, isConst := h.Hi.(*ir.Const); unsignedTest && bound.Type() == ir.I64 && (p.exits || isConst) { // the bound may be SIZE_MAX
		h.Hi = choose(binary(ir.Lt, h.Hi, ir.Int64(0)), ir.Int64(math.MaxInt64/2), h.Hi)
	}
	switch op {
	case ir.Lt:
		h.Hi = binary(ir.Sub, h.Hi, ir.Int64(1))
	case ir.Gt:
		h.Hi = binary(ir.Add, h.Hi, ir.Int64(1))
	}
	return true
}

// firstValue returns what the last statement of the loop's start assigns to v, or nil.
func (p *loopParts) firstValue(v *ir.Var) ir.Expr {
	if n := len(p.init); n > 0 {
		if assign, ok := p.init[n-1].(*ir.Assign); ok && assign.Dst.WholeScalar() == v {
			return assign.Value
		}
	}
	return nil
}

// statements returns the For, after what must run before it.
func (h *loopHeader) statements(p *loopParts) []ir.Stmt {
	before := p.init
	if p.firstValue(h.Var) != nil {
		before, p.init = p.init[:len(p.init)-1], p.init[len(p.init)-1:]
	} else {
		p.init = nil
	}
	h.Body = slices.Concat(p.body, p.step[:h.stepping], p.step[h.stepping+1:])
	p.step = p.step[h.stepping : h.stepping+1]
	return slices.Concat(before, p.beforeTest, []ir.Stmt{h.For})
}
