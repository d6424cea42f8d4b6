package guard

import (
	"slices"

	"swsim/internal/ir"
)

// Straight-line code, such as a 5 x 5 solver that is written out, is hoisted as a loop of one
// iteration. That pays from a number of accesses in all, and for each probe of the guard.
const (
	leastStraightAccesses = 12
	leastAccessesPerProbe = 3
	// maxStraightRanges is the most that the host checks faster than the original code runs.
	maxStraightRanges = 16
)

// straightRun returns how many statements at the start of body only assign.
func straightRun(body []ir.Stmt) int {
	end := slices.IndexFunc(body, func(s ir.Stmt) bool {
		_, isAssign := s.(*ir.Assign)
		return !isAssign
	})
	if end < 0 {
		return len(body)
	}
	return end
}

// hoistStraight returns the versions of a run of assignments, or else the run.
func (f *function) hoistStraight(run []ir.Stmt) []ir.Stmt {
	accesses := 0
	ir.BodyRefs(run, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		if use != ir.Address && r.Base() != nil { // the check of a named variable costs little
			accesses++
		}
	})
	if accesses < leastStraightAccesses || f.Options.Debug {
		return run
	}
	once := &ir.For{At: ir.At{Pos: run[0].Position()}, Var: f.NewTemp(ir.I64), Lo: ir.Int64(1), Hi: ir.Int64(1), Step: ir.Int64(1), Body: slices.Clone(run)}
	if !f.canHoist(once) {
		return run
	}
	if versions := f.version(once, attempt{isStraight: true}); versions != nil {
		return versions
	}
	return run
}

// isWorthStraight reports whether the guard of straight-line code spares more than it costs.
func (n *nest) isWorthStraight() bool {
	hoisted := 0
	for _, g := range n.groups {
		hoisted += len(g.accesses)
	}
	return hoisted >= max(leastStraightAccesses, leastAccessesPerProbe*len(n.groups))
}
