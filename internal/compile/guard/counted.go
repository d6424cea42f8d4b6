package guard

import (
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/compile/lir"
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
	body := append(loop.extents(), s.Body...)
	for _, m := range loop.moves {
		start = append(start, ir.Set(s.Pos, m.Pointer, ir.Get(m.From)))
		body = append(body, ir.Set(s.Pos, m.Pointer, ir.Bin(ir.Add, ir.Get(m.Pointer), m.Stride)))
	}
	start = append(start, n.vectorize(loop, left)...)
	index := lir.Index{Name: loop.source.Var.Name, Value: ir.Conv(ir.I64, ir.Get(loop.index))}
	if loops.Mentions(s.Body)[loop.index] > 0 {
		body = append(body, advanceIndex(ir.Int64(1)))
	} else {
		start = append(start, advanceIndex(loop.trips))
		index.Value = ir.Bin(ir.Sub, index.Value, ir.Bin(ir.Mul, s.Step, ir.Get(left)))
	}
	n.Indices[left] = index
	return append(start, &ir.For{At: s.At, Var: left, Lo: ir.Get(left), Hi: ir.Int64(1), Step: ir.Int64(-1), Retest: true, Down: true, Body: body})
}

func (n *nest) guardedTemp(s ir.Scalar) *ir.Var {
	temp := n.NewTemp(s)
	n.Guarded[temp] = true
	return temp
}

// extents returns an Extent for each pointer of the loop that its body uses more than once.
func (loop *boxLoop) extents() (extents []ir.Stmt) {
	farthest, uses := map[*ir.Var]int64{}, map[*ir.Var]int{}
	ir.BodyRefs(loop.fast.Body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) {
		if lir.IsLinear(r) {
			pointer := lir.PlaceOf(r).Var
			farthest[pointer], uses[pointer] = max(farthest[pointer], r.Offset+r.Scalar.Size()-1), uses[pointer]+1
		}
	})
	for _, m := range loop.moves {
		if uses[m.Pointer] > 1 {
			extents = append(extents, &lir.Extent{At: loop.fast.At, Pointer: m.Pointer, Offset: farthest[m.Pointer]})
		}
	}
	return extents
}

// finishLoops gives the loops of the box their counts, pointers and virtual time.
func (n *nest) finishLoops(fast []ir.Stmt) []ir.Stmt {
	byFast := map[*ir.For]*boxLoop{}
	cycles := map[*boxLoop]ir.Expr{}
	interruptible := callsMath(fast) // a single loop of such calls can run for minutes
	for _, loop := range n.loops {
		byFast[loop.fast], cycles[loop] = loop, n.TurnCycles(loop.source)
		trips, isConst := ir.IntValue(loop.trips)
		interruptible = interruptible || loop.parent != nil && (!isConst || trips > 64)
	}
	for _, loop := range slices.Backward(n.loops[1:]) {
		cycles[loop.parent] = ir.Bin(ir.Add, cycles[loop.parent], ir.Bin(ir.Mul, cycles[loop], loop.trips))
	}
	top := n.loops[0]
	perTurn := n.keep(cycles[top])
	var finish func(body []ir.Stmt) []ir.Stmt
	finish = func(body []ir.Stmt) (result []ir.Stmt) {
		for _, s := range body {
			loop, _ := s.(*ir.For)
			box := byFast[loop]
			if box == nil {
				result = append(result, s)
				continue
			}
			loop.Body = finish(loop.Body)
			if box == top && interruptible {
				loop.Body = append(n.charges(perTurn, ir.Int64(1)), loop.Body...)
			}
			result = append(result, n.counted(box)...)
		}
		return result
	}
	fast = finish(fast)
	if !interruptible {
		fast = append(fast, n.charges(perTurn, top.trips)...)
	}
	return fast
}

// charges spends the time of some turns of the outermost loop. For a profile, each loop is charged its own part.
func (n *nest) charges(perTurn, turns ir.Expr) (list []ir.Stmt) {
	if n.isStraight { // its time is that of the loop or function around it
		return nil
	}
	if n.Nests == nil {
		return []ir.Stmt{&lir.Charge{At: n.at, Cycles: ir.Bin(ir.Mul, perTurn, turns)}}
	}
	for _, loop := range n.loops {
		cycles := ir.Bin(ir.Mul, n.TurnCycles(loop.source), turns)
		for inner := loop; inner.parent != nil; inner = inner.parent {
			cycles = ir.Bin(ir.Mul, cycles, inner.trips)
		}
		list = append(list, &lir.Charge{At: loop.source.At, Cycles: cycles})
	}
	return list
}

func callsMath(body []ir.Stmt) (found bool) {
	ir.Walk(body, func(s ir.Stmt) bool {
		for _, e := range ir.Operands(s) {
			ir.Inspect(e, func(e ir.Expr) bool {
				_, isMath := e.(*ir.Math)
				found = found || isMath
				return !found
			})
		}
		return !found
	})
	return found
}
