package machine

import (
	"bytes"
	"unsafe"
)

// Beside a byte of Flags for each of its bytes, each line of local memory has one
// for all of them, so that a transfer need not visit the flags of its whole buffer.
// A byte has the flags of both. Those of a line are lineFlags, and Mixed.
const (
	LineShift = 6
	LineSize  = 1 << LineShift
	// LineOffset leads from a place that has been shifted by LineShift to its line's flags.
	LineOffset = logs
	// Mixed is on a line whose bytes may have flags of their own. It is no trap.
	Mixed     = Clean
	lineFlags = Incoming | Outgoing
)

const everyByte = 0x0101_0101_0101_0101

// Shadow returns the Flags of the bytes in a valid range of local memory, to be
// read. Incoming and Outgoing may be missing.
func (c *Core) Shadow(p Pointer, size int64) []byte {
	return c.Memory[c.Place(p)+ShadowOffset:][:size:size]
}

// lines returns the flags of the lines that a range of some bytes meets.
func (m *Machine) lines(place uint32, size int64) []byte {
	return m.Memory[LineOffset+place>>LineShift : LineOffset+(place+uint32(size)+LineSize-1)>>LineShift]
}

// split returns the bytes of a range before its first whole line, and in whole lines.
func split(place uint32, size int64) (head, body int64) {
	head = min(size, int64(-place&(LineSize-1)))
	return head, (size - head) &^ (LineSize - 1)
}

// words views the whole 8-byte groups of b, for work on eight flags at a time.
func words(b []byte) (whole []uint64, rest []byte) {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/8), b[len(b)&^7:]
}

// isUniform reports whether a long run of flags is all the same, as most are.
// Comparing and copying are many times faster than a loop in Go.
func isUniform(flags []byte) bool {
	return len(flags) >= 512 && bytes.Equal(flags[1:9], flags[:8]) && bytes.Equal(flags[8:72], flags[:64]) && bytes.Equal(flags[64:], flags[:len(flags)-64])
}

func union(flags []byte) Flags {
	whole, rest := words(flags)
	var some uint64
	for _, w := range whole {
		some |= w
	}
	for _, b := range rest {
		some |= uint64(b)
	}
	some |= some >> 32
	some |= some >> 16
	return Flags(some | some>>8)
}

func change(flags []byte, drop, set Flags) {
	whole, rest := words(flags)
	keep, add := ^(uint64(drop) * everyByte), uint64(set)*everyByte
	for i, w := range whole {
		whole[i] = w&keep | add
	}
	for i, b := range rest {
		rest[i] = b&byte(keep) | byte(add)
	}
}

// repeatBytes fills b with its first n bytes.
func repeatBytes(b []byte, n int) {
	for n < len(b) {
		n += copy(b[n:], b[:n])
	}
}

// FlagsIn returns the union of the flags of a valid range of local memory.
func (c *Core) FlagsIn(p Pointer, size int64) Flags {
	if size == 0 {
		return 0
	}
	place, own := c.Place(p), c.Shadow(p, size)
	shared := union(c.lines(place, size))
	if shared&Mixed == 0 {
		return shared
	}
	head, body := split(place, size)
	if shared &^= Mixed; body == 0 {
		return shared | union(own)
	}
	return shared | union(own[:head]) | c.survey(place+uint32(head), body) | union(own[head+body:])
}

// survey returns the union of the bytes' own flags in some whole lines, which are
// no longer Mixed if there are none.
func (m *Machine) survey(place uint32, size int64) (some Flags) {
	lines, own := m.lines(place, size), m.Memory[place+ShadowOffset:][:size]
	if union(lines)&Mixed == 0 {
		return 0
	}
	if isUniform(own) {
		own = own[:1]
	}
	if some = union(own); some == 0 {
		change(lines, Mixed, 0)
	}
	return some
}

// ChangeFlags clears and then sets flags in a valid range of local memory.
func (c *Core) ChangeFlags(p Pointer, size int64, drop, set Flags) {
	place := c.Place(p)
	head, body := split(place, size)
	if head > 0 {
		c.changePart(place, head, drop, set)
	}
	if place += uint32(head); body > 0 {
		c.changeLines(place, body, drop, set)
	}
	if tail := size - head - body; tail > 0 {
		c.changePart(place+uint32(body), tail, drop, set)
	}
}

// changePart is ChangeFlags for a part of one line.
func (m *Machine) changePart(place uint32, size int64, drop, set Flags) {
	line := &m.Memory[LineOffset+place>>LineShift]
	if split := Flags(*line) & drop & lineFlags; split != 0 {
		change(m.Memory[place&^(LineSize-1)+ShadowOffset:][:LineSize], 0, split)
		*line &^= byte(split)
	}
	*line |= byte(Mixed)
	change(m.Memory[place+ShadowOffset:][:size], drop, set)
}

// changeLines is ChangeFlags for whole lines.
func (m *Machine) changeLines(place uint32, size int64, drop, set Flags) {
	lines, own := m.lines(place, size), m.Memory[place+ShadowOffset:][:size]
	ownSet, lineSet := set&^lineFlags, set&lineFlags
	switch {
	case ownSet == 0 && union(lines)&Mixed == 0:
	case !isUniform(own):
		change(own, drop, ownSet)
		lineSet |= Mixed
	case Flags(own[0])&^drop|ownSet == 0:
		clear(own)
		change(lines, Mixed, 0)
	default:
		change(own[:LineSize], drop, ownSet)
		repeatBytes(own, LineSize)
		lineSet |= Mixed
	}
	change(lines, drop&lineFlags, lineSet)
}

// CopyUnset marks the bytes at p whose source flags are Unset.
func (c *Core) CopyUnset(p Pointer, flags []byte) { c.copyUnset(c.Place(p), flags) }

func (m *Machine) copyUnset(to uint32, flags []byte) {
	if !isLocalPlace(to) {
		m.LeakUnset()
		return
	}
	change(m.lines(to, int64(len(flags))), 0, Mixed)
	for i, f := range flags {
		m.Memory[to+ShadowOffset+uint32(i)] |= f & byte(Unset)
	}
}
