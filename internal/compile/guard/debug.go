package guard

import (
	"slices"

	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// pointCounts are the points of a nest, by the loop whose body holds them.
type pointCounts struct {
	points    []*ir.Point
	sure, all map[*boxLoop]int64
	extra     *ir.Var // counts those that are not sure, as they are passed
}

// countPoint returns what stands for a point in the fast version.
func (n *nest) countPoint(s *ir.Point) []ir.Stmt {
	if n.counts.extra == nil {
		n.counts = pointCounts{sure: map[*boxLoop]int64{}, all: map[*boxLoop]int64{}, extra: n.NewTemp(ir.I64)}
	}
	loop, extra := n.box[len(n.box)-1], n.counts.extra
	n.counts.points = append(n.counts.points, s)
	n.counts.all[loop]++
	if n.certain {
		n.counts.sure[loop]++
		return nil
	}
	return []ir.Stmt{ir.Set(s.Pos, extra, ir.Bin(ir.Add, ir.Get(extra), ir.Int64(1)))}
}

// total returns the sum over all iterations of what each loop's turn takes.
func (n *nest) total(ofTurn func(*boxLoop) int64) ir.Expr {
	const most = 1 << 31 // more than a turn holds, and small enough to be multiplied by trips
	inner := map[*boxLoop]ir.Expr{}
	for _, loop := range slices.Backward(n.loops) {
		turn := ir.Expr(ir.Int64(ofTurn(loop)))
		if inner[loop] != nil {
			turn = ir.Bin(ir.Min, ir.Bin(ir.Add, turn, inner[loop]), ir.Int64(most))
		}
		sum := ir.Bin(ir.Min, ir.Bin(ir.Mul, turn, loop.trips), ir.Int64(most))
		if siblings := inner[loop.parent]; siblings != nil {
			sum = ir.Bin(ir.Add, sum, siblings)
		}
		inner[loop.parent] = sum
	}
	return inner[nil]
}

// requireUnwatched adds the debugger's test to the guard.
func (n *nest) requireUnwatched(fast []ir.Stmt) {
	test := &lir.Unwatched{Points: n.counts.points,
		Steps:  n.total(func(l *boxLoop) int64 { return n.counts.all[l] }),
		Cycles: n.total(func(l *boxLoop) int64 { return l.source.Cycles + n.Surcharges[lir.KeyOf(l.source)].Most })}
	ir.BodyRefs(fast, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		test.Checked = test.Checked || use != ir.Address && !lir.IsLinear(r) && !n.InRegister(r)
	})
	n.require(test)
}

// bracket returns a complete fast version with what keeps the count and the frame.
func (n *nest) bracket(fast []ir.Stmt) []ir.Stmt {
	steps := n.total(func(l *boxLoop) int64 { return n.counts.sure[l] })
	start := []ir.Stmt{ir.Set(n.at.Pos, n.counts.extra, steps), &lir.EnterFast{At: n.at, Body: fast}}
	return slices.Concat(start, fast, []ir.Stmt{&lir.LeaveFast{At: n.at, Body: fast, Steps: ir.Get(n.counts.extra)}})
}
