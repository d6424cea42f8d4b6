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
	// They lie past the logs, since local places start well above 0.
	LineOffset = logs
	// Mixed is on a line whose bytes may have flags of their own. It is no trap.
	Mixed     = Clean
	lineFlags = Incoming | Outgoing

	_ = uint(localAreas>>LineShift - maxWorkers*logStride)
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
	if len(b) < 8 {
		return nil, b
	}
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
	for ; len(whole) >= 4; whole = whole[4:] {
		some |= whole[0] | whole[1] | whole[2] | whole[3]
	}
	for _, w := range whole {
		some |= w
	}
	for _, b := range rest {
		some |= uint64(b)
	}
	return fold(some)
}

func fold(eight uint64) Flags {
	eight |= eight >> 32
	eight |= eight >> 16
	return Flags(eight | eight>>8)
}

// change returns the union of the old flags.
func change(flags []byte, drop, set Flags) Flags {
	whole, rest := words(flags)
	some, keep, add := uint64(0), ^(uint64(drop) * everyByte), uint64(set)*everyByte
	for i, w := range whole {
		some, whole[i] = some|w, w&keep|add
	}
	for i, b := range rest {
		some, rest[i] = some|uint64(b), b&byte(keep)|byte(add)
	}
	return fold(some)
}

// repeatBytes fills b with its first n bytes.
func repeatBytes(b []byte, n int) {
	for n < len(b) {
		n += copy(b[n:], b[:n])
	}
}

// FlagsIn returns the union of the flags of a valid range of local memory.
func (c *Core) FlagsIn(p Pointer, size int64) (some Flags) {
	place := c.Place(p)
	head, body := split(place, size)
	if head > 0 {
		some = c.flagsInPart(place, head)
	}
	if place += uint32(head); body > 0 {
		some |= c.flagsInLines(place, body)
	}
	if tail := size - head - body; tail > 0 {
		some |= c.flagsInPart(place+uint32(body), tail)
	}
	return some
}

func (m *Machine) flagsInPart(place uint32, size int64) Flags {
	line := Flags(m.Memory[LineOffset+place>>LineShift])
	if line&Mixed == 0 {
		return line
	}
	return line&^Mixed | union(m.Memory[place+ShadowOffset:][:size])
}

// flagsInLines also takes Mixed off lines whose bytes have lost all their flags.
func (m *Machine) flagsInLines(place uint32, size int64) Flags {
	lines := m.lines(place, size)
	shared := union(lines)
	if shared&Mixed == 0 {
		return shared
	}
	own := m.Memory[place+ShadowOffset:][:size]
	if isUniform(own) {
		own = own[:1]
	}
	some := union(own)
	if some == 0 {
		change(lines, Mixed, 0)
	}
	return shared&^Mixed | some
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
	lines, ownSet := m.lines(place, size), set&^lineFlags
	if ownSet != 0 {
		set |= Mixed
	}
	if change(lines, drop&lineFlags, set&(lineFlags|Mixed))&Mixed == 0 && ownSet == 0 {
		return
	}
	switch own := m.Memory[place+ShadowOffset:][:size]; {
	case !isUniform(own):
		change(own, drop, ownSet)
	case Flags(own[0])&^drop|ownSet == 0:
		clear(own)
		change(lines, Mixed, 0)
	default:
		change(own[:LineSize], drop, ownSet)
		repeatBytes(own, LineSize)
	}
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
