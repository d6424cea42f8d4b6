package lower

import (
	"slices"

	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

func (f *function) isLoopIndex(sym *sema.Symbol) bool {
	return sym != nil && slices.ContainsFunc(f.constructs, func(c *construct) bool { return c.index == sym })
}

func (f *function) checkNotIndex(e sema.Expr) {
	if v, ok := e.(*sema.Variable); ok && f.isLoopIndex(v.Symbol) {
		sema.Fail(e.Pos(), "%s is the index of a loop around this statement, so it cannot be changed", v.Symbol.Name)
	}
}

// loopBody lowers the statements of a loop, and the place where CYCLE goes.
func (f *function) loopBody(body []syntax.Stmt, c *construct) {
	c.cycle = &ir.Label{At: c.exit.At, Name: "cycle"}
	f.statements(body)
	f.emit(c.cycle)
}

func (f *function) do(stmt *syntax.Do, c *construct) {
	c.sharedEnd = sharedEnd(stmt)
	body := func() { f.loopBody(stmt.Body, c) }
	if stmt.Var == nil {
		f.emit(&ir.Loop{At: f.at(), Body: f.block(func() {
			if stmt.While != nil {
				f.guard(func() { f.when(arith.Not(f.condition(stmt.While)), func() { f.jump(c.exit) }) })
			}
			body()
		})})
		return
	}
	var loop func(body func())
	if !f.guard(func() { c.index, loop = f.countedLoop(stmt.Var, stmt.Lo, stmt.Hi, stmt.Step) }) {
		body()
		return
	}
	loop(body)
}

func sharedEnd(loop *syntax.Do) syntax.Label {
	for depth := 0; len(loop.Body) > 0; depth++ {
		switch last := loop.Body[len(loop.Body)-1].(type) {
		case *syntax.Do:
			loop = last
			continue
		case *syntax.Continue:
			if depth > 0 {
				return last.Label
			}
		}
		break
	}
	return 0
}

// countedLoop evaluates the header of a DO or implied DO. It returns the index,
// and a function that emits the loop around a body.
func (f *function) countedLoop(name *syntax.Name, lo, hi, step syntax.Expr) (*sema.Symbol, func(body func())) {
	e := f.scope.Variable(name)
	f.checkNotIndex(e)
	t := e.Type()
	if e.Rank() > 0 || t.Category != sema.Integer && t.Category != sema.Real {
		sema.Fail(e.Pos(), "the index of a loop must be an integer variable")
	}
	if t == sema.QuadReal {
		sema.Refuse(e.Pos(), "a loop index that is a real of kind 16")
	}
	limit := func(written syntax.Expr) ir.Expr {
		if written == nil {
			return arith.Literal(t.Scalar(), 1)
		}
		return f.settle(func() ir.Expr {
			x := f.scope.Expr(written)
			if x.Rank() > 0 || !x.Type().IsNumeric() {
				sema.Fail(x.Pos(), "a limit of a loop must be a scalar integer")
			}
			return f.scalar(sema.Converted(x, t)).Re
		})
	}
	index, first, last, by := f.view(e), limit(lo), limit(hi), limit(step)
	if isConst(by, 0) {
		sema.Fail(step.Position(), "the step of a loop cannot be zero")
	}
	if t.Category == sema.Integer && index.whole {
		return sema.Root(e), func(body func()) {
			f.emit(&ir.For{At: f.at(), Var: index.ref.Var, Lo: wide(first), Hi: wide(last), Step: wide(by), Body: f.block(body)})
		}
	}
	return sema.Root(e), func(body func()) {
		first, by := f.freeze(first), f.freeze(by)
		count := f.freeze(ir.Conv(ir.I64, ir.Bin(ir.Div, add(sub(last, first), by), by)))
		f.store(index, number(first), initially)
		f.each([]ir.Expr{count}, func([]ir.Expr) {
			f.emit(f.block(body)...)
			f.store(index, number(add(index.element(nil).Re, by)), initially)
		})
	}
}

// An iteration emits the loops of FORALL headers around a body.
type iteration func(body func())

// forallHeader declares the indices in the scope inner, and evaluates their limits if they
// are fixed. The first index varies fastest, unless the header is of a DO CONCURRENT.
func (f *function) forallHeader(stmt *syntax.Forall, inner *sema.Scope, fixed bool) iteration {
	type loop struct {
		index  *sema.Symbol
		limits func() (lo, hi, step ir.Expr)
	}
	var loops []loop
	for _, x := range stmt.Indices {
		lo, hi, step := f.scope.Integer(x.Lo), f.scope.Integer(x.Hi), f.scope.Integer(x.Step)
		l := loop{limits: func() (ir.Expr, ir.Expr, ir.Expr) {
			return f.indexOr(lo, nil), f.indexOr(hi, nil), f.indexOr(step, one)
		}}
		if fixed {
			lo, hi, step := l.limits()
			l.limits = func() (ir.Expr, ir.Expr, ir.Expr) { return lo, hi, step }
		}
		if stmt.Type == nil {
			l.index = inner.Index(x.Var)
		} else if l.index = inner.Local(x.Var, f.scope.TypeSpec(stmt.Type).Type); l.index.Type.Category != sema.Integer {
			sema.Fail(stmt.Type.Pos, "the index %s must be an integer", x.Var.Name)
		}
		loops = append(loops, l)
	}
	if !stmt.Concurrent {
		slices.Reverse(loops)
	}
	var nest func(loops []loop, body func())
	nest = func(loops []loop, body func()) {
		if len(loops) == 0 {
			f.within(inner, body)
			return
		}
		lo, hi, step := loops[0].limits()
		f.emit(&ir.For{At: f.at(), Var: f.variable(loops[0].index).ref.Var, Lo: lo, Hi: hi, Step: step, Body: f.block(func() { nest(loops[1:], body) })})
	}
	return func(body func()) { nest(loops, body) }
}

func (f *function) doConcurrent(stmt *syntax.Forall, c *construct) {
	inner := f.scope.Nested()
	locals := inner.Nested()
	var loops iteration
	if failure := f.guardKeeping(func() {
		for _, name := range slices.Concat(stmt.Locals, stmt.LocalInits) {
			locals.LocalCopy(name)
		}
		loops = f.forallHeader(stmt, inner, true)
	}); failure != nil {
		for _, x := range stmt.Indices {
			inner.Poison(x.Var.Name, x.Var.Pos, failure)
		}
		f.within(inner, func() { f.loopBody(stmt.Body, c) })
		return
	}
	loops(func() {
		mask := yes
		if stmt.Mask != nil {
			f.guard(func() { mask = f.condition(stmt.Mask) })
		}
		body := f.block(func() {
			f.frame(locals, func() {
				for _, name := range stmt.LocalInits {
					f.guard(func() {
						if local := locals.Expr(name); sema.EntityHas(local, syntax.Pointer) {
							f.associate(f.view(local), inner.Expr(name))
						} else {
							f.assign(f.view(local), inner.Expr(name), false)
						}
					})
				}
				f.loopBody(stmt.Body, c)
			})
		})
		if stmt.Mask != nil {
			body = []ir.Stmt{&ir.If{At: f.at(), Cond: mask, Then: body}}
		}
		f.emit(body...)
	})
}
