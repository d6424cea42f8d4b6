package codegen

import (
	"swsim/internal/instrument"
	"swsim/internal/machine"
	"swsim/internal/wasm"
)

func (c emitter) probe() {
	const p, size = 1, 2
	fail := c.Block(wasm.None)
	c.Get(p)
	c.entryOf()
	entry := c.spill(wasm.I32)
	c.outsideObject(p, entry, func() { c.Get(size) })
	c.BrIf(fail)
	c.Get(entry)
	c.isQuiet()
	c.If(wasm.None)
	c.Get(p)
	c.Op(wasm.I32WrapI64, wasm.Return)
	c.End()
	c.isLocal(p)
	c.Op(wasm.I32Eqz)
	c.BrIf(fail)
	c.Get(size)
	c.loadCore(wasm.I64Load, machine.CoreScanLimit)
	c.Op(wasm.I64GtU)
	c.BrIf(fail)
	c.Get(p)
	c.localPlace()
	place := c.spill(wasm.I32)
	c.Get(size)
	c.Op(wasm.I32WrapI64)
	c.leaveIfFlagged(place, c.spill(wasm.I32), fail)
	c.Get(place)
	c.Op(wasm.Return)
	c.End()
	c.I32(0)
}

// leaveIfFlagged jumps if any of size bytes at a local place has a flag. It takes Mixed
// off the lines that it finds to have none.
func (c emitter) leaveIfFlagged(place, size wasm.Local, fail wasm.Label) {
	const many = 4 * instrument.RegisterBytes
	c.Get(place)
	c.with32(wasm.I32ShrU, machine.LineShift)
	line := c.spill(wasm.I32)
	c.Get(place, size)
	c.Op(wasm.I32Add)
	end := c.tee(wasm.I32)
	c.with32(wasm.I32Add, machine.LineSize-1)
	c.with32(wasm.I32ShrU, machine.LineShift)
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
	for offset := int64(many - instrument.RegisterBytes); offset >= 0; offset -= instrument.RegisterBytes {
		c.Get(line)
		c.Memory(wasm.V128Load, machine.LineOffset+offset)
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
	c.with32(wasm.I32Or, 1<<instrument.RegisterBytes)
	c.Op(wasm.I32Ctz)
	advance()
	c.Get(line)
	c.Memory(wasm.I32Load8U, machine.LineOffset)
	flags := c.tee(wasm.I32)
	c.with32(wasm.I32And, int64(^machine.Mixed))
	c.leaveIf(fail)
	c.Get(flags)
	c.If(wasm.None)
	c.leaveIfMixed(line, place, end, fail)
	c.End()
	c.I32(1)
	advance()
	c.Br(again)
	c.End()
	c.End()
}

// leaveIfMixed is leaveIfFlagged for the part of a Mixed line from one place up to another.
func (c emitter) leaveIfMixed(line, from, to wasm.Local, fail wasm.Label) {
	c.Get(line)
	c.with32(wasm.I32Shl, machine.LineShift)
	start := c.spill(wasm.I32)
	c.I64(0)
	for offset := int64(machine.LineSize - instrument.RegisterBytes); offset >= 0; offset -= instrument.RegisterBytes {
		c.Get(start)
		c.Memory(wasm.V128Load, machine.ShadowOffset+offset)
		c.nonZeroBytes()
		c.Op(wasm.I64ExtendI32U)
		c.with64(wasm.I64Shl, offset)
		c.Op(wasm.I64Or)
	}
	flagged := c.tee(wasm.I64)
	c.Op(wasm.I64Eqz)
	c.If(wasm.None)
	c.Get(line)
	c.I32(0)
	c.Memory(wasm.I32Store8, machine.LineOffset)
	c.Else()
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
	c.Get(flagged, from, start)
	c.Op(wasm.I32Sub)
	without(wasm.I64Shl)
	c.Get(start)
	c.with32(wasm.I32Add, machine.LineSize)
	c.Get(to)
	c.Op(wasm.I32Sub)
	without(wasm.I64ShrU)
	c.with64(wasm.I64Ne, 0)
	c.leaveIf(fail)
	c.End()
}

// nonZeroBytes turns the vector on the stack into a bit for each such byte.
func (c emitter) nonZeroBytes() {
	c.V128(0, 0)
	c.Op(wasm.I8x16Eq, wasm.I8x16Bitmask)
	c.with32(wasm.I32Xor, 1<<instrument.RegisterBytes-1)
}

// makeUnset fills a multiple of 4 bytes.
func (c emitter) makeUnset() {
	const p, size, word = 1, 2, 3
	const flags = int64(machine.Unset) * 0x0101_0101
	c.Get(p)
	c.localPlace()
	at := c.tee(wasm.I32)
	c.Get(size)
	c.Op(wasm.I32WrapI64, wasm.I32Add)
	end := c.spill(wasm.I32)
	c.Get(word)
	c.Op(wasm.I32x4Splat)
	words := c.spill(wasm.V128)
	c.I32(flags)
	c.Op(wasm.I32x4Splat)
	manyFlags := c.spill(wasm.V128)
	c.I32(flags)
	oneFlags := c.spill(wasm.I32)
	fill := func(step, width int64, store wasm.Op, data, flags wasm.Local) {
		done, again := c.Block(wasm.None), c.Loop()
		c.Get(at)
		c.with32(wasm.I32Add, step)
		next := c.tee(wasm.I32)
		c.Get(end)
		c.Op(wasm.I32GtU)
		c.BrIf(done)
		c.Get(at)
		c.markMixed()
		for offset := step - width; offset >= 0; offset -= width {
			c.Get(at, flags)
			c.Memory(store, machine.ShadowOffset+offset)
			c.Get(at, data)
			c.Memory(store, offset)
		}
		c.Get(next)
		c.Set(at)
		c.Br(again)
		c.End()
		c.End()
	}
	fill(machine.LineSize, 16, wasm.V128Store, words, manyFlags)
	fill(4, 4, wasm.I32Store, word, oneFlags)
	c.Get(end)
	c.with32(wasm.I32Sub, 1)
	c.markMixed()
}

// markMixed pops a local place, and makes Mixed the only flag of its line.
func (c emitter) markMixed() {
	c.with32(wasm.I32ShrU, machine.LineShift)
	c.I32(int64(machine.Mixed))
	c.Memory(wasm.I32Store8, machine.LineOffset)
}

// hasFlags pushes whether any of size bytes at a local place has one of flags.
// More than 8 must be a multiple of 8, here and in clearFlags.
func (c emitter) hasFlags(place wasm.Local, size, align int64, flags machine.Flags) {
	c.Get(place)
	if c.with32(wasm.I32ShrU, machine.LineShift); align >= size {
		c.loadBits(1, machine.LineOffset)
	} else { // it may reach into the next line
		c.loadBits(2, machine.LineOffset)
	}
	for offset := max(size-8, 0); offset >= 0; offset -= 8 {
		c.Get(place)
		c.loadBits(min(size, 8), machine.ShadowOffset+offset)
		c.Op(wasm.I64Or)
	}
	c.with64(wasm.I64And, int64(uint64(flags)*0x0101_0101_0101_0101))
	c.with64(wasm.I64Ne, 0)
}

// clearFlags zeroes the flags of size bytes at a local place.
func (c emitter) clearFlags(place wasm.Local, size int64) {
	for offset := int64(0); offset < size; offset += 8 {
		c.Get(place)
		c.I64(0)
		c.storeBits(min(size, 8), machine.ShadowOffset+offset)
	}
}
