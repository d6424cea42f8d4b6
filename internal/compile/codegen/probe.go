package codegen

import (
	"cmp"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/ldm"
)

func (f *function) callProbe(pointer, size, tolerates ir.Expr) {
	f.Get(core)
	f.expr(pointer)
	f.expr(size)
	f.ignoringUnset(func() { f.expr(cmp.Or(tolerates, ir.Expr(ir.Int32(0)))) })
	f.Call(f.helper(helper{kind: probeHelper}))
}

// probe evaluates a Probe. Within a loop that has a view of the object, the
// common case needs no call, which matters to short inner loops.
func (f *function) probe(e *lir.Probe) {
	f.unlessUnset(e.Ptr)
	p := f.kept(ir.I64)
	if e.OnlyValid {
		f.entryFor(p)
		f.outsideObject(p.Local, f.spill(wasm.I32), func() { f.expr(e.Size) })
		f.Op(wasm.I32Eqz)
		return
	}
	f.ignoringUnset(func() { f.expr(e.Size) })
	size, root := f.kept(ir.I64), f.rootOf(e.Base)
	view := f.objects[anchorOf(root)]
	if view == nil {
		view = f.objects[anchorOf(f.sources[root])]
	}
	if view == nil || isConst(view.plainSize) {
		f.callProbe(p, size, e.Tolerates)
		return
	}
	offset := f.materialize(ir.Bin(ir.Sub, p, view.start))
	spare := ir.Bin(ir.Sub, ir.Bin(ir.Sub, view.plainSize, size), offset)
	f.expr(ir.Bin(ir.Ge, ir.Bin(ir.Or, offset, spare), ir.Int64(0)))
	f.If(wasm.I32)
	f.expr(view.placeOf(p))
	f.Else()
	f.callProbe(p, size, e.Tolerates)
	f.End()
}

// probe is the body of probeHelper.
func (c emitter) probe() {
	const p, size, tolerated = 1, 2, 3
	fail := c.Block(wasm.None)
	c.Get(p)
	c.entryOf()
	entry := c.spill(wasm.I32)
	c.outsideObject(p, entry, func() { c.Get(size) })
	c.BrIf(fail)
	c.Get(entry)
	c.isUntracked()
	c.If(wasm.None)
	c.Get(p)
	c.Op(wasm.I32WrapI64, wasm.Return)
	c.End()
	c.isLocal(p)
	c.Op(wasm.I32Eqz)
	c.If(wasm.None)
	c.Get(p)
	c.Op(wasm.I32WrapI64)
	c.I32(0)
	c.isReadable(p, size)
	c.Get(tolerated)
	c.with32(wasm.I32GeU, lir.Reads)
	c.Op(wasm.I32And, wasm.Select, wasm.Return)
	c.End()
	c.Get(size)
	c.loadCore(wasm.I64Load, cpe.CoreScanLimit)
	c.Op(wasm.I64GtU)
	c.BrIf(fail)
	c.Get(p)
	c.localPlace()
	place := c.spill(wasm.I32)
	c.Get(size)
	c.Op(wasm.I32WrapI64)
	bytes := c.tee(wasm.I32)
	c.with32(wasm.I32LeU, maxTolerant)
	c.Get(tolerated)
	c.Op(wasm.I32Mul)
	c.Set(tolerated)
	c.Get(bytes)
	c.with32(wasm.I32Sub, lir.RegisterBytes)
	c.with32(wasm.I32LeU, maxShort-lir.RegisterBytes)
	c.If(wasm.None)
	c.probeShort(place, bytes, tolerated, fail)
	c.End()
	hasFlags := c.leaveIfFlagged(place, bytes, tolerated, fail)
	c.Get(hasFlags, tolerated)
	c.Op(wasm.I32And)
	c.with32(wasm.I32And, lir.Claims)
	c.If(wasm.None)
	c.clearAllFlags(place, bytes)
	c.End()
	c.Get(place)
	c.Op(wasm.Return)
	c.End()
	c.I32(0)
}

// maxShort is the most bytes whose lines have their flags in one word, wherever they start.
const maxShort = 7 * ldm.LineSize

