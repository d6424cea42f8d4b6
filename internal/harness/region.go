package harness

import (
	"slices"

	"swsim/internal/acc"
	"swsim/internal/acc/directive"
	"swsim/internal/compare"
	"swsim/internal/depend"
	"swsim/internal/ir"
	"swsim/internal/source"
)

// A region is one compute construct of the routine.
type region struct {
	*compare.Construct
	number    int // in the plan
	analysis  *depend.Analysis
	accesses  []*depend.Access
	reaching  []depend.System
	loops     []*depend.Loop // the spread ones
	inClause  map[string]bool
	obstacles []*depend.Obstacle
}

func (r *region) hasClause(v *ir.Var) bool { return r.inClause[v.Name] }

func (r *region) holds(pos source.Pos) bool {
	return pos.Filename() == r.Directive.Pos.Filename() && r.Holds(pos.Line)
}

func newRegion(a *depend.Analysis, c *compare.Construct, number int) *region {
	d := c.Directive
	r := &region{Construct: c, number: number, analysis: a, accesses: a.AccessesIn(d), reaching: a.Reaching(d), inClause: map[string]bool{}}
	ir.Walk([]ir.Stmt{d}, func(stmt ir.Stmt) bool {
		if inner, ok := stmt.(*ir.Directive); ok {
			for _, clause := range inner.Clauses {
				for _, item := range clause.Items {
					if item.Var != nil && slices.Contains([]ir.ClauseKind{directive.Private, directive.Local, directive.FirstPrivate, directive.Reduction}, clause.Kind) {
						r.inClause[item.Var.Name] = true
					}
				}
			}
		}
		return true
	})
	return r
}

// findSpreadLoops matches the plan's loops with the analysis's, which has seen them
// before lowering copied any.
func (r *region) findSpreadLoops() {
	for _, lowered := range r.Regions {
		for _, planned := range lowered.Loops {
			for _, f := range planned.Nest {
				i := slices.IndexFunc(r.analysis.Loops, func(loop *depend.Loop) bool { return loop.For.Pos == f.Pos && loop.For.Var.Name == f.Var.Name })
				if planned.Dealing == acc.Spread && i >= 0 {
					r.loops = append(r.loops, r.analysis.Loops[i])
				}
			}
		}
	}
}

// isProved reports whether r is one loop nest that is independent and in bounds for every size.
func (r *region) isProved() bool {
	if len(r.Regions) != 1 || len(r.loops) == 0 || len(r.Regions[0].Loops[0].Nest) != len(r.loops) || r.Regions[0].Loops[0].Dealing != acc.Spread {
		return false
	}
	inLoop := r.loops[0].Accesses()
	return !slices.ContainsFunc(r.loops, func(loop *depend.Loop) bool { return loop.Test().Objection(r.hasClause) != "" }) &&
		!slices.ContainsFunc(r.accesses, func(access *depend.Access) bool {
			return !r.analysis.Measurable(access) || len(r.analysis.Bounds(access)) > 0 || access.Write && access.Node.IsInput && !slices.Contains(inLoop, access)
		})
}

// A Prover proves the regions of a whole program.
type Prover map[*ir.Func]*depend.Analysis

// NewProver analyses a linked program, which has not been lowered yet.
func NewProver(prog *ir.Program) Prover {
	p, callee := Prover{}, calleesIn(prog)
	for _, f := range prog.Funcs {
		if len(Regions(f)) > 0 {
			p[f] = depend.Analyze(f, depend.Options{Callee: callee})
		}
	}
	return p
}

// Proves reports whether a construct is independent and in bounds for every size.
func (p Prover) Proves(c *compare.Construct) bool {
	r := newRegion(p[c.Host], c, 0)
	r.findSpreadLoops()
	return r.isProved()
}

// calleesIn returns what finds the functions of prog by name.
func calleesIn(prog *ir.Program) func(string) *ir.Func {
	funcs := map[string]*ir.Func{}
	for _, f := range prog.Funcs {
		funcs[f.Name] = f
	}
	return func(name string) *ir.Func { return funcs[name] }
}
