package harness

import (
	"cmp"
	"slices"

	"swsim/internal/acc"
	"swsim/internal/analysis/depend"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// A copy in LDM is made by name, so it knows nothing of the other names for its original.

// hasCopy reports whether the variable that an access names is private, or has a piece in LDM.
func (r *region) hasCopy(a *depend.Access) bool {
	isNamed := func(v *ir.Var) bool { return v != nil && v.Name != "" && v.Name == variableOf(a).Name }
	return slices.ContainsFunc(r.Regions, func(lowered *acc.Region) bool {
		return slices.ContainsFunc(lowered.Pieces, func(piece *acc.Piece) bool { return isNamed(piece.Item.Var) }) ||
			slices.ContainsFunc(lowered.Variables, func(v *acc.Variable) bool {
				return isNamed(v.Var) && (v.Class > acc.ReadOnly || v.Clause == directive.Local)
			})
	})
}

// variableOf returns the variable by which the region's own text makes an access, or nil.
func variableOf(a *depend.Access) *ir.Var {
	v := cmp.Or(a.Ref.Var, ir.VarOf(a.Ref.Ptr))
	if a.Stmt != a.Origin || v == nil || v.Role == ir.Temporary {
		return nil
	}
	return v
}

// hasTwoNames reports whether an obstacle lies between a variable that each CPE has a
// copy of, and another name for the original.
func (r *region) hasTwoNames(o *depend.Obstacle) bool {
	x, y := variableOf(o.Write), variableOf(o.Other)
	return x != nil && y != nil && x.Name != y.Name && (r.hasCopy(o.Write) || r.hasCopy(o.Other))
}

// findRenamings looks for such names within one iteration.
func (r *region) findRenamings(loop *depend.Loop) {
	for _, o := range loop.Renamings() {
		if r.hasTwoNames(o) {
			r.renamings = append(r.renamings, o)
		}
	}
}

// writesBackOverAlias reports whether a piece goes back to an array that r assigns
// under another name: with copy(a), the old a(1, i) may replace the new b(1, i).
func (r *region) writesBackOverAlias() bool {
	for _, lowered := range r.Regions {
		for _, piece := range lowered.Pieces {
			own := r.accessesTo(piece)
			if !piece.Stores || len(own) == 0 {
				continue
			}
			for _, a := range r.accesses {
				v := variableOf(a)
				if a.Write && v != nil && v.Name != piece.Item.Var.Name && a.Node.Overlaps(own[0].Node) {
					return true
				}
			}
		}
	}
	return false
}
