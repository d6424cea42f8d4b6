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
func (c *Core) Shadow(p Pointer, size int64) []byte { return c.shadow(c.Place(p), size) }

func (m *Machine) shadow(place uint32, size int64) []byte {
	return m.Memory[place+ShadowOffset:][:size]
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

// words views some flags, at least one, in groups of eight. The last group may go on
// into flags of the same core, and mask leaves those out.
func words(flags []byte) (whole []uint64, last *uint64, mask uint64) {
	n := (len(flags) - 1) >> 3
	all := unsafe.Slice((*uint64)(unsafe.Pointer(&flags[0])), n+1)
	return all[:n], &all[n], ^uint64(0) >> (-len(flags) & 7 * 8)
}

// isUniform reports whether a long run of flags is all the same, as most are.
// Comparing and copying are many times faster than a loop in Go.
func isUniform(flags []byte) bool {
	return len(flags) >= 512 && bytes.Equal(flags[1:9], flags[:8]) && bytes.Equal(flags[8:72], flags[:64]) && bytes.Equal(flags[64:], flags[:len(flags)-64])
}

func union(flags []byte) Flags {
	whole, last, mask := words(flags)
	some := *last & mask
	for ; len(whole) >= 4; whole = whole[4:] {
		some |= whole[0] | whole[1] | whole[2] | whole[3]
	}
	for _, w := range whole {
		some |= w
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
	whole, last, mask := words(flags)
	some, keep, add := *last&mask, ^(uint64(drop) * everyByte), uint64(set)*everyByte
	*last = *last&(keep|^mask) | add&mask
	for i, w := range whole {
		some, whole[i] = some|w, w&keep|add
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
	return line&^Mixed | union(m.shadow(place, size))
}

// flagsInLines also takes Mixed off lines whose bytes have lost all their flags.
func (m *Machine) flagsInLines(place uint32, size int64) Flags {
	lines := m.lines(place, size)
	shared := union(lines)
	if shared&Mixed == 0 {
		return shared
	}
	own := m.shadow(place, size)
	if isUniform(own) {
		own = own[:1]
	}
	some := union(own)
	if some == 0 {
		change(lines, Mixed, 0)
	}
	return shared&^Mixed | some
}

// ChangeFlags clears and then sets flags in a valid range of local memory. It returns
// the union of the old ones.
func (c *Core) ChangeFlags(p Pointer, size int64, drop, set Flags) (old Flags) {
	place := c.Place(p)
	head, body := split(place, size)
	if head > 0 {
		old = c.changePart(place, head, drop, set)
	}
	if place += uint32(head); body > 0 {
		old |= c.changeLines(place, body, drop, set)
	}
	if tail := size - head - body; tail > 0 {
		old |= c.changePart(place+uint32(body), tail, drop, set)
	}
	return old
}

// changePart is ChangeFlags for a part of one line.
func (m *Machine) changePart(place uint32, size int64, drop, set Flags) Flags {
	line := &m.Memory[LineOffset+place>>LineShift]
	shared := Flags(*line) & lineFlags
	if shared&drop != 0 {
		change(m.shadow(place&^(LineSize-1), LineSize), 0, shared&drop)
	}
	*line = byte(shared&^drop | Mixed)
	return shared | change(m.shadow(place, size), drop, set)
}

// changeLines is ChangeFlags for whole lines.
func (m *Machine) changeLines(place uint32, size int64, drop, set Flags) Flags {
	lines, ownSet := m.lines(place, size), set&^lineFlags
	if ownSet != 0 {
		set |= Mixed
	}
	shared := change(lines, drop&lineFlags, set&(lineFlags|Mixed))
	if shared&Mixed == 0 && ownSet == 0 {
		return shared
	}
	own := m.shadow(place, size)
	old := Flags(own[0])
	switch now := old&^drop | ownSet; {
	case !isUniform(own):
		old = change(own, drop, ownSet)
	case now == old:
	case now == 0:
		clear(own)
	default:
		change(own[:LineSize], drop, ownSet)
		repeatBytes(own, LineSize)
	}
	if old&^drop|ownSet == 0 {
		change(lines, Mixed, 0)
	}
	return shared&^Mixed | old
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
