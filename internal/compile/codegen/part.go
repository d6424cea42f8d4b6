package codegen

import (
	"crypto/sha256"
	"slices"

	"swsim/internal/compile/wasm"
)

// A partBuilder gathers one part of a lazy program.
type partBuilder struct {
	*Lazy
	wasm.Part
	roots []uint32
	// direct holds the program's functions that the part calls without the table.
	direct map[int]bool
	// sharesHelpers says that short code matters more than the speed of its calls.
	sharesHelpers bool
}

func (l *Lazy) newPart() *partBuilder {
	return &partBuilder{Lazy: l, Part: wasm.Part{Entries: map[uint32]uint32{}}, direct: map[int]bool{}}
}

// Part returns a part that has the latest code of some functions, and makes that current.
// Those of others get only a thunk. mayLeave says whose CurrentSlot may later get the stub again.
func (l *Lazy) Part(funcs, others []int, mayLeave func(i int) bool) []byte {
	b := l.newPart()
	b.sharesHelpers = true
	for _, i := range slices.Concat(funcs, others) {
		if l.isAddressed(i) {
			b.addThunk(i)
		}
		if mayLeave(i) {
			b.addCallee(i)
			b.addStub(i)
		}
	}
	for _, i := range funcs {
		if l.IsSmall(i) {
			continue
		}
		b.direct[i] = l.Tier(i) == Optimised && !mayLeave(i)
		b.sharesHelpers = b.sharesHelpers && (l.Tier(i) == Plain || l.Source(i) != i)
		b.add(l.funcs[i].index, l.CodeSlot(i))
		b.Entries[l.CurrentSlot(i)] = l.funcs[i].index
		b.addEntrance(i)
		l.placed[l.funcs[i].index] = true
	}
	for _, i := range funcs {
		for _, callee := range l.DirectCallees(i) {
			b.addCallee(callee)
		}
	}
	if len(b.roots) == 0 && !l.g.module.HasData() {
		return nil
	}
	return b.encode()
}

func (b *partBuilder) add(function, slot uint32) {
	b.roots = append(b.roots, function)
	b.Entries[slot] = function
}

func (b *partBuilder) addThunk(i int) {
	if thunk := b.thunkOf(i); !b.placed[thunk] {
		b.placed[thunk] = true
		b.add(thunk, uint32(i))
		b.addCallee(i)
	}
}

// addCallee makes sure that the CurrentSlot of function i holds something.
func (b *partBuilder) addCallee(i int) {
	if !b.IsSmall(i) && !b.placed[b.funcs[i].index] && !b.placed[b.stubOf(i)] {
		b.addStub(i)
		b.Entries[b.CurrentSlot(i)] = b.stubOf(i)
	}
}

func (b *partBuilder) addStub(i int) {
	if stub := b.stubOf(i); !b.placed[stub] {
		b.placed[stub] = true
		b.add(stub, b.StubSlot(i))
	}
}

func (b *partBuilder) addEntrance(i int) {
	signature := b.function(i).SignatureIndex
	if _, made := b.entrance[signature]; made {
		return
	}
	code := entrance(b.function(i).Signature, func(c *wasm.Code) {
		c.Get(1)
		c.CallIndirect(signature)
	})
	b.entrance[signature] = b.g.define(b.g.thunkSignature, code)
	b.roots = append(b.roots, b.entrance[signature])
	b.share(b.entrance[signature])
}

// share gives a function that is not the program's a slot, where later parts find it.
func (b *partBuilder) share(function uint32) {
	b.slots[function] = b.nextSlot
	b.Entries[b.nextSlot] = function
	b.nextSlot++
}

func (b *partBuilder) encode() []byte {
	inPart := map[uint32]bool{}
	b.Slot = func(callee uint32) (uint32, bool) {
		if i, isSeparate := b.separate(callee); isSeparate {
			return b.CurrentSlot(i), !b.direct[i]
		}
		slot, isShared := b.slots[callee]
		return slot, isShared && b.sharesHelpers && !inPart[callee]
	}
	b.Functions = b.g.module.Closure(b.roots, func(callee uint32) bool {
		_, isIndirect := b.Slot(callee)
		return isIndirect
	})
	for _, f := range b.Functions {
		inPart[f.Index] = true
	}
	for _, f := range b.Functions[min(len(b.roots), len(b.Functions)):] {
		_, isShared := b.slots[f.Index]
		hasRoom := len(b.slots)-len(b.entrance) < helperSlots
		if f.Body != nil && !isShared && hasRoom && b.sharesHelpers {
			b.share(f.Index)
		}
	}
	b.Data = b.g.module.TakeData()
	return b.g.module.Encode(b.Part)
}

// A Unit is the code of one function with all that it needs, for another back end. It does
// not change when the program does.
type Unit struct {
	// Functions begin with the function itself, its entrance, and its thunk if it has one.
	Functions []wasm.Function
	HasThunk  bool
	// Outside holds the callees that have code of their own, by their index.
	Outside map[uint32]Callee
	// Digest differs between any two units that differ.
	Digest [sha256.Size]byte
}

// A Callee is a function that a Unit calls and does not hold.
type Callee struct {
	Number int
	Stub   uint32 // which the unit holds
}

// Unit returns that of the latest code of function i, which does not call itself.
func (l *Lazy) Unit(i int) *Unit {
	m, index := &l.g.module, l.funcs[i].index
	unit := &Unit{HasThunk: l.isAddressed(i), Outside: map[uint32]Callee{}}
	way := entrance(m.Function(index).Signature, func(c *wasm.Code) { c.Call(index) })
	roots := []uint32{index, l.g.define(l.g.thunkSignature, way)}
	if unit.HasThunk {
		roots = append(roots, l.thunkOf(i))
	}
	for _, callee := range l.DirectCallees(i) {
		if !l.IsSmall(callee) {
			unit.Outside[l.funcs[callee].index] = Callee{callee, l.stubOf(callee)}
			roots = append(roots, l.stubOf(callee))
		}
	}
	slot := func(callee uint32) (uint32, bool) {
		outside, isOutside := unit.Outside[callee]
		return uint32(outside.Number), isOutside
	}
	unit.Functions = m.Closure(roots, func(callee uint32) bool {
		_, isOutside := slot(callee)
		return isOutside
	})
	unit.Digest = sha256.Sum256(m.Encode(wasm.Part{Functions: unit.Functions, Slot: slot}))
	return unit
}
