// Package ldm is one CPE's local memory: its scratchpad, and its private segment.
//
// The scratchpad holds the runtime's words and the static variables from address 0 up,
// then the heap, and the stack down from the top. Each byte of local memory has Flags,
// which generated code tests: that is how unset values and transfers in flight are found.
package ldm

import (
	"slices"

	"swsim/internal/memory"
)

const (
	// Reserved is the number of bytes that the vendor's runtime keeps at address 0.
	Reserved = 0x60
	// Granule is the alignment of heap blocks, and the unit of their sizes.
	Granule = 32
	// FrameOverhead is what a call takes of the stack, beside its variables.
	FrameOverhead = 32
)

// A Block is an allocation on the heap.
type Block struct {
	Addr, Size int64
	Object     uint32 // the machine's identity for it
}

func (b Block) end() int64 { return RoundUp(b.Addr+max(b.Size, 1), Granule) }

// A Pad is the local memory of one CPE. The zero Pad is that of the MPE, which has none.
type Pad struct {
	Size      int64 // of the scratchpad
	StaticEnd int64
	Blocks    []Block // in order of address
	Base      uint32  // the place of address 0

	bytes       []byte                // all of linear memory
	changes     *uint32               // grows whenever a flag is set
	unsetStores map[uint32]unsetStore // by place
}

// NewPad returns the pad that lies at an offset in the room for local memory. It counts in
// changes each time that it sets a flag.
func NewPad(space *memory.Space, offset int, size, staticEnd int64, changes *uint32) Pad {
	return Pad{Size: size, StaticEnd: staticEnd, Base: uint32(memory.LocalAreas + offset), bytes: space.Bytes, changes: changes}
}

// Place returns where a local address lies in linear memory.
func (p *Pad) Place(at memory.Pointer) uint32 { return p.Base + uint32(at) }

// PointerTo undoes Place, as far as the pad's own methods can tell.
func (p *Pad) PointerTo(place uint32) memory.Pointer { return memory.Pointer(place - p.Base) }

// RoundUp rounds n up to a multiple of a power of two.
func RoundUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

// HeapEnd returns the lowest address that the stack may use.
func (p *Pad) HeapEnd() int64 {
	if n := len(p.Blocks); n > 0 {
		return p.Blocks[n-1].end()
	}
	return RoundUp(p.StaticEnd, Granule)
}

// HeapUsed returns the bytes in all blocks.
func (p *Pad) HeapUsed() (used int64) {
	for _, b := range p.Blocks {
		used += b.end() - b.Addr
	}
	return used
}

// Available returns the bytes that are free below the stack pointer sp.
func (p *Pad) Available(sp int64) int64 {
	return max(0, sp-RoundUp(p.StaticEnd, Granule)-p.HeapUsed())
}

// Alloc places a block in the first gap below sp that holds it. The result is
// valid until the heap next changes, and nil if there is no room.
func (p *Pad) Alloc(size, sp int64) *Block {
	at, i := RoundUp(p.StaticEnd, Granule), 0
	for ; i < len(p.Blocks) && max(size, 1) > p.Blocks[i].Addr-at; i++ {
		at = p.Blocks[i].end()
	}
	if size < 0 || size > sp-at {
		return nil
	}
	p.Blocks = slices.Insert(p.Blocks, i, Block{Addr: at, Size: size})
	return &p.Blocks[i]
}

// Free removes the block that starts at addr.
func (p *Pad) Free(addr int64) {
	p.Blocks = slices.DeleteFunc(p.Blocks, func(b Block) bool { return b.Addr == addr })
}
