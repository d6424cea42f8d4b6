package codegen

import (
	"swsim/internal/compile/wasm"
	"swsim/internal/memory"
	"swsim/ldm"
)

// makeUnset fills a multiple of 4 bytes.
func (c emitter) makeUnset() {
	const p, size, word = 1, 2, 3
	c.Get(p)
	c.localPlace()
	c.fillWords(size, word, true)
}

// fillWords pops a place, and fills size bytes there with a word. Local memory also gets the flag Unset.
func (c emitter) fillWords(size, word wasm.Local, isLocal bool) {
	const flags = int64(ldm.Unset) * 0x0101_0101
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
		if isLocal {
			c.Get(at)
			c.markMixed()
		}
		for offset := step - width; offset >= 0; offset -= width {
			if isLocal {
				c.Get(at, flags)
				c.Memory(store, memory.ShadowOffset+offset)
			}
			c.Get(at, data)
			c.Memory(store, offset)
		}
		c.Get(next)
		c.Set(at)
		c.Br(again)
		c.End()
		c.End()
	}
	fill(ldm.LineSize, 16, wasm.V128Store, words, manyFlags)
	fill(16, 16, wasm.V128Store, words, manyFlags)
	fill(4, 4, wasm.I32Store, word, oneFlags)
	if isLocal {
		c.Get(end)
		c.with32(wasm.I32Sub, 1)
		c.markMixed()
	}
}

// markMixed pops a local place, and makes Mixed the only flag of its line.
func (c emitter) markMixed() {
	c.with32(wasm.I32ShrU, ldm.LineShift)
	c.I32(int64(ldm.Mixed))
	c.Memory(wasm.I32Store8, ldm.LineOffset)
}

// hasFlags pushes whether any of size bytes at a local place has one of flags.
// More than 8 must be a multiple of 8, here and in clearFlags.
func (c emitter) hasFlags(place wasm.Local, size, align int64, flags ldm.Flags) {
	c.Get(place)
	c.with32(wasm.I32ShrU, ldm.LineShift)
	if align >= size {
		c.loadBits(1, ldm.LineOffset)
	} else { // it may reach into the next line
		c.loadBits(2, ldm.LineOffset)
	}
	for offset := max(size-8, 0); offset >= 0; offset -= 8 {
		c.Get(place)
		c.loadBits(min(size, 8), memory.ShadowOffset+offset)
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
		c.storeBits(min(size, 8), memory.ShadowOffset+offset)
	}
}
