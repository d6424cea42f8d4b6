package cpe

import (
	"cmp"

	"swsim/internal/compile/exe"
	"swsim/internal/memory"
	"swsim/ldm"
)

// Main memory has no flags, since a store there must cost nothing. An unset integer is known by
// its bits instead. One number in 2^32 has those by chance, so something else must confirm them.

// PassedSlots is the number of unset values that a core remembers having passed to a function, or returned.
const PassedSlots = 16

// maxRecord is the size of the largest object in which a lone word can be unset: a structure of
// arguments, rather than an array of data.
const maxRecord = 4096

// originInMain returns the origin of the word at p in an object of main memory, or 0 if that is set.
func (c *Core) originInMain(o *memory.Object, p memory.Pointer) memory.OriginID {
	bytes, place := c.Memory.Bytes, uint32(p)
	value := word(bytes[place:])
	if !memory.IsUnsetWord(value) {
		return 0
	}
	c.Exclusive()
	inRun := word(bytes[place-4:]) == value || word(bytes[place+4:]) == value
	witness := word(bytes[uint32(o.Start.Add(memory.WithWitness(o.Size)-4)):])
	if inRun || o.HoldsUnset || o.Size <= maxRecord && witness == value {
		return c.wordOrigin(value)
	}
	return 0
}

// IntegerOrigin returns the origin of an integer at a valid address, or 0 if it is set.
func (c *Core) IntegerOrigin(p memory.Pointer, size int64) memory.OriginID {
	if p.IsLocal() {
		return c.OriginAt(p, size)
	}
	data := c.Raw(p, size)
	// A word that is partly set may be a copy of two smaller things.
	if size < 4 || !memory.IsUnsetWord(word(data)) || word(data) != word(data[size-4:]) {
		return 0
	}
	return c.originInMain(c.ObjectOf(p), p)
}

// PointerOrigin returns the origin of p if it is an unset value, or else 0.
func (c *Core) PointerOrigin(p memory.Pointer) memory.OriginID {
	const reach = 1 << 24 // of the members and subscripts that may have been added
	high := uint32(p >> 32)
	if uint32(p)-high+reach > 2*reach {
		return 0
	}
	return c.wordOrigin(high)
}

// ArgumentOrigin returns the origin of integer argument i of a function that takes unset values, or 0.
func (c *Core) ArgumentOrigin(i int) memory.OriginID {
	value := uint32(c.Bits(i))
	if c.control.passed[value%PassedSlots] != value {
		return 0
	}
	return c.wordOrigin(value)
}

// MayHoldUnset is a quick test of data that has come from an object in main memory. In an array,
// what was never set mostly includes one end.
func MayHoldUnset(data []byte, from *memory.Object) bool {
	if len(data) < 4 {
		return false
	}
	if from.Size > maxRecord {
		return memory.IsUnsetWord(word(data)) || memory.IsUnsetWord(word(data[len(data)-4:]))
	}
	for ; len(data) >= 4; data = data[4:] {
		if memory.IsUnsetWord(word(data)) {
			return true
		}
	}
	return false
}

// FlagUnset follows a copy from an object in main memory to owner's local memory, and flags the unset words.
func (c *Core) FlagUnset(owner *Core, to memory.Pointer, o *memory.Object, from memory.Pointer, size int64) {
	for start := -from.Addr() & 3; start+4 <= size; start += 4 {
		if c.originInMain(o, from.Add(start)) == 0 {
			continue
		}
		data := c.Raw(from, size)
		end := start + 4
		for end+4 <= size && word(data[end:]) == word(data[start:]) {
			end += 4
		}
		owner.Pad.ChangeFlags(to.Add(start), end-start, 0, ldm.Unset)
		start = end - 4
	}
}

// HoldsUnset reports whether some bytes of main memory, which may be invalid, are likely to have an unset word.
func (c *Core) HoldsUnset(p memory.Pointer, size int64) bool {
	o := c.ObjectOf(p)
	if p.IsLocal() || c.Room(p) < size || o == nil || !MayHoldUnset(c.Raw(p, size), o) {
		return false
	}
	for at := -p.Addr() & 3; at+4 <= size; at += 4 {
		if c.originInMain(o, p.Add(at)) != 0 {
			return true
		}
	}
	return false
}

// NoteUnset says that unset words have been copied to the object at p in main memory.
func (c *Core) NoteUnset(p memory.Pointer) {
	c.Process.LeakUnset()
	if o := c.ObjectOf(p); o != nil && !o.HoldsUnset {
		c.Serialize()
		o.HoldsUnset = true
	}
}

// followCopy follows a checked copy from main memory.
func (c *Core) followCopy(to, from memory.Pointer, size int64) {
	source := c.ObjectOf(from)
	if to.IsLocal() && source != nil && MayHoldUnset(c.Raw(from, size), source) {
		c.FlagUnset(c, to, source, from, size)
	}
}

// storeUnsetInMain follows the store of an integer whose origin is InMain, and makes it go on naming that.
func (c *Core) storeUnsetInMain(place uint32, size int64, origin memory.OriginID) {
	if size < 4 || c.Site.Bitwise {
		return // some of its bits may be set
	}
	memory.FillUnset(c.Memory.Bytes, place, size, origin)
	c.NoteUnset(memory.SharedSegment + memory.Pointer(place))
}

func (c *Core) isInMain(origin memory.OriginID) bool {
	c.Exclusive()
	return int(origin) < len(c.Job.origins) && c.Job.origins[origin].InMain
}

// reportUnsetAddress reports a bad access whose pointer or subscript is an unset value, if it is one.
func (c *Core) reportUnsetAddress(a *Access) (reported bool) {
	origin := c.PointerOrigin(a.Ptr)
	if c.Site.Kind == exe.SiteAccess && a.Site == c.Site {
		origin = cmp.Or(origin, c.PointerOrigin(memory.Pointer(c.arg(0))))
	}
	for _, sub := range a.Subs {
		if sub>>32 == 0 || uint32(sub>>32) == uint32(sub) {
			origin = cmp.Or(origin, c.wordOrigin(uint32(sub)))
		}
	}
	c.UseUnset(origin, "an address")
	return origin != 0
}

func (c *Core) faultOfWildAddress() FaultKind {
	if c.IsMPE() {
		return Segfault
	}
	return SDLBFault
}
