package harness

import (
	"slices"

	"swsim/internal/acc"
	"swsim/internal/acc/directive"
	"swsim/internal/compare"
	"swsim/internal/depend"
	"swsim/internal/ir"
	"swsim/internal/poly"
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

// isIndependent reports whether r is one loop nest that is independent for every
// size, and whose every access has bounds that are known.
func (r *region) isIndependent() bool {
	if len(r.Regions) != 1 || len(r.loops) == 0 || len(r.Regions[0].Loops[0].Nest) != len(r.loops) || r.Regions[0].Loops[0].Dealing != acc.Spread {
		return false
	}
	inLoop := map[*depend.Access]bool{}
	for _, access := range r.loops[0].Accesses() {
		inLoop[access] = true
	}
	return !slices.ContainsFunc(r.loops, func(loop *depend.Loop) bool {
		return loop.Test().Objection(r.hasClause) != "" || !r.privatesAreSet(loop.Test())
	}) &&
		!slices.ContainsFunc(r.accesses, func(access *depend.Access) bool {
			return !r.analysis.Measurable(access) || access.Write && access.Node.IsInput && !inLoop[access]
		})
}

// privatesAreSet reports whether the variables in private and reduction clauses
// are used as those clauses promise.
func (r *region) privatesAreSet(outcome *depend.Outcome) bool {
	for _, v := range r.Regions[0].Variables {
		isOwn := func(n *depend.Node) bool { return n.Root().Name == v.Var.Name }
		switch written := slices.ContainsFunc(r.accesses, func(a *depend.Access) bool { return a.Write && isOwn(a.Node) }); {
		case !r.hasClause(v.Var), v.Clause == directive.FirstPrivate && !written:
		case v.Class == acc.Reduced:
			if !slices.ContainsFunc(outcome.Reductions, func(found depend.Reduction) bool { return isOwn(found.Node) && found.Operator == v.Operator }) {
				return false
			}
		case !slices.ContainsFunc(outcome.Private, isOwn) && !isIndexOf(r.loops[0].For.Body, v.Var) && v.Var != r.loops[0].For.Var:
			return false
		}
	}
	return true
}

// isProved reports whether r is independent and in bounds for every size.
func (r *region) isProved() bool {
	return r.isIndependent() && r.fillsCopyouts() && !slices.ContainsFunc(r.accesses, func(access *depend.Access) bool { return len(r.analysis.Bounds(access)) > 0 })
}

func (r *region) accessesTo(piece *acc.Piece) []*depend.Access {
	return slices.DeleteFunc(slices.Clone(r.accesses), func(a *depend.Access) bool { return a.Ref.Name() != piece.Item.Var.Name || len(a.Ref.Index) == 0 })
}

// fillsCopyouts reports whether all that is written back without being fetched is
// certainly assigned, before anything reads it.
func (r *region) fillsCopyouts() bool {
	for _, lowered := range r.Regions {
		for _, piece := range lowered.Pieces {
			if piece.Fetches {
				continue
			}
			whole := make([]bool, len(piece.Dims))
			for i, d := range piece.Dims {
				if whole[i] = d.Cut == nil; d.Halo > 0 || !whole[i] && (d.Scale != 1 || !isUnitStep(d.Cut)) {
					return false
				}
			}
			if r.Host.Language == ir.C {
				slices.Reverse(whole)
			}
			accesses := r.accessesTo(piece)
			if len(r.loops) == 0 || len(accesses) == 0 || slices.ContainsFunc(accesses, func(a *depend.Access) bool { return !a.Write }) && !r.analysis.IsScratch(accesses) ||
				!slices.ContainsFunc(accesses, func(a *depend.Access) bool {
					return a.Write && a.Ref.Scalar.Size() == piece.Elem.Size && r.loops[len(r.loops)-1].Fills(a, whole)
				}) {
				return false
			}
		}
	}
	return true
}

func isUnitStep(f *ir.For) bool {
	step, _ := ir.IntValue(f.Step)
	return step == 1
}

// hasPlainPieces reports whether each piece is cut from a whole array by the spread
// loops, and is written back if and only if that is safe and needed.
func (r *region) hasPlainPieces() bool {
	lowered := r.Regions[0]
	return !slices.ContainsFunc(lowered.Pieces, func(piece *acc.Piece) bool {
		cuts := 0
		for _, d := range piece.Dims {
			if d.Cut != nil && d.Halo == 0 && d.Scale == 1 && slices.Contains(lowered.Loops[0].Nest, d.Cut) {
				cuts++
			}
		}
		isPlain := piece.Directive == lowered.Directive && piece.Item.Section == nil && piece.Item.Order == nil && piece.Doubt == "" &&
			!piece.SizeOnly && !piece.Escapes && piece.Elem.Size%4 == 0
		return !isPlain || piece.Stores && cuts != len(r.loops) || !piece.Stores && piece.Assigned != nil
	})
}

// needsNoRun reports whether the analysis has settled all that a run of r could
// find, and has inputs on which it is in bounds and its buffers fit.
func (s *Subject) needsNoRun(r *region, values depend.Values) bool {
	if !r.isIndependent() || !r.fillsCopyouts() || !r.hasPlainPieces() || s.options.Build.SharedScalars || len(r.Regions[0].Loops) > 1 {
		return false
	}
	calls := false
	ir.Walk(r.loops[0].For.Body, func(stmt ir.Stmt) bool {
		_, isCall := stmt.(*ir.Call)
		_, allocates := stmt.(*ir.Alloca)
		_, isDirective := stmt.(*ir.Directive)
		calls = calls || isCall || allocates || isDirective
		return !calls
	})
	total, _ := s.demand(r)
	if calls || values.Of(total) > s.options.Build.Chip().LDMSize/2 || slices.ContainsFunc(s.buffers(r), func(b buffer) bool { return b.bytes == nil }) {
		return false
	}
	return !slices.ContainsFunc(r.accesses, func(access *depend.Access) bool {
		return slices.ContainsFunc(r.analysis.Bounds(access), func(h *depend.Hazard) bool {
			return !slices.ContainsFunc(h.Escapes(), func(p poly.Poly) bool { return values.Of(p) >= 0 })
		})
	}) && slices.ContainsFunc(r.loops[0].Running(1), values.Satisfy)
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

func (r *region) assignsCopyin() bool {
	return slices.ContainsFunc(r.Regions, func(lowered *acc.Region) bool {
		return slices.ContainsFunc(lowered.Pieces, func(piece *acc.Piece) bool { return !piece.Stores && piece.Assigned != nil })
	})
}

// setsIntegers reports whether later code may take subscripts or sizes from r's results.
func (r *region) setsIntegers() bool {
	return slices.ContainsFunc(r.accesses, func(a *depend.Access) bool {
		return a.Write && a.Node.Type.Kind != ir.Real && (a.IsElement() || a.Accumulates())
	})
}

func (r *region) hasBranches() (found bool) {
	ir.Walk(r.loops[0].For.Body, func(s ir.Stmt) bool {
		_, isIf := s.(*ir.If)
		found = found || isIf || len(ir.Targets(s)) > 0
		return !found
	})
	return found
}
