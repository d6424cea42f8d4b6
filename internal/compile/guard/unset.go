package guard

import (
	"slices"

	"swsim/internal/compile/lir"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// maxSamples is the most integers of one iteration that a guard looks at, in each group.
const maxSamples = 4

// requireSetIntegers sends the nest to its slow version if the integers that it reads start or
// end with an unset one. Main memory has no flags to tell, and the fast version follows none.
func (n *nest) requireSetIntegers() {
	for _, g := range n.groups {
		if addr, ok := g.base.(*ir.Addr); ok && (addr.Ref.Var.Storage == ir.Static || n.Side == ir.CPE) {
			continue // it starts set, or has flags
		}
		isWritten := slices.ContainsFunc(g.accesses, func(a *access) bool { return a.write })
		samples := []ir.Expr{ir.Int64(0), ir.Bin(ir.Sub, g.span, ir.Int64(g.width))}
		if isWritten { // later iterations may read what earlier ones store
			samples = []ir.Expr{ir.Bin(ir.Sub, ir.Int64(0), g.below)}
		}
		for _, offset := range g.integersRead() {
			for _, sample := range samples {
				half := ir.Deref(&lir.Linear{Var: g.place, Ahead: ir.Conv(ir.I32, sample)}, offset+2, ir.U16, n.at.Pos)
				n.required = append(n.required, ir.Bin(ir.Ne, &ir.Load{Ref: half}, ir.Int32(memory.UnsetPrefix>>16)))
			}
		}
	}
	n.testRequired()
}

// integersRead returns the offsets of the first few integers that an iteration reads before it stores to them.
func (g *group) integersRead() (offsets []int64) {
	for _, a := range g.accesses {
		isInteger := a.ref.Scalar == ir.I32 || a.ref.Scalar == ir.I64
		if isInteger && !a.write && !a.touch && !a.defined && len(offsets) < maxSamples && !slices.Contains(offsets, a.fast.Offset) {
			offsets = append(offsets, a.fast.Offset)
		}
	}
	return offsets
}

// requireSetInputs makes the guard test once the integers that the nest reads and leaves alone.
func (n *nest) requireSetInputs(fast []ir.Stmt) {
	if n.isSecond || n.isStraight || n.Options.Debug {
		return
	}
	ir.BodyRefs(fast, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		if use == ir.Read && n.InRegister(r) && !r.Scalar.IsFloat() && n.changing[r.Var] == 0 {
			n.requireSet(r)
		}
	})
}

// requireSet makes the guard's next test fail if a register is unset.
func (n *nest) requireSet(r *ir.Ref) {
	isListed := slices.ContainsFunc(n.unproven, func(input *ir.Ref) bool { return lir.PlaceOf(input) == lir.PlaceOf(r) })
	if !n.Guarded[r.Var] && !isListed {
		n.unproven = append(n.unproven, r)
	}
}
