package cpe

import (
	"sync/atomic"

	"swsim/internal/compile/exe"
	"swsim/internal/memory"
)

// Programs align their blocks, and keep addresses, as integers. A pointer that is made from
// one gets a guess at its object (see memory.GuessBit), and is then checked as fast as any other.

// GuessShift is log2 of the bytes that share a slot of memory.IdentityCache, for one site.
const GuessShift = 14

// guess serves SiteGuess.
func (c *Core) guess(site *exe.Site, address memory.Pointer) memory.Pointer {
	o := c.Memory.LastingAt(int64(address))
	if o == nil {
		return address
	}
	slot := (uint32(address)>>GuessShift + site.ID) * IdentityHash >> (32 - memory.IdentityCacheBits)
	memory.At[atomic.Uint64](c.Memory, memory.IdentityCache+8*slot).Store(uint64(o.Start.ID()) << memory.AddressBits)
	return memory.NewPointer(o.Start.ID(), int64(address)) | memory.GuessBit
}

// objectOfGuess is ObjectOf for a pointer with a guess.
func (c *Core) objectOfGuess(p memory.Pointer) *memory.Object {
	guessed := c.Memory.ByID(p.Guess())
	if guessed != nil && !guessed.Freed && guessed.Contains(p, 1) {
		return guessed
	}
	o := c.ObjectAt(p.Addr())
	if o != nil && c.Group.Region.IsValid() {
		c.Serialize() // no proof covers it
		c.Process.HasWrongGuess = true
	}
	return o
}
