package codegen

import (
	"swsim/internal/analysis/poly"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
)

// maxLaneBytes is the size of the Sunway's largest vector.
const maxLaneBytes = 64

// laneAccess returns the checked place that s copies from or to a register, or nil.
func (f *function) laneAccess(s ir.Stmt) (r *ir.Ref, write bool) {
	assign, ok := s.(*ir.Assign)
	if !ok {
		return nil, false
	}
	load, ok := assign.Value.(*ir.Load)
	if !ok || f.InRegister(assign.Dst) == f.InRegister(load.Ref) {
		return nil, false
	}
	r = load.Ref
	write = !f.InRegister(assign.Dst)
	if write {
		r = assign.Dst
	}
	if lir.IsLinear(r) || r.Volatile || r.Atomic || f.Polls[r] || write && f.mayBeUnset(load) {
		return nil, false
	}
	return r, write
}

// countLanes returns how many statements at the start of body load or store the
// lanes of one vector, as the C front end writes that, or else 0.
func (f *function) countLanes(body []ir.Stmt) (count int) {
	first, write := f.laneAccess(body[0])
	if first == nil || first.Align == 0 && !first.Packed || !f.onCPE || f.cold || f.tooLong || f.NoHoist || f.Debugging != nil || f.IsProfiled() {
		return 0
	}
	start := &ir.Addr{Ref: first}
	operands := map[*ir.Var]bool{}
	isPlain := true
	ir.ExprRefs(start, func(r *ir.Ref, use ir.Use) {
		operands[r.Var], isPlain = true, isPlain && (use == ir.Address || f.InRegister(r) && !f.isSuspect(r))
	})
	size, key := first.Scalar.Size(), poly.Key(start)
	for ; isPlain && count < len(body) && int64(count)*size < maxLaneBytes; count++ {
		r, writes := f.laneAccess(body[count])
		if r == nil || writes != write || r.Scalar != first.Scalar || r.Pos != first.Pos || count > 0 && r.Align > 0 ||
			!write && operands[body[count].(*ir.Assign).Dst.Var] || poly.Key(&ir.Addr{Ref: r.Part(-int64(count)*size, r.Scalar)}) != key {
			break
		}
	}
	if count < 2 || int64(count)*size%8 != 0 {
		return 0
	}
	return count
}

// accessLanes generates such statements with one inline check for them all. If
// that fails, each is checked by itself.
func (f *function) accessLanes(lanes []ir.Stmt) {
	f.pos = lanes[0].Position()
	first, write := f.laneAccess(lanes[0])
	size := first.Scalar.Size()
	done, slow := f.Block(wasm.None), f.Block(wasm.None)
	whole := access{ref: first, size: size * int64(len(lanes)), write: write}
	check := inlineCheck{function: f, access: whole, site: f.accessSite(access{ref: first, size: size, write: write}),
		evaluated: f.evaluate(first), inside: f.staysInside(whole), giveUp: &slow}
	check.generate()
	place := f.tee(wasm.I32)
	f.assertMapped(whole.size - 1)
	for i, s := range lanes {
		assign, offset := s.(*ir.Assign), int64(i)*size
		f.Get(place)
		if write {
			f.ignoringUnset(func() { f.expr(assign.Value) })
			f.Memory(storeOps[first.Scalar], offset)
		} else {
			f.Memory(loadOps[first.Scalar], offset)
			f.store(assign.Dst, &local{f.spill(wasmType(first.Scalar)), first.Scalar.Value()})
		}
	}
	f.Br(done)
	f.End()
	f.cold = true
	f.block(lanes)
	f.cold = false
	f.End()
}
