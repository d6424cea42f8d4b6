package codegen

import (
	"swsim/cpe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// Where an unset integer has neither a flag nor a second register, in main memory and on its way
// to or from a function, it is known by its bits: see memory.UnsetWord.

// testsValue reports whether r is a checked load of an integer that may be unset in main memory. A static
// variable starts set, and the MPE's unset pointers show when they are used, since they lead nowhere.
func (f *function) testsValue(r *ir.Ref) bool {
	isWord := r.Scalar == ir.I32 || r.Scalar == ir.I64
	if !isWord || f.InRegister(r) || lir.IsLinear(r) || r.Incidental {
		return false
	}
	return r.Base() != nil || r.Var.Storage == ir.Auto && r.Var.Role != ir.Temporary && r.Var.Type.Kind != ir.Descriptor && !f.onCPE
}

// looksUnset pops a place, and pushes whether the word there has the bits of an unset one.
func (c emitter) looksUnset() {
	c.Memory(wasm.I32Load16U, 2)
	c.with32(wasm.I32Eq, memory.UnsetPrefix>>16)
}

// isPassable reports whether an unset value of a type is followed from one function to another.
func isPassable(s ir.Scalar) bool { return s == ir.I32 || s == ir.I64 }

// passOn pushes a value for another function, which may well not use it. An unset
// integer becomes its UnsetWord, and the control block vouches for that.
func (f *function) passOn(e ir.Expr) {
	origin, mayBeUnset := f.following(e)
	if !mayBeUnset || !isPassable(e.Type()) {
		return
	}
	value := f.spill(wasmType(e.Type()))
	f.Get(origin)
	f.rarely(func() {
		f.Get(origin)
		f.with32(wasm.I32Or, memory.UnsetPrefix)
		word := f.spill(wasm.I32)
		f.passedSlot(word)
		f.Get(word)
		f.Memory(wasm.I32Store, cpe.CorePassed)
		f.Get(word)
		if e.Type() == ir.I64 {
			f.Op(wasm.I64ExtendI32U)
			f.with64(wasm.I64Mul, 1<<32+1)
		}
		f.Set(value)
	})
	f.Get(value)
}

// passedSlot pushes the place of the slot for a word, less CorePassed.
func (c emitter) passedSlot(word wasm.Local) {
	c.Get(word)
	c.with32(wasm.I32And, cpe.PassedSlots-1)
	c.with32(wasm.I32Shl, 2)
	c.Get(core)
	c.Op(wasm.I32Add)
}

// mayReceiveUnset reports whether a parameter or a result is followed.
func (f *function) mayReceiveUnset(v *ir.Var) bool {
	return !f.Library && !f.InMemory[v] && isPassable(v.Type.Scalar())
}

// returnsUnset reports whether a call is to a function whose result may be unset.
func (f *function) returnsUnset(call *ir.Call) bool {
	callee := f.ownFunc(call.Func)
	return callee != nil && !callee.Library && len(call.Results) == 1 && f.mayReceiveUnset(call.Results[0])
}

// suspectReceived marks the registers that get their values from other functions.
func (f *function) suspectReceived() {
	for _, p := range f.Params {
		if f.receivesUnset(p) {
			f.suspect[p] = true
		}
	}
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		if call, ok := s.(*ir.Call); ok && f.returnsUnset(call) {
			f.suspect[call.Results[0]] = true
		}
		return true
	})
}

// receivesUnset is mayReceiveUnset for a parameter. The length of a Fortran string is never unset.
func (f *function) receivesUnset(param *ir.Var) bool {
	return param.Role != ir.Temporary && f.mayReceiveUnset(param)
}