// probeShort ends the probe of at least a vector and at most maxShort bytes at a local place.
// It goes through the flags of all the bytes, which is faster than finding the lines that have any.
func (c emitter) probeShort(place, size, tolerated wasm.Local, fail wasm.Label) {
	const everyByte = 0x0101_0101_0101_0101
	c.Get(place, size)
	c.Op(wasm.I32Add)
	c.with32(wasm.I32Sub, lir.RegisterBytes)
	last := c.spill(wasm.I32) // where the last vector starts
	c.Get(place)
	c.with32(wasm.I32ShrU, ldm.LineShift)
	line := c.tee(wasm.I32)
	c.Memory(wasm.I64Load, ldm.LineOffset)
	c.Get(line)
	c.with32(wasm.I32Add, 7)
	c.Get(last)
	c.with32(wasm.I32Add, lir.RegisterBytes-1)
	c.with32(wasm.I32ShrU, ldm.LineShift)
	c.Op(wasm.I32Sub)
	c.with32(wasm.I32Shl, 3)
	c.Op(wasm.I64ExtendI32U, wasm.I64Shl) // which drops the lines after the last
	lines := c.tee(wasm.I64)
	c.Op(wasm.I64Eqz)
	c.If(wasm.None)
	c.Get(place)
	c.Op(wasm.Return)
	c.End()
	c.Get(lines)
	c.with64(wasm.I64And, ^(int64(ldm.Mixed) * everyByte))
	c.with64(wasm.I64Ne, 0)
	c.leaveIf(fail)

	c.Get(last)
	c.Memory(wasm.V128Load, memory.ShadowOffset)
	flags := c.spill(wasm.V128)
	c.eachVector(place, last, func(at wasm.Local) {
		c.Get(flags, at)
		c.Memory(wasm.V128Load, memory.ShadowOffset)
		c.Op(wasm.V128Or)
		c.Set(flags)
	})
	c.Get(flags)
	c.Op(wasm.V128AnyTrue)
	c.If(wasm.None)
	traps := c.trapsOf(tolerated)
	c.Get(flags, traps)
	c.Op(wasm.V128And, wasm.V128AnyTrue)
	c.leaveIf(fail)
	c.Get(tolerated)
	c.with32(wasm.I32And, lir.Claims)
	c.If(wasm.None)
	clear := func(at wasm.Local) {
		c.Get(at)
		c.V128(0, 0)
		c.Memory(wasm.V128Store, memory.ShadowOffset)
	}
	c.eachVector(place, last, clear)
	clear(last)
	c.End()
	c.End()
	c.Get(place)
	c.Op(wasm.Return)
}

// eachVector generates a loop over the vectors from one place that start before another, and at least one.
func (c emitter) eachVector(first, last wasm.Local, body func(at wasm.Local)) {
	c.Get(first)
	at := c.spill(wasm.I32)
	again := c.Loop()
	body(at)
	c.Get(at)
	c.with32(wasm.I32Add, lir.RegisterBytes)
	c.Tee(at)
	c.Get(last)
	c.Op(wasm.I32LtU)
	c.BrIf(again)
	c.End()
}

// trapsOf returns a vector with the flags that are not tolerated in each byte.
func (c emitter) trapsOf(tolerated wasm.Local) wasm.Local {
	c.Get(tolerated)
	c.with32(wasm.I32And, 0xff)
	c.with32(wasm.I32Xor, 0xff)
	c.with32(wasm.I32Mul, 0x0101_0101)
	c.Op(wasm.I32x4Splat)
	return c.spill(wasm.V128)
}

// isReadable pushes whether the core has listed a read of size bytes at p.
func (c emitter) isReadable(pointer, size wasm.Local) {
	c.Get(pointer)
	c.withoutGuessBit()
	p := c.tee(wasm.I64)
	c.with64(wasm.I64Mul, cpe.ReadableHash)
	c.with64(wasm.I64ShrU, 64-cpe.ReadableBits)
	c.Op(wasm.I32WrapI64)
	c.with32(wasm.I32Shl, cpe.ReadableShift)
	c.Get(core)
	c.Op(wasm.I32Add)
	slot := c.tee(wasm.I32)
	c.Memory(wasm.I64Load, cpe.CoreReadable+8)
	c.Get(size)
	c.Op(wasm.I64GeU)
	c.Get(slot)
	c.Memory(wasm.I64Load, cpe.CoreReadable)
	c.Get(p)
	c.Op(wasm.I64Eq, wasm.I32And)
}

// maxTolerant is the bytes of flags that generated code goes through faster than the host.
const maxTolerant = 1024

