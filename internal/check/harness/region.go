package harness

import (
	"slices"

	"swsim/internal/acc"
	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/poly"
	"swsim/internal/check/compare"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// A region is one compute construct of the routine.
type region struct {
	*compare.Construct
	routine   *Routine
	number    int // in the plan
	analysis  *depend.Analysis
	accesses  []*depend.Access
	reaching  []depend.System
	loops     []*depend.Loop // the spread ones
	obstacles []*depend.Obstacle
	// conflicts are the places where iterations may meet in main memory: the obstacles of
	// that kind, and those on the variables that would have to be private and are not.
	conflicts []*depend.Obstacle
	rootsOf   map[*ir.Var]*depend.Node // of the dummies, which are the caller's variables in an inlined call
	extents   []poly.Poly              // see findExtents
	misused   []misuse
	renamings []*depend.Obstacle // see findRenamings
	unordered []string           // the variables whose atomic operations do not commute
	optionals []optionalUse
	crossings []crossing
	assumed   depend.System // see isExcluded
	losses    []loss
}

func (r *region) holds(pos source.Pos) bool {
	return pos.Filename() == r.Directive.Pos.Filename() && r.Holds(pos.Line)
}

func newRegion(routine *Routine, a *depend.Analysis, c *compare.Construct, number int) *region {
	return &region{Construct: c, routine: routine, number: number, analysis: a, accesses: a.AccessesIn(c.Directive), reaching: a.Reaching(c.Directive)}
}

// privateNames returns the clause of each variable that a construct makes private or reduces.
func privateNames(d *ir.Directive) map[string]ir.ClauseKind {
	names := map[string]ir.ClauseKind{}
	ir.Walk([]ir.Stmt{d}, func(stmt ir.Stmt) bool {
		if inner, ok := stmt.(*ir.Directive); ok {
			for _, clause := range inner.Clauses {
				for _, item := range clause.Items {
					if item.Var != nil && directive.MakesPrivate(clause.Kind) {
						names[item.Var.Name] = clause.Kind
					}
				}
			}
		}
		return true
	})
	return names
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
	if len(r.obstacles)+len(r.conflicts)+len(r.misused)+len(r.losses)+len(r.renamings)+len(r.crossings) > 0 || r.writesBackOverAlias() {
		return false
	}
	inLoop := map[*depend.Access]bool{}
	for _, access := range r.loops[0].Accesses() {
		inLoop[access] = true
	}
	return !slices.ContainsFunc(r.accesses, func(access *depend.Access) bool {
		isUsed := access.Node.Type != ir.TypeOf(ir.Void) && access.Node.Name != "" && !access.Node.InDescriptor()
		isOutside := isUsed && !inLoop[access] && access.Write && access.Ref.Var != r.loops[0].For.Var
		return !r.analysis.Measurable(access) || isOutside && (access.Node.IsInput || r.privateOf(access.Node) == nil)
	})
}

// isProved reports whether r is independent and in bounds for every size.
func (r *region) isProved() bool {
	if len(r.unsureDrops())+len(r.optionals)+len(r.conformances())+len(r.lackingMemory()) > 0 {
		return false
	}
	return r.isIndependent() && r.fillsCopyouts() && !slices.ContainsFunc(r.accesses, func(access *depend.Access) bool { return len(r.analysis.Bounds(access)) > 0 })
}

func (r *region) accessesTo(piece *acc.Piece) []*depend.Access {
	return slices.DeleteFunc(slices.Clone(r.accesses), func(a *depend.Access) bool {
		v := a.Node.Root().Var
		isOwn := a.Ref.Name() == piece.Item.Var.Name && len(a.Ref.Index) > 0 && a.Stmt == a.Origin
		return !isOwn && (v != piece.Item.Var || a.Stmt == a.Origin)
	})
}

// fillsCopyouts reports whether all that is written back without being fetched is
// certainly assigned, before anything reads it.
func (r *region) fillsCopyouts() bool { return len(r.unfilled()) == 0 }

// unfilled returns the pieces of which that is not certain.
func (r *region) unfilled() (pieces []*acc.Piece) {
	for _, lowered := range r.Regions {
		for _, piece := range lowered.Pieces {
			if !piece.Fetches && piece.Stores && !piece.IsFilled && !r.fills(piece) {
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces
}

func (r *region) fills(piece *acc.Piece) bool {
	whole := make([]bool, len(piece.Dims))
	for i, d := range piece.Dims {
		whole[i] = d.Cut == nil
		if d.Halo > 0 || !whole[i] && (d.Scale != 1 || !isUnitStep(d.Cut)) {
			return false
		}
	}
	if r.Host.Language == ir.C {
		slices.Reverse(whole)
	}
	accesses := r.accessesTo(piece)
	isRead := slices.ContainsFunc(accesses, func(a *depend.Access) bool { return !a.Write })
	if len(r.loops) == 0 || isRead && !r.analysis.IsScratch(accesses) {
		return false
	}
	return slices.ContainsFunc(accesses, func(a *depend.Access) bool {
		return a.Write && a.Ref.Scalar.Size() == piece.Elem.Size && r.loops[len(r.loops)-1].Fills(a, whole)
	})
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
		isPlain := piece.Directive == lowered.Directive && piece.Item.Section == nil && piece.Item.Order == nil && piece.Assumption == "" &&
			!piece.SizeOnly && !piece.Escapes && piece.Elem.Size%4 == 0
		return !isPlain || piece.Stores && cuts != len(r.loops) || !piece.Stores && piece.Assigned != nil
	})
}

// needsNoRun reports whether the analysis has settled all that a run of r could
// find, and has inputs on which it is in bounds and its buffers fit.
func (s *Subject) needsNoRun(r *region, values depend.Values) bool {
	if !r.isIndependent() || !r.fillsCopyouts() || !r.hasPlainPieces() || s.options.Build.SharedScalars || s.options.RunsAll || len(r.Regions[0].Loops) > 1 {
		return false
	}
	calls := false
	ir.Walk(r.loops[0].For.Body, func(stmt ir.Stmt) bool {
		call, isCall := stmt.(*ir.Call)
		isCall = isCall && call.Func != catalog.ShapeCheck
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
		return slices.ContainsFunc(r.analysis.Bounds(access), func(h *depend.Hazard) bool { return s.provisoOn(h, values) == nil })
	}) && slices.ContainsFunc(r.loops[0].Running(1), values.Satisfy)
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

// findExtents notes the arrays that cannot be empty if r has work to do. In an inlined
// call those include the caller's, whose parts it has passed.
func (r *region) findExtents(isInlined bool) {
	accesses := r.accesses
	if isInlined {
		accesses = r.analysis.Accesses
	}
	for _, access := range accesses {
		for _, extent := range r.analysis.Extents(access) {
			if !slices.ContainsFunc(r.extents, extent.Equal) {
				r.extents = append(r.extents, extent)
			}
		}
	}
}
