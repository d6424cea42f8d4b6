package codegen

import (
	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
	"swsim/internal/rt/libm"
)

// A Summary is what is known of a function before it has code.
type Summary struct {
	Statements int
	// Depth is that of its deepest nest, and 0 if nothing in it repeats.
	Depth int
	// MayHoldTheRun says that one call may well take most of a run, since it has a loop that
	// could be the one over time steps.
	MayHoldTheRun bool
	Callees       []int // the program's own, once for each call
	CallsPointer  bool
}

// IsBrief reports whether one call is unlikely to do more than sweep its arrays, so that slow code does little harm.
func (s *Summary) IsBrief() bool { return !s.MayHoldTheRun && s.Depth <= 2 }

// survey reads a whole program, so that whatever keeps it from running is known
// before any of it has run.
func (g *generator) survey(prog *ir.Program) {
	for _, global := range prog.Globals {
		for _, r := range global.Relocs {
			if r.Global == nil {
				g.takeAddress(r.Func)
			}
		}
	}
	for _, f := range prog.Funcs {
		g.summaries = append(g.summaries, g.summarize(f))
	}
	main, hasMain := g.funcIndex["main"]
	if !hasMain {
		g.diags.Errorf(diag.Link, source.Pos{}, "there is no main program")
	}
	g.image.Main = main
	g.addressed[main] = true
	if len(g.image.Funcs) > maxFuncs {
		g.diags.Errorf(diag.Limit, source.Pos{}, "the program is too large: the limit is %d functions", maxFuncs)
	}
}

func (g *generator) summarize(f *ir.Func) (summary Summary) {
	summary.Depth, summary.MayHoldTheRun = nesting(f.Body)
	passed := map[*ir.Label]bool{}
	for _, v := range f.Vars {
		g.surveyExpr(v.Addr, v.Pos)
	}
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		summary.Statements++
		switch s := s.(type) {
		case *ir.Label:
			passed[s] = true
		case *ir.Call:
			g.surveyCall(s, &summary)
		case *ir.Invalid:
			g.diags.Errorf(diag.Compile, s.Pos, "%s", s.Reason)
		case *ir.Directive:
			g.diags.Errorf(diag.Unsupported, s.Pos, "this IR holds a directive, which must be lowered before it can run")
			return false
		}
		for _, label := range ir.Targets(s) {
			if passed[label] {
				summary.MayHoldTheRun = summary.MayHoldTheRun || summary.Depth > 0
				summary.Depth = max(summary.Depth, 1)
			}
		}
		for _, e := range ir.Operands(s) {
			g.surveyExpr(e, s.Position())
		}
		return true
	})
	return summary
}

// nesting returns the depth of the deepest nest, and whether a loop has several loops in it.
func nesting(body []ir.Stmt) (depth int, hasOuterLoop bool) {
	for _, s := range body {
		own := 0
		switch s.(type) {
		case *ir.For, *ir.Loop:
			own = 1
		}
		for _, block := range ir.Blocks(s) {
			inner, hasOuter := nesting(*block)
			depth = max(depth, own+inner)
			hasOuterLoop = hasOuterLoop || hasOuter || own == 1 && inner > 0 && countLoops(*block) > 1
		}
	}
	return depth, hasOuterLoop
}

// countLoops counts up to 2.
func countLoops(body []ir.Stmt) (count int) {
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s.(type) {
		case *ir.For, *ir.Loop:
			count++
		}
		return count < 2
	})
	return count
}

func (g *generator) surveyCall(call *ir.Call, summary *Summary) {
	switch {
	case call.Target == nil && g.ownFunc(call.Func) != nil:
		summary.Callees = append(summary.Callees, g.funcIndex[call.Func])
	case len(call.Args) > cpe.MaxArgs:
		g.diags.Errorf(diag.Limit, call.Pos, "the call has more than %d arguments", cpe.MaxArgs)
	case call.Target != nil:
		summary.CallsPointer = true
	case !g.image.Runtime[call.Func] && !g.IsRuntime(call.Func):
		g.diags.Errorf(diag.Link, call.Pos, "%s is not defined", call.Func)
	default:
		g.image.Runtime[call.Func] = true
		// MPI counts as such code, since it watches the buffers of its requests.
		g.hasCPECode = g.hasCPECode || catalog.Lookup(call.Func).Has(catalog.PassesMessages|catalog.StartsThreads)
	}
}

func (g *generator) surveyExpr(e ir.Expr, pos source.Pos) {
	ir.Inspect(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.FuncAddr:
			g.takeAddress(e.Name)
		case *ir.Convert:
			g.makesPointers = g.makesPointers || g.guesses(e)
		case *ir.Math:
			if libm.Number(e.Name) < 0 {
				g.diags.Errorf(diag.Link, pos, "there is no mathematical function %s", e.Name)
			}
		}
		return true
	})
}

// takeAddress notes that a function has an address. A runtime function gets one too.
func (g *generator) takeAddress(name string) {
	i, defined := g.funcIndex[name]
	if !defined {
		i = len(g.image.Funcs)
		g.funcIndex[name] = i
		g.image.Runtime[name] = true
		g.image.Funcs = append(g.image.Funcs, &ir.Func{Name: name, Display: name})
	}
	if f := g.image.Funcs[i]; f.Variadic && !g.addressed[i] {
		g.diags.Errorf(diag.Unsupported, f.Pos, "taking the address of the variadic function %s is not supported", f.Display)
	}
	g.addressed[i] = true
}