// leaveIfFlagged jumps if any of size bytes at a local place has a flag that is not tolerated,
// and sets all bits of hasFlags if there may be others. It takes Mixed off the lines that have none.
func (c emitter) leaveIfFlagged(place, size, tolerated wasm.Local, fail wasm.Label) (hasFlags wasm.Local) {
	hasFlags = c.NewLocal(wasm.I32)
	const many = 4 * lir.RegisterBytes
	c.Get(place)
	c.with32(wasm.I32ShrU, ldm.LineShift)
	line := c.spill(wasm.I32)
	c.Get(place, size)
	c.Op(wasm.I32Add)
	end := c.tee(wasm.I32)
	c.with32(wasm.I32Add, ldm.LineSize-1)
	c.with32(wasm.I32ShrU, ldm.LineShift)
	endLine := c.spill(wasm.I32)
	done, again := c.Block(wasm.None), c.Loop()
	// advance pops a number of lines.
	advance := func() {
		c.Get(line)
		c.Op(wasm.I32Add)
		c.Tee(line)
		c.Get(endLine)
		c.Op(wasm.I32GeU)
		c.leaveIf(done)
	}
	for offset := int64(many - lir.RegisterBytes); offset >= 0; offset -= lir.RegisterBytes {
		c.Get(line)
		c.Memory(wasm.V128Load, ldm.LineOffset+offset)
	}
	nearest := c.tee(wasm.V128)
	c.Op(wasm.V128Or, wasm.V128Or, wasm.V128Or, wasm.V128AnyTrue)
	c.rarelyNot(func() {
		c.I32(many)
		advance()
		c.Br(again)
	})
	c.Get(nearest)
	c.nonZeroBytes()
	c.with32(wasm.I32Or, 1<<lir.RegisterBytes)
	c.Op(wasm.I32Ctz)
	advance()
	c.Get(line)
	c.Memory(wasm.I32Load8U, ldm.LineOffset)
	flags := c.tee(wasm.I32)
	c.with32(wasm.I32And, int64(^ldm.Mixed))
	c.leaveIf(fail)
	c.Get(flags)
	c.If(wasm.None)
	c.leaveIfMixed(line, place, end, tolerated, hasFlags, fail)
	c.End()
	c.I32(1)
	advance()
	c.Br(again)
	c.End()
	c.End()
	return hasFlags
}

// leaveIfMixed is leaveIfFlagged for the part of a Mixed line from one place up to another.
func (c emitter) leaveIfMixed(line, from, to, tolerated, hasFlags wasm.Local, fail wasm.Label) {
	c.Get(line)
	c.with32(wasm.I32Shl, ldm.LineShift)
	start := c.spill(wasm.I32)
	var parts [ldm.LineSize / lir.RegisterBytes]wasm.Local
	for i := range slices.Backward(parts[:]) {
		c.Get(start)
		c.Memory(wasm.V128Load, memory.ShadowOffset+int64(i)*lir.RegisterBytes)
		parts[i] = c.tee(wasm.V128)
	}
	c.Op(wasm.V128Or, wasm.V128Or, wasm.V128Or, wasm.V128AnyTrue, wasm.I32Eqz)
	c.If(wasm.None)
	c.Get(line)
	c.I32(0)
	c.Memory(wasm.I32Store8, ldm.LineOffset)
	c.Else()
	c.I32(-1)
	c.Set(hasFlags)
	traps := c.trapsOf(tolerated)
	c.I64(0)
	for i, part := range parts {
		c.Get(part, traps)
		c.Op(wasm.V128And)
		c.nonZeroBytes()
		c.Op(wasm.I64ExtendI32U)
		c.with64(wasm.I64Shl, int64(i)*lir.RegisterBytes)
		c.Op(wasm.I64Or)
	}
	// without shifts all bits by the bytes on the stack, which are outside if they are any.
	without := func(shift wasm.Op) {
		outside := c.spill(wasm.I32)
		c.I64(-1)
		c.Get(outside)
		c.I32(0)
		c.Get(outside)
		c.with32(wasm.I32GtS, 0)
		c.Op(wasm.Select, wasm.I64ExtendI32U, shift, wasm.I64And)
	}
	c.Get(from, start)
	c.Op(wasm.I32Sub)
	without(wasm.I64Shl)
	c.Get(start)
	c.with32(wasm.I32Add, ldm.LineSize)
	c.Get(to)
	c.Op(wasm.I32Sub)
	without(wasm.I64ShrU)
	c.with64(wasm.I64Ne, 0)
	c.leaveIf(fail)
	c.End()
}

// clearAllFlags zeroes the flags of size bytes at a local place. It uses up size.
func (c emitter) clearAllFlags(place, size wasm.Local) {
	clearBy := func(step int64, zeros func()) {
		done, again := c.Block(wasm.None), c.Loop()
		c.Get(size)
		c.with32(wasm.I32LtU, step)
		c.BrIf(done)
		c.Get(size)
		c.with32(wasm.I32Sub, step)
		c.Tee(size)
		c.Get(place)
		c.Op(wasm.I32Add)
		zeros()
		c.Br(again)
		c.End()
		c.End()
	}
	clearBy(lir.RegisterBytes, func() {
		c.V128(0, 0)
		c.Memory(wasm.V128Store, memory.ShadowOffset)
	})
	for _, step := range []int64{4, 1} {
		clearBy(step, func() {
			c.I64(0)
			c.storeBits(step, memory.ShadowOffset)
		})
	}
}

// nonZeroBytes turns the vector on the stack into a bit for each such byte.
func (c emitter) nonZeroBytes() {
	c.V128(0, 0)
	c.Op(wasm.I8x16Eq, wasm.I8x16Bitmask)
	c.with32(wasm.I32Xor, 1<<lir.RegisterBytes-1)
}
