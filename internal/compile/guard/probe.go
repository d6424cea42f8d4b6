package guard

import (
	"slices"

	"swsim/internal/compile/lir"
	"swsim/internal/ir"
	"swsim/ldm"
)

// probes returns the statements that probe the groups, and for each whether it has passed.
// A claim clears flags, so it comes after every probe that might miss them, and only if those pass.
func (n *nest) probes() (probes []ir.Stmt, placed []ir.Expr) {
	add := func(g *group, tolerates ir.Expr) {
		probes = append(probes, ir.Set(n.at.Pos, g.place, &lir.Probe{Ptr: g.lowest, Size: g.span, Base: g.base, Tolerates: tolerates}))
		placed = append(placed, ir.Bin(ir.Ne, ir.Get(g.place), ir.Int32(0)))
	}
	var claims []*group
	for _, g := range n.groups {
		switch {
		case n.Side == ir.MPE || n.Options.LessCode:
			add(g, nil)
		case !slices.ContainsFunc(g.ranges, func(r lir.Range) bool { return r.Write }):
			add(g, ir.Int32(lir.Reads|int64(g.tolerated())))
		case lir.IsZero(g.isFilled()):
			add(g, nil)
		case g.tolerated() == ldm.StoreClears:
			claims = append(claims, g)
		case len(claims) == 0 || claims[0].tolerated() == ldm.StoreClears:
			claims = slices.Insert(claims, 0, g)
		default:
			add(g, nil)
		}
	}
	for _, g := range claims {
		add(g, ir.Bin(ir.Mul, lir.AllOf(append(slices.Clip(placed), g.isFilled())), ir.Int32(lir.Claims|int64(g.tolerated()))))
	}
	return probes, placed
}

// tolerated returns those of StoreClears that concern none of the group's accesses.
func (g *group) tolerated() ldm.Flags {
	flags := ldm.StoreClears
	for _, r := range g.ranges {
		flags &^= r.Traps(r.Write, !r.Ref.Scalar.IsFloat())
	}
	return flags
}

// isFilled is true if the nest is sure to store to every byte of the group's span.
func (g *group) isFilled() ir.Expr {
	var size int64
	for _, a := range g.accesses {
		size = max(size, a.fast.Offset+a.size)
	}
	i := slices.IndexFunc(g.ranges, func(r lir.Range) bool { return r.Write && !r.Touch && !r.Maybe && r.Size == size })
	if i < 0 {
		return ir.Int32(0)
	}
	var conds []ir.Expr
	var covered ir.Expr = ir.Int64(size)
	for loop, stride := range slices.Backward(g.ranges[i].Strides) {
		cond := ir.Bin(ir.Eq, ir.Bin(ir.Max, stride, ir.Bin(ir.Sub, ir.Int64(0), stride)), covered)
		if lir.IsZero(cond) {
			return cond
		}
		conds = append(conds, cond)
		covered = ir.Bin(ir.Mul, covered, g.ranges[i].Counts[loop])
	}
	return lir.AllOf(conds)
}
