package codegen

import (
	"swsim/internal/machine"
	"swsim/internal/wasm"
)

// logAccess lists a valid access to a tracked object for the host, which costs
// much less than a call. It takes the slow way if the object is watched, or if
// the log is full, which that empties.
func (c emitter) logAccess(h helper, site, p, entry, bits, firstIndex wasm.Local, slow wasm.Label) {
	c.Get(entry)
	c.Memory(wasm.I32Load, machine.ObjectTable+machine.ObjectStamp)
	c.with32(wasm.I32LtS, 0)
	c.leaveIf(slow)
	c.loadCore(wasm.I32Load, machine.CoreOnTrial)
	onTrial := c.spill(wasm.I32)
	c.loadCore(wasm.I32Load, machine.CoreLogCursor)
	cursor := c.tee(wasm.I32)
	c.loadCore(wasm.I32Load, machine.CoreLogEnd)
	c.Op(wasm.I32GeU)
	c.leaveIf(slow)
	field := func(offset int64, value func()) {
		c.Get(cursor)
		value()
		c.Memory(wasm.I32Store, offset)
	}
	low := func(l wasm.Local) func() {
		return func() {
			c.Get(l)
			c.Op(wasm.I32WrapI64)
		}
	}
	advance := func(size int64) {
		c.Get(core, cursor)
		c.with32(wasm.I32Add, size)
		c.Memory(wasm.I32Store, machine.CoreLogCursor)
	}
	iteration := func() { c.loadCore(wasm.I32Load, machine.CoreIteration) }
	c.Get(onTrial)
	c.If(wasm.None)
	field(machine.PointKind, func() { c.I32(machine.KindOfPoint(h.size, h.write)) })
	field(machine.PointIteration, iteration)
	field(machine.PointPlace, low(p))
	advance(machine.PointSize)
	c.Else()
	for i := h.rank - 1; i >= 0; i-- {
		field(machine.LogHeader+4*int64(i), low(firstIndex+4*wasm.Local(i)))
	}
	field(machine.LogIteration, iteration)
	field(machine.LogObject, func() {
		c.Get(entry)
		c.with32(wasm.I32ShrU, machine.ObjectShift)
	})
	field(machine.LogAddress, low(p))
	field(machine.LogSite, func() {
		if c.Get(site); h.write && !h.touch {
			low(p)()
			c.loadBits(h.size, 0)
			c.Get(bits)
			c.Op(wasm.I64Xor)
			c.with64(wasm.I64Shl, 64-8*h.size)
			c.Op(wasm.I64Eqz)
			c.with32(wasm.I32Mul, machine.LogSame)
			c.Op(wasm.I32Or)
		}
	})
	advance(machine.LogHeader + 4*int64(h.rank))
	c.End()
}
