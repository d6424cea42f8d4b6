package codegen

import (
	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// guesses reports whether a conversion makes a pointer that gets a guess at its object: see memory.GuessBit.
// Native code may read any pointer, so beside it none does.
func (g *generator) guesses(e *ir.Convert) bool {
	return e.To == ir.Ptr && e.X.Type() == ir.I64 && !isConst(e.X) && g.Native == nil
}

// guess gives the address on the stack a guess, if it is among the static variables or on the heap.
func (f *function) guess() {
	address := f.tee(wasm.I64)
	f.with64(wasm.I64Sub, memory.SharedSegment+memory.StaticStart)
	f.with64(wasm.I64LtU, memory.MaxData)
	f.lookUpIf(address, exe.SiteGuess, guessHelper)
}

// guessBody takes the identity from the cache, if the address lies in its object.
func (g *generator) guessBody(c emitter) {
	const site, address = 1, 2
	c.Get(address)
	c.Op(wasm.I32WrapI64)
	c.with32(wasm.I32ShrU, cpe.GuessShift)
	c.Get(site)
	c.Op(wasm.I32Add)
	c.loadFromIdentityCache()
	c.Get(address)
	c.Op(wasm.I64Or)
	known := c.tee(wasm.I64)
	c.with64(wasm.I64LtU, 1<<memory.AddressBits) // an empty slot
	c.Get(known)
	c.entryOf()
	c.outsideObject(known, c.spill(wasm.I32), func() { c.I64(1) })
	c.Op(wasm.I32Or)
	c.If(wasm.I64)
	g.askForPointer(c, site, address)
	c.Else()
	c.Get(known)
	c.with64(wasm.I64Or, memory.GuessBit)
	c.End()
}

// withoutGuessBit turns the pointer on the stack into one that can be compared with the start of its object.
func (c emitter) withoutGuessBit() {
	if c.mayMeetGuess {
		c.with64(wasm.I64And, ^memory.GuessBit)
	}
}
