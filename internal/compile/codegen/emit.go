package codegen

import (
	"swsim/cpe"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// core is the first parameter of every function.
const core wasm.Local = 0

// An emitter writes code, with shorthands for the control block.
type emitter struct {
	*wasm.Code
	outOfLine    bool         // few blocks matter more than fast branches
	mayMeetGuess bool         // a pointer may have memory.GuessBit
	reached      []wasm.Local // the pointers that End keeps known, beside core
}

func (c emitter) loadCore(op wasm.Op, field int64) {
	c.Get(core)
	c.Memory(op, field)
}

func (c emitter) storeCore(op wasm.Op, field int64, value func()) {
	c.Get(core)
	value()
	c.Memory(op, field)
}

// spill pops into a new variable.
func (c emitter) spill(t wasm.Type) wasm.Local {
	l := c.NewLocal(t)
	c.Set(l)
	return l
}

// tee copies the top of the stack into a new variable.
func (c emitter) tee(t wasm.Type) wasm.Local {
	l := c.NewLocal(t)
	c.Tee(l)
	return l
}

// with32 and with64 apply op to the top of the stack and a constant.
func (c emitter) with32(op wasm.Op, n int64) {
	c.I32(n)
	c.Op(op)
}

func (c emitter) with64(op wasm.Op, n int64) {
	if n != 0 || op != wasm.I64Add {
		c.I64(n)
		c.Op(op)
	}
}

// assertMapped pops a place, and makes wazero test at once that memory extends to the byte
// at an offset from it. It then leaves out its test on each nearer access through
// the same value, except within a loop that starts later.
func (c emitter) assertMapped(offset int64) {
	c.Memory(wasm.I32Load8U, offset)
	c.Op(wasm.Drop)
}

// assertCoreMapped is assertMapped for all the fields of the control block.
func (c emitter) assertCoreMapped() {
	c.Get(core)
	c.assertMapped(cpe.CoreArgs)
}

// End closes a block. Where paths meet, wazero forgets how far memory extends from a
// variable unless that is set at once, and from any after an If with one arm.
func (c emitter) End() {
	if c.outOfLine {
		c.Code.End()
		return
	}
	if c.LacksElse() {
		c.Else()
	}
	c.Code.End()
	c.Get(core)
	c.Set(core)
	for _, pointer := range c.reached {
		c.Get(pointer)
		c.Set(pointer)
	}
}

func argField(i int) int64 { return cpe.CoreArgs + 8*int64(i) }

// storeArg stores a value of type s as argument or result i of a host call.
func (c emitter) storeArg(i int, s ir.Scalar, value func()) {
	c.Get(core)
	value()
	switch s.Value() {
	case ir.I32:
		c.Op(wasm.I64ExtendI32S)
	case ir.F32:
		c.Op(wasm.F64PromoteF32)
	}
	if s.IsFloat() {
		c.Memory(wasm.F64Store, argField(i))
	} else {
		c.Memory(wasm.I64Store, argField(i))
	}
}

func (c emitter) loadArg(i int, s ir.Scalar) {
	switch s.Value() {
	case ir.I32:
		c.loadCore(wasm.I32Load, argField(i))
	case ir.F32:
		c.loadCore(wasm.F64Load, argField(i))
		c.Op(wasm.F32DemoteF64)
	default:
		c.loadCore(loadOps[s], argField(i))
	}
}

// stripIdentity turns the pointer on the stack into its address.
func (c emitter) stripIdentity() {
	c.with64(wasm.I64Shl, 64-memory.AddressBits)
	c.with64(wasm.I64ShrS, 64-memory.AddressBits)
}

// entryOf turns the pointer on the stack into its entry's offset in the object table.
func (c emitter) entryOf() {
	c.with64(wasm.I64ShrU, memory.AddressBits-memory.ObjectShift)
	c.Op(wasm.I32WrapI64)
	c.with32(wasm.I32And, (memory.MaxObjects-1)<<memory.ObjectShift)
}

// isUntracked turns the entry offset on the stack into whether the object is untracked.
func (c emitter) isUntracked() {
	c.Memory(wasm.I32Load, memory.ObjectTable+memory.ObjectStamp)
	c.loadCore(wasm.I32Load, cpe.CorePhase)
	c.Op(wasm.I32GeS)
}

// localPlace turns the local pointer on the stack into its place.
func (c emitter) localPlace() {
	c.Op(wasm.I32WrapI64)
	c.loadCore(wasm.I32Load, cpe.CoreLocalBase)
	c.Op(wasm.I32Add)
}

// loadBits loads size bytes, zero-extended to an i64.
func (c emitter) loadBits(size, offset int64) {
	c.Memory([...]wasm.Op{1: wasm.I64Load8U, 2: wasm.I64Load16U, 4: wasm.I64Load32U, 8: wasm.I64Load}[size], offset)
}

// storeBits pops an i64 and a place, and stores the low size bytes.
func (c emitter) storeBits(size, offset int64) {
	c.Memory([...]wasm.Op{1: wasm.I64Store8, 2: wasm.I64Store16, 4: wasm.I64Store32, 8: wasm.I64Store}[size], offset)
}

var loadOps = [...]wasm.Op{
	ir.I8: wasm.I32Load8S, ir.U8: wasm.I32Load8U, ir.I16: wasm.I32Load16S, ir.U16: wasm.I32Load16U,
	ir.I32: wasm.I32Load, ir.I64: wasm.I64Load, ir.F32: wasm.F32Load, ir.F64: wasm.F64Load, ir.Ptr: wasm.I64Load,
}

var storeOps = [...]wasm.Op{
	ir.I8: wasm.I32Store8, ir.U8: wasm.I32Store8, ir.I16: wasm.I32Store16, ir.U16: wasm.I32Store16,
	ir.I32: wasm.I32Store, ir.I64: wasm.I64Store, ir.F32: wasm.F32Store, ir.F64: wasm.F64Store, ir.Ptr: wasm.I64Store,
}
