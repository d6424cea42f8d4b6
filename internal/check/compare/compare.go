// Package compare runs each OpenACC region twice from the same state, first
// serially on the MPE and then as it was lowered, and reports where the two
// results differ.
//
// Mark brackets the regions before they are lowered, and Insert adds the serial
// copies afterwards, so the copies have no say in the lowering. At run time each
// object is saved when the serial copy first writes it, and is put back before
// the real region starts. The program goes on with the real region's results.
package compare

import (
	"slices"

	"swsim/internal/acc"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// The runtime functions. Each takes the number of a Construct first.
const (
	enterCall   = "_compare_enter"   // iterations, then the indices of the loops around it; returns a Mode
	expectCall  = "_compare_expect"  // scalar number, its serial value, the sum of its magnitudes
	coverCall   = "_compare_cover"   // segment number
	abandonCall = "_compare_abandon" // the serial copy would stop the program
	rewindCall  = "_compare_rewind"
	resultCall  = "_compare_result" // scalar number, its value
	leaveCall   = "_compare_leave"
)

// A Plan is the compute constructs of one program.
type Plan struct {
	Constructs []*Construct
	// Exploring says that output is thrown away, so code that prints may run twice,
	// and makes the serial copies record which statements they reach.
	Exploring bool

	prog  *ir.Program
	funcs map[string]*ir.Func
}

// A Construct is one compute construct.
type Construct struct {
	// Directive is the construct's statement, which lowering changes.
	Directive *ir.Directive
	Host      *ir.Func
	// Regions are what lowering made of it: one, or any number for kernels.
	Regions []*acc.Region
	// Around are the counted loops around it, outermost first.
	Around []*ir.For
	// Most is the most that Insert provides for. It starts as Both.
	Most Mode
	// Segments divide its statements. There are none if it has no serial copy.
	Segments []Segment

	number       int64
	lastLine     int32
	enter, leave *ir.Call
	serial       []ir.Stmt
	originals    map[ir.Stmt]ir.Stmt
	scalars      []*ir.Ref // compared by value
	unordered    bool      // atomics let it have several right results
	rounds       bool      // it has a reduction of real numbers
	hasScratch   bool      // it keeps on the CPEs some of what the serial copy stores in memory
}

// A Segment is statements that run together.
type Segment struct {
	First ir.Stmt // in the construct as it was marked
	Stmts []ir.Stmt
	Lines []int32
	// Skips marks the empty way past First, an If. TestsReals says that real numbers choose it.
	Skips, TestsReals bool
}

// Mark brackets the compute constructs of a linked program.
func Mark(prog *ir.Program, exploring bool) *Plan {
	p := &Plan{prog: prog, Exploring: exploring, funcs: map[string]*ir.Func{}}
	for _, f := range prog.Funcs {
		p.funcs[f.Name] = f
	}
	for _, f := range prog.Funcs {
		if f.Side == ir.MPE {
			p.markBlock(f, &f.Body, nil)
		}
	}
	return p
}

func (p *Plan) markBlock(f *ir.Func, block *[]ir.Stmt, around []*ir.For) {
	var marked []ir.Stmt
	for _, s := range *block {
		d, ok := s.(*ir.Directive)
		if !ok || !directive.IsCompute(d.Kind) {
			loops := around
			if loop, isLoop := s.(*ir.For); isLoop {
				loops = append(slices.Clip(around), loop)
			}
			for _, inner := range ir.Blocks(s) {
				p.markBlock(f, inner, loops)
			}
			marked = append(marked, s)
			continue
		}
		c := &Construct{Directive: d, Host: f, Around: around, lastLine: d.LastLine(), number: int64(len(p.Constructs)), serial: new(ir.Cloner).Body(d.Body), originals: map[ir.Stmt]ir.Stmt{}}
		c.enter, c.leave = c.call(enterCall), c.call(leaveCall)
		originals := flatten(d.Body)
		for i, copied := range flatten(c.serial) {
			c.originals[copied] = originals[i]
		}
		if c.Most = Both; countsThreads(d) || !p.survey(c, d.Body, true, map[*ir.Func]bool{}) {
			c.Most = Lowered
		}
		p.Constructs, marked = append(p.Constructs, c), append(marked, c.enter, d, c.leave)
	}
	*block = marked
}

// countsThreads reports whether every OpenMP thread may add to a reduction outside any
// shared loop, which no serial run does.
func countsThreads(construct *ir.Directive) bool {
	return slices.ContainsFunc(ir.Directives([]ir.Stmt{construct}), func(d *ir.Directive) bool {
		reduces := slices.ContainsFunc(d.Clauses, func(c ir.Clause) bool { return c.Kind == directive.Reduction })
		return reduces && d.Kind == directive.Parallel && directive.IsOpenMP(d)
	})
}

func flatten(body []ir.Stmt) (list []ir.Stmt) {
	ir.Walk(body, func(s ir.Stmt) bool { list = append(list, s); return true })
	return list
}

func (c *Construct) call(name string, args ...ir.Expr) *ir.Call {
	return &ir.Call{At: c.Directive.At, Func: name, Args: append([]ir.Expr{ir.Int64(c.number)}, args...)}
}

// isOutput reports whether a runtime function is a part of printing.
func isOutput(name string) bool { return catalog.Lookup(name).Kind == catalog.Prints }

// isRepeatable reports whether a runtime function changes nothing but memory.
func isRepeatable(call *ir.Call, isOwn bool) bool {
	onlyReals := len(call.Args) > 0 && !slices.ContainsFunc(call.Args, func(e ir.Expr) bool { return !e.Type().IsFloat() })
	kind := catalog.Lookup(call.Func).Kind
	return onlyReals || kind == catalog.Pure || kind == catalog.Allocates || kind == catalog.Frees && !isOwn
}

// survey reports whether body can run a second time unnoticed.
func (p *Plan) survey(c *Construct, body []ir.Stmt, isOwn bool, seen map[*ir.Func]bool) bool {
	repeatable := true
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Directive:
			c.unordered = c.unordered || directive.IsAtomic(s.Kind)
		case *ir.Call:
			switch callee := p.funcs[s.Func]; {
			case callee != nil && !seen[callee]:
				seen[callee] = true
				repeatable = p.survey(c, callee.Body, false, seen) && repeatable
			case callee != nil, catalog.Lookup(s.Func).Ends(), isOutput(s.Func) && (isOwn || p.Exploring):
			case s.Target != nil || !isRepeatable(s, isOwn):
				repeatable = false
			}
		}
		return true
	})
	return repeatable
}

