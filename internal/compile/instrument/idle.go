package instrument

import (
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/ir"
)

// countIdleTurns makes a wait of a loop that polls flags and sometimes works. Only the run can tell
// which turns do nothing, so any other turn starts their count again:
//
//	while (!done) { if (left) { x += 1; turns = 0; } if (done != before) turns = 0; before = done; spin }
//
// deciders are the registers that decide what a turn does.
func (f *function) countIdleTurns(loop *ir.Loop, deciders []*ir.Var, isRuntime func(string) bool) {
	turns := f.NewTemp(ir.I64)
	f.IdleTurns[loop] = turns
	restart := func(at ir.Stmt) ir.Stmt { return ir.Set(at.Position(), turns, ir.Int64(0)) }
	written := loops.Writes(loop.Body)
	deciders = slices.DeleteFunc(deciders, func(v *ir.Var) bool { return written[v] == 0 })
	isCompared := func(v *ir.Var) bool {
		return v.Type.Scalar() != ir.Void && !v.Type.Scalar().IsFloat() && len(v.Dims) == 0
	}
	works := func(s ir.Stmt) (found bool) {
		call, isCall := s.(*ir.Call)
		ir.StmtRefs(s, func(r *ir.Ref, use ir.Use) {
			found = found || use == ir.Write && (!f.InRegister(r) || slices.Contains(deciders, r.Var) && !isCompared(r.Var))
		})
		return found || isCall && !isRuntime(call.Func)
	}
	loop.Body = markWork(loop.Body, works, restart)
	for _, v := range deciders {
		if isCompared(v) {
			now := bitsEvenIfUnset(ir.Get(v))
			before := f.NewTemp(now.Type())
			changed := &ir.If{At: loop.At, Cond: ir.Bin(ir.Ne, now, ir.Get(before)), Then: []ir.Stmt{restart(loop)}}
			loop.Body = append(loop.Body, changed, ir.Set(loop.Pos, before, now))
		}
	}
}

// bitsEvenIfUnset returns an integer or a pointer behind a mask, through which no unset value is followed.
func bitsEvenIfUnset(e ir.Expr) ir.Expr {
	if e.Type() == ir.Ptr {
		e = ir.BitsOf(e)
	}
	return &ir.Binary{Op: ir.And, X: e, Y: ir.IntOf(e.Type(), -1)}
}

// markWork puts a mark before each statement that works. A loop that reads no flag gets one mark
// as a whole, so that its checks can still be hoisted.
func markWork(body []ir.Stmt, works func(ir.Stmt) bool, mark func(ir.Stmt) ir.Stmt) (marked []ir.Stmt) {
	for _, s := range body {
		_, isIf := s.(*ir.If)
		readsFlag, holdsWork := false, false
		ir.Walk([]ir.Stmt{s}, func(inner ir.Stmt) bool {
			holdsWork = holdsWork || works(inner)
			ir.StmtRefs(inner, func(r *ir.Ref, use ir.Use) { readsFlag = readsFlag || use == ir.Read && r.Volatile })
			return true
		})
		entersBlocks := isIf || readsFlag
		if works(s) || holdsWork && !entersBlocks {
			marked = append(marked, mark(s))
		}
		for _, block := range ir.Blocks(s) {
			if entersBlocks {
				*block = markWork(*block, works, mark)
			}
		}
		marked = append(marked, s)
	}
	return marked
}
