package cpe

import (
	"bytes"
	"encoding/binary"
	"math"

	"swsim/internal/memory"
	"swsim/ldm"
)

// Place returns where p lies in linear memory, for this core. p must be valid.
func (c *Core) Place(p memory.Pointer) uint32 {
	if p.IsLocal() {
		return c.Pad.Base + uint32(p)
	}
	return uint32(p)
}

// Raw returns memory with no check at all. The range must be known to be valid.
func (c *Core) Raw(p memory.Pointer, size int64) []byte {
	return c.Memory.Bytes[c.Place(p):][:size:size]
}

// Read checks and records a read by a runtime function, and returns the bytes.
// If the range is not valid, it reports that and returns zeros.
func (c *Core) Read(p memory.Pointer, size int64) []byte { return c.bytes(p, size, false) }

// Write is Read for a store. The caller fills the bytes; they hold the old value.
func (c *Core) Write(p memory.Pointer, size int64) []byte { return c.bytes(p, size, true) }

func (c *Core) bytes(p memory.Pointer, size int64, write bool) []byte {
	if size == 0 {
		return nil
	}
	a := c.checks.called.Reset(c.UserSite(), p, size, write, nil)
	if !c.Validate(a) {
		return c.discard(size)
	}
	if write && a.Object.Global != nil && a.Object.Global.ReadOnly {
		c.reportConstant(a)
		return bytes.Clone(c.Raw(p, size))
	}
	c.Record(a)
	return c.Raw(p, size)
}

// maxDiscard is the largest bad access that a run goes on after.
const maxDiscard = 256 << 20

func (c *Core) discard(size int64) []byte {
	if size < 0 || size > maxDiscard {
		c.Stop(Fault{Kind: Segfault})
	}
	c.checks.scratch = append(c.checks.scratch[:0], make([]byte, size)...)
	return c.checks.scratch
}

// Move copies bytes as memmove does, with their Unset flags.
func (c *Core) Move(to, from memory.Pointer, size int64) {
	src := c.Read(from, size)
	var flags []byte
	if size > 0 && from.IsLocal() && c.isPlaced(src, from) && c.Pad.FlagsIn(from, size)&ldm.Unset != 0 {
		flags = bytes.Clone(c.Pad.Shadow(from, size))
	}
	dst := c.Write(to, size)
	copy(dst, src)
	if flags != nil && c.isPlaced(dst, to) {
		c.copyUnset(c.Place(to), flags)
	}
	if size > 0 && to.IsLocal() && !from.IsLocal() && c.isPlaced(src, from) && c.isPlaced(dst, to) {
		c.followCopy(to, from, size)
	}
}

// Transfer copies bytes as a DMA that ends at once would, and so not through the cache.
func (c *Core) Transfer(to, from memory.Pointer, size int64) {
	var ends [2][]byte
	for i, p := range []memory.Pointer{from, to} {
		a := c.checks.called.Reset(c.UserSite(), p, size, i == 1, nil)
		a.Transfer = true
		if size == 0 || !c.Validate(a) {
			return
		}
		c.Record(a)
		ends[i] = c.Raw(p, size)
	}
	copy(ends[1], ends[0])
}

// isPlaced reports whether b is the memory at p, and not a stand-in for a bad range.
func (c *Core) isPlaced(b []byte, p memory.Pointer) bool {
	return c.Place(p) < memory.Size && &b[0] == &c.Memory.Bytes[c.Place(p)]
}

// Room returns the bytes from p to the end of its object, or 0 if p is in none.
// It reports nothing.
func (c *Core) Room(p memory.Pointer) int64 {
	if id := p.ID(); id-c.firstObject() < memory.CPEObjects { // its entry spares making the Object
		if e := c.Memory.Entry(id); uint64(p-e.Start) < uint64(e.Size) {
			return e.Size - int64(p-e.Start)
		}
		return 0
	}
	if o := c.ObjectOf(p); o != nil && !o.Freed && o.Contains(p, 1) && !(c.IsMPE() && p.IsLocal()) {
		return o.Size - o.Offset(p)
	}
	return 0
}

// CString reads a string up to its NUL, or up to limit bytes if that is not
// negative. The result aliases memory and excludes the NUL.
func (c *Core) CString(p memory.Pointer, limit int64) []byte {
	if limit < 0 {
		limit = math.MaxInt64
	}
	if c.Process.Native != nil && c.IsMPE() {
		p = c.Process.Native.Mirror(c, p) // a library may have left its message in a structure
	}
	var text []byte
	if room := min(c.Room(p), limit); room > 0 {
		text = c.Raw(p, room)
	}
	if n := bytes.IndexByte(text, 0); n >= 0 {
		text = text[:n]
	}
	c.Read(p, min(int64(len(text))+1, limit))
	return text
}

// LoadInt reads a signed integer of 1, 2, 4 or 8 bytes. An unset one is reported.
func (c *Core) LoadInt(p memory.Pointer, size int64) int64 {
	var word [8]byte
	data := c.Read(p, size)
	if c.isPlaced(data, p) {
		if origin := c.IntegerOrigin(p, size); origin != 0 {
			c.UseUnset(origin, "an argument of "+c.Site.Callee)
		}
	}
	copy(word[8-size:], data)
	return int64(binary.LittleEndian.Uint64(word[:])) >> (64 - 8*size)
}

// StoreInt writes an integer of 1, 2, 4 or 8 bytes.
func (c *Core) StoreInt(p memory.Pointer, size, value int64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], uint64(value))
	copy(c.Write(p, size), word[:])
}

// StoreFloat writes a number of 4 or 8 bytes.
func (c *Core) StoreFloat(p memory.Pointer, size int64, value float64) {
	bits := math.Float64bits(value)
	if size == 4 {
		bits = uint64(math.Float32bits(float32(value)))
	}
	c.StoreInt(p, size, int64(bits))
}
