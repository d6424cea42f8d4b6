package instrument

import (
	"swsim/internal/ir"
)

// counted returns a loop of the box as a plain count with running pointers.
func (n *nest) counted(loop *boxLoop) []ir.Stmt {
	s, left := loop.fast, n.guardedTemp(ir.I64)
	width := loop.index.Type.Scalar()
	advanceIndex := func(turns ir.Expr) ir.Stmt {
		return ir.Set(s.Pos, loop.index, ir.Bin(ir.Add, ir.Get(loop.index), ir.Conv(width, ir.Bin(ir.Mul, s.Step, turns))))
	}
	start := []ir.Stmt{ir.Set(s.Pos, loop.index, ir.Conv(width, s.Lo)), ir.Set(s.Pos, left, loop.trips)}
	body := append(n.farthestLoads(s.Body), s.Body...)
	for _, m := range loop.moves {
		start = append(start, ir.Set(s.Pos, m.pointer, ir.Get(m.from)))
		body = append(body, ir.Set(s.Pos, m.pointer, ir.Bin(ir.Add, ir.Get(m.pointer), m.stride)))
	}
	start = append(start, n.vectorize(loop, left)...)
	if reads(s.Body, loop.index) {
		body = append(body, advanceIndex(ir.Int64(1)))
	} else {
		start = append(start, advanceIndex(loop.trips))
	}
	return append(start, &ir.For{At: s.At, Var: left, Lo: ir.Get(left), Hi: ir.Int64(1), Step: ir.Int64(-1), Retest: true, Down: true, Body: body})
}

func (n *nest) guardedTemp(s ir.Scalar) *ir.Var {
	temp := n.NewTemp(s)
	n.Guarded[temp] = true
	return temp
}

// farthestLoads returns an unused load of the last place that body reaches
// through each pointer. wazero tests every access against the size of memory,
// unless it has just tested a farther one through the same pointer.
func (n *nest) farthestLoads(body []ir.Stmt) (loads []ir.Stmt) {
	farthest, uses := map[ir.Expr]*ir.Ref{}, map[ir.Expr]int{}
	var order []ir.Expr
	for _, s := range body {
		ir.StmtRefs(s, func(r *ir.Ref, _ ir.Use) {
			if !IsLinear(r) {
				return
			}
			if uses[r.Ptr]++; uses[r.Ptr] == 3 {
				order = append(order, r.Ptr)
			}
			if farthest[r.Ptr] == nil || r.Offset > farthest[r.Ptr].Offset {
				farthest[r.Ptr] = r
			}
		})
	}
	for _, pointer := range order {
		r := farthest[pointer]
		loads = append(loads, ir.Set(n.at.Pos, n.NewTemp(r.Scalar.Value()), &ir.Load{Ref: r}))
	}
	return loads
}

// reads reports whether body may read a register.
func reads(body []ir.Stmt, v *ir.Var) (found bool) {
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) { found = found || r.Var == v })
	return found
}