// Attach tells each construct what lowering has made of it.
func (p *Plan) Attach(regions []*acc.Region) {
	for _, c := range p.Constructs {
		for _, r := range regions {
			if r.Host == c.Host && c.Holds(r.Pos().Line) && r.Pos().File == c.Directive.Pos.File {
				c.Regions = append(c.Regions, r)
			}
		}
	}
}

// Insert adds the serial copies to the program, after Attach.
func (p *Plan) Insert() {
	for _, c := range p.Constructs {
		p.insertInto(c, &c.Host.Body)
	}
}

// Holds reports whether a line of the construct's file lies in it.
func (c *Construct) Holds(line int32) bool { return line >= c.Directive.Pos.Line && line <= c.lastLine }

func (p *Plan) insertInto(c *Construct, block *[]ir.Stmt) {
	first, last := slices.Index(*block, ir.Stmt(c.enter)), slices.Index(*block, ir.Stmt(c.leave))
	if first < 0 || last < first {
		for _, s := range *block {
			for _, inner := range ir.Blocks(s) {
				p.insertInto(c, inner)
			}
		}
		return
	}
	mode := c.Host.NewTemp(ir.I32)
	c.enter.Results = []*ir.Var{mode}
	c.enter.Args = append(c.enter.Args, c.trips())
	for _, loop := range c.Around {
		c.enter.Args = append(c.enter.Args, ir.Conv(ir.I64, ir.Peek(loop.Var, loop.Pos)))
	}
	when := func(op ir.Op, m Mode, body []ir.Stmt) ir.Stmt {
		return &ir.If{At: c.Directive.At, Cond: ir.Bin(op, ir.Get(mode), ir.Int32(int64(m))), Then: body}
	}
	launch := slices.Clone((*block)[first+1 : last])
	if c.Most == Skip {
		launch = nil
	} else if c.Most == Both {
		serial := p.serialCopy(c)
		var results []ir.Stmt
		for i, r := range c.scalars {
			results = append(results, c.call(resultCall, ir.Int64(int64(i)), &ir.Load{Ref: r}))
		}
		launch = slices.Concat([]ir.Stmt{when(ir.Eq, Both, serial)}, launch, []ir.Stmt{when(ir.Eq, Both, results)})
	}
	*block = slices.Replace(*block, first+1, last+1, when(ir.Ne, Skip, append(launch, c.leave)))
}

// trips returns the iterations of the loop that the construct starts with, or 2 if that
// cannot be told beforehand.
func (c *Construct) trips() ir.Expr {
	body := c.serial
	for len(body) > 0 {
		switch s := body[0].(type) {
		case *ir.Directive:
			body = s.Body
			continue
		case *ir.For:
			if step, isConst := ir.IntValue(s.Step); isConst && step != 0 {
				return ir.Trips(s.Lo, s.Hi, s.Step)
			}
		}
		break
	}
	return ir.Int64(2)
}
