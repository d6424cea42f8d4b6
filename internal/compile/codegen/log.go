package codegen

import (
	"swsim/cpe"
	"swsim/internal/compile/wasm"
	"swsim/internal/memory"
)

// A logEntry is the next entry of the access log.
type logEntry struct {
	emitter
	cursor wasm.Local
}

// nextEntry takes the slow way if the log is full, which that empties.
func (c emitter) nextEntry(slow wasm.Label) logEntry {
	c.assertCoreMapped()
	c.loadCore(wasm.I32Load, cpe.CoreLogCursor)
	cursor := c.tee(wasm.I32)
	c.loadCore(wasm.I32Load, cpe.CoreLogEnd)
	c.Op(wasm.I32GeU)
	c.leaveIf(slow)
	return logEntry{c, cursor}
}

func (e logEntry) field(offset int64, value func()) {
	e.Get(e.cursor)
	value()
	e.Memory(wasm.I32Store, offset)
}

func (e logEntry) lowHalf(l wasm.Local) func() {
	return func() {
		e.Get(l)
		e.Op(wasm.I32WrapI64)
	}
}

func (e logEntry) iteration() { e.loadCore(wasm.I32Load, cpe.CoreIteration) }

func (e logEntry) close(size int64) {
	e.Get(core, e.cursor)
	e.with32(wasm.I32Add, size)
	e.Memory(wasm.I32Store, cpe.CoreLogCursor)
}

// point makes it the entry of a core that logs points.
func (e logEntry) point(place wasm.Local, size int64, write bool) {
	e.field(cpe.PointKind, func() { e.I32(cpe.KindOfPoint(size, write)) })
	e.field(cpe.PointIteration, e.iteration)
	e.field(cpe.PointPlace, func() { e.Get(place) })
	e.close(cpe.PointSize)
}

// mayLog turns the entry offset on the stack into whether the object is in main memory
// and not watched. The host sees a logged store too late to save what it overwrites, so
// for a store a speculation must have saved the whole object.
func (c emitter) mayLog(write bool) {
	entry := c.tee(wasm.I32)
	c.Memory(wasm.I32Load, memory.ObjectTable+memory.ObjectStamp)
	c.with32(wasm.I32GeS, 0)
	if write {
		c.Get(entry)
		c.Memory(wasm.I32Load, memory.ObjectTable+memory.ObjectSaved)
		c.loadCore(wasm.I32Load, cpe.CoreSavePhase)
		c.Op(wasm.I32GeS, wasm.I32And)
	}
}

// takesPoints is mayLog for a store by a core that logs points, and false for any other.
func (c emitter) takesPoints() {
	c.mayLog(true)
	c.loadCore(wasm.I32Load, cpe.CoreLogsPoints)
	c.Op(wasm.I32And)
}

// logAccess lists a valid access to a tracked object for the host, which costs
// much less than a call.
func (c emitter) logAccess(h helper, site, p, entry, bits, firstIndex wasm.Local, slow wasm.Label) {
	c.Get(entry)
	c.mayLog(h.write)
	c.rarelyNot(func() { c.Br(slow) })
	e := c.nextEntry(slow)
	c.loadCore(wasm.I32Load, cpe.CoreLogsPoints)
	c.If(wasm.None)
	e.lowHalf(p)()
	e.point(c.spill(wasm.I32), h.size, h.write)
	c.Else()
	for i := h.rank - 1; i >= 0; i-- {
		e.field(cpe.LogHeader+4*int64(i), e.lowHalf(firstIndex+4*wasm.Local(i)))
	}
	e.field(cpe.LogIteration, e.iteration)
	e.field(cpe.LogObject, func() {
		c.Get(entry)
		c.with32(wasm.I32ShrU, memory.ObjectShift)
	})
	e.field(cpe.LogAddress, e.lowHalf(p))
	e.field(cpe.LogSite, func() {
		c.Get(site)
		if h.write && !h.touch {
			e.lowHalf(p)()
			c.loadBits(h.size, 0)
			c.Get(bits)
			c.Op(wasm.I64Xor)
			c.with64(wasm.I64Shl, 64-8*h.size)
			c.Op(wasm.I64Eqz)
			c.with32(wasm.I32Mul, cpe.LogSame)
			c.Op(wasm.I32Or)
		}
	})
	e.close(cpe.LogHeader + 4*int64(h.rank))
	c.End()
}
