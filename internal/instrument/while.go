package instrument

import "swsim/internal/ir"

// countWhiles turns into a For each loop that tests an index first and steps it last,
// as a while loop may, or a tiled one whose test is "i < end && i < n".
func (f *Func) countWhiles(body []ir.Stmt) (result []ir.Stmt) {
	for i, s := range body {
		for _, block := range ir.Blocks(s) {
			*block = f.countWhiles(*block)
		}
		if loop, isLoop := s.(*ir.Loop); isLoop && len(loop.Body) >= 2 && i+1 < len(body) {
			if counted := f.asCounted(loop, body[i+1]); counted != nil {
				result = append(result, counted...)
				continue
			}
		}
		result = append(result, s)
	}
	return result
}

// asCounted returns what can stand for a loop that next follows, or nil.
func (f *Func) asCounted(loop *ir.Loop, next ir.Stmt) []ir.Stmt {
	last := len(loop.Body) - 1
	exit, _ := loop.Body[0].(*ir.If)
	if exit == nil || len(exit.Then) != 1 || len(exit.Else) > 0 || exit.Pos != loop.Pos {
		return nil
	}
	jump, _ := exit.Then[0].(*ir.Goto)
	test, _ := exit.Cond.(*ir.Unary)
	if jump == nil || ir.Stmt(jump.To) != next || test == nil || test.Op != ir.Not {
		return nil
	}
	mayPoll := false
	ir.BodyRefs(loop.Body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) { mayPoll = mayPoll || r.Volatile })
	for v, step := range inductions(loop.Body[last:]) {
		by, _ := ir.IntValue(step)
		body := loop.Body[1:last]
		if mayPoll || by == 0 || v.Type.Kind != ir.Int || v.Type.Size < 4 || !f.InRegister(ir.VarRef(v, loop.Pos)) || assigns(body, v) {
			return nil
		}
		first := f.NewTemp(ir.I64)
		if hi := f.lastValue(test.X, v, ir.Get(first), by < 0); hi != nil {
			return []ir.Stmt{ir.Set(loop.Pos, first, ir.Conv(ir.I64, ir.Get(v))),
				&ir.For{At: loop.At, Var: v, Lo: ir.Get(first), Hi: hi, Step: ir.Int64(by), Retest: true, Down: by < 0, Body: body}}
		}
	}
	return nil
}

// lastValue returns the value of v up or down to which a test holds, or nil.
func (f *Func) lastValue(test ir.Expr, v *ir.Var, first ir.Expr, down bool) ir.Expr {
	short, upTo, nearer, back := ir.Lt, ir.Le, ir.Min, ir.Sub
	if down {
		short, upTo, nearer, back = ir.Gt, ir.Ge, ir.Max, ir.Add
	}
	switch test := test.(type) {
	case *ir.Cond:
		a, b := f.lastValue(test.If, v, first, down), f.lastValue(test.Then, v, first, down)
		if a != nil && b != nil && isZero(test.Else) {
			return &ir.Cond{If: ir.Bin(upTo, first, a), Then: ir.Bin(nearer, a, b), Else: a} // b may be unset if it is never reached
		}
	case *ir.Binary:
		ok := ir.VarOf(test.X) == v && f.IsCheap(test.Y)
		ir.ExprRefs(test.Y, func(r *ir.Ref, _ ir.Use) { ok = ok && r.Var != v })
		if ok && test.Op == upTo {
			return ir.Conv(ir.I64, test.Y)
		} else if ok && test.Op == short {
			return ir.Bin(back, ir.Conv(ir.I64, test.Y), ir.Int64(1))
		}
	}
	return nil
}
