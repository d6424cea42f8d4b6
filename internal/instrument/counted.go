package instrument

import (
	"slices"

	"swsim/internal/ir"
)

// counted returns a loop of the box as a plain count with running pointers.
func (n *nest) counted(loop *boxLoop) (result []ir.Stmt) {
	s := loop.fast
	width := loop.index.Type.Scalar()
	result = append(result, ir.Set(s.Pos, loop.index, ir.Conv(width, s.Lo)))
	advanceIndex := func(by ir.Expr) ir.Stmt {
		return ir.Set(s.Pos, loop.index, ir.Bin(ir.Add, ir.Get(loop.index), ir.Conv(width, by)))
	}
	body := s.Body
	if reads(body, loop.index) {
		body = append(body, advanceIndex(s.Step))
	} else {
		result = append(result, advanceIndex(ir.Bin(ir.Mul, s.Step, loop.trips)))
	}
	for _, m := range loop.moves {
		result = append(result, ir.Set(s.Pos, m.pointer, ir.Get(m.from)))
		body = append(body, ir.Set(s.Pos, m.pointer, ir.Bin(ir.Add, ir.Get(m.pointer), m.stride)))
	}
	return append(result, &ir.For{At: s.At, Var: n.NewTemp(ir.I64), Lo: ir.Int64(1), Hi: loop.trips, Step: ir.Int64(1), Body: body})
}

// reads reports whether body may read a register.
func reads(body []ir.Stmt, v *ir.Var) (found bool) {
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) { found = found || r.Var == v })
	return found || slices.ContainsFunc(body, func(s ir.Stmt) bool { return len(ir.Blocks(s)) > 0 })
}