// receive gives its origin to a register that holds what passOn has pushed.
func (f *function) receive(v *ir.Var) {
	r := ir.VarRef(v, f.pos)
	f.getRegister(r)
	if r.Scalar == ir.I64 {
		f.Op(wasm.I32WrapI64)
	}
	word := f.tee(wasm.I32)
	f.with32(wasm.I32And, memory.MaxOrigins-1)
	f.I32(0)
	f.passedSlot(word)
	f.Memory(wasm.I32Load, cpe.CorePassed)
	f.Get(word)
	f.Op(wasm.I32Eq, wasm.Select)
	f.setOrigin(r, f.spill(wasm.I32), true)
}

// masked pushes the operand of an And with a constant. The mask may drop just the unset bits, as
// when a bit-field is read. So the result is unset only if no bit of the operand has been given a value.
func (f *function) masked(e ir.Expr, mask int64) {
	outer := f.gather
	if outer == nil || f.setsBits || mask <= 0 || !f.mayBeUnset(e) {
		f.ignoringUnset(func() { f.expr(e) })
		return
	}
	origin, _ := f.following(e)
	value := f.tee(wasmType(e.Type()))
	f.Get(origin, *outer, value)
	if e.Type() != ir.I32 {
		f.Op(wasm.I32WrapI64)
	}
	f.Get(origin)
	f.with32(wasm.I32Or, memory.UnsetPrefix)
	f.Op(wasm.I32Eq, wasm.Select)
	f.Set(*outer)
}

// topOperator returns the operator that gives e its value, conversions apart.
func topOperator(e ir.Expr) (op ir.Op, found bool) {
	switch e := e.(type) {
	case *ir.Convert:
		return topOperator(e.X)
	case *ir.Binary:
		return e.Op, true
	}
	return 0, false
}

// The MPE may fill so many bytes of its stack, and one more for each cycle. Past that it fills only
// the start of each array, so that a short routine with a large work array stays quick.
const (
	unsetBudget = 64 << 20
	leastUnset  = 256
)

// maxInlineUnset is the size of the largest variable that is filled without a call.
const maxInlineUnset = 16

// unsetOnMPE fills an object on the MPE's stack with an unset value. v is nil for a block.
func (f *function) unsetOnMPE(pointer, size ir.Expr, v *ir.Var) {
	word := int64(memory.UnsetWord(f.origin(v)))
	if n, isConst := ir.IntValue(size); isConst && n <= maxInlineUnset {
		f.expr(ir.Conv(ir.I32, &ir.Bitcast{To: ir.I64, X: pointer}))
		place := f.spill(wasm.I32)
		for offset := int64(0); offset < memory.WithWitness(n); offset += 8 { // the gap after it has room for the excess
			f.Get(place)
			f.I64(word * (1<<32 + 1))
			f.Memory(wasm.I64Store, offset)
		}
		return
	}
	f.Get(core)
	f.expr(pointer)
	f.expr(ir.Bin(ir.And, ir.Bin(ir.Add, size, ir.Int64(4)), ir.Int64(-4)))
	f.I32(word)
	f.Call(f.helper(helper{kind: unsetInMainHelper}))
}

// makeUnsetInMain is the body of unsetInMainHelper.
func (c emitter) makeUnsetInMain() {
	const p, size, word = 1, 2, 3
	c.loadCore(wasm.I64Load, cpe.CoreUnsetBytes)
	c.loadCore(wasm.I64Load, cpe.CoreCycles)
	c.with64(wasm.I64Add, unsetBudget)
	c.Op(wasm.I64GeS)
	c.Get(size)
	c.with64(wasm.I64GtS, leastUnset)
	c.Op(wasm.I32And)
	c.If(wasm.None)
	c.I64(leastUnset)
	c.Set(size)
	c.Else()
	c.storeCore(wasm.I64Store, cpe.CoreUnsetBytes, func() {
		c.loadCore(wasm.I64Load, cpe.CoreUnsetBytes)
		c.Get(size)
		c.Op(wasm.I64Add)
	})
	c.End()
	c.Get(p)
	c.Op(wasm.I32WrapI64)
	c.fillWords(size, word, false)
}
