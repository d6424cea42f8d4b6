package machine

import (
	"bytes"
	"encoding/binary"
	"unsafe"
)

// Each line of local memory has a byte of summary, so that work on the flags of a
// buffer need not visit them all. It is the flags that every byte of the line has,
// or else Mixed. Generated code does not keep it up when a store clears flags, so
// a line whose flags a store can clear counts as Mixed too.
const (
	LineShift = 6
	LineSize  = 1 << LineShift
	Mixed     = 0xff
	// SummaryOffset is added to a place that has been shifted by LineShift.
	SummaryOffset = logs
)

const everyByte = 0x0101_0101_0101_0101

// Shadow returns the Flags of a valid range of the core's local memory, to be read.
func (c *Core) Shadow(p Pointer, size int64) []byte {
	return c.Memory[c.Place(p)+ShadowOffset:][:size:size]
}

// lines returns the summaries of the lines that a range of some bytes meets.
func (m *Machine) lines(place uint32, size int64) []byte {
	return m.Memory[SummaryOffset+place>>LineShift : SummaryOffset+(place+uint32(size)+LineSize-1)>>LineShift]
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

// spread returns the flags that some byte has, and those that all have.
func spread(flags []byte) (some, all Flags) {
	whole, rest := words(flags)
	or, and := uint64(0), ^uint64(0)
	for _, w := range whole {
		or, and = or|w, and&w
	}
	or, and = or|or>>32, and&(and>>32)
	or, and = or|or>>16, and&(and>>16)
	some, all = Flags(or|or>>8), Flags(and&(and>>8))
	for _, b := range rest {
		some, all = some|Flags(b), all&Flags(b)
	}
	return some, all
}

// repeatBytes fills b with its first n bytes.
func repeatBytes(b []byte, n int) {
	for n < len(b) {
		n += copy(b[n:], b[:n])
	}
}

// inFlight holds runs of the flags that buffers are given most often.
var inFlight = [...][]byte{Incoming: bytes.Repeat([]byte{byte(Incoming)}, 1024), Outgoing: bytes.Repeat([]byte{byte(Outgoing)}, 1024)}

// fill sets every byte. Copying is many times faster than a loop in Go.
func fill(b []byte, value Flags) {
	switch {
	case value == 0:
		clear(b)
	case value == Incoming || value == Outgoing:
		for run := inFlight[value]; len(b) > 0; {
			b = b[copy(b, run):]
		}
	default:
		var word [8]byte
		binary.LittleEndian.PutUint64(word[:], uint64(value)*everyByte)
		repeatBytes(b, copy(b, word[:]))
	}
}

func summaryOf(flags Flags) Flags {
	if flags&StoreClears != 0 {
		return Mixed
	}
	return flags
}

// survey is spread for whole lines. It brings their summaries up to date.
func (m *Machine) survey(place uint32, size int64) (some, all Flags) {
	lines := m.lines(place, size)
	if some, all = spread(lines); some != Mixed {
		return some, all
	}
	flags := m.Memory[place+ShadowOffset:][:size]
	if some, all = spread(flags[:LineSize]); some != all || !bytes.Equal(flags[LineSize:], flags[:size-LineSize]) {
		some, all = spread(flags)
	}
	if some == all {
		fill(lines, summaryOf(some))
	}
	return some, all
}

// FlagsIn returns the union of the flags of a valid range of local memory.
func (c *Core) FlagsIn(p Pointer, size int64) (some Flags) {
	place, flags := c.Place(p), c.Shadow(p, size)
	head, body := split(place, size)
	if body == 0 {
		some, _ = spread(flags)
		return some
	}
	if some, _ = c.survey(place+uint32(head), body); body < size {
		before, _ := spread(flags[:head])
		after, _ := spread(flags[head+body:])
		some |= before | after
	}
	return some
}

// ChangeFlags clears and then sets flags in a valid range of local memory.
func (c *Core) ChangeFlags(p Pointer, size int64, drop, set Flags) {
	place := c.Place(p)
	head, body := split(place, size)
	if body == 0 {
		c.changeEach(place, size, drop, set)
		return
	}
	c.changeEach(place, head, drop, set)
	place += uint32(head)
	c.changeEach(place+uint32(body), size-head-body, drop, set)
	switch some, all := c.survey(place, body); {
	case some&^drop|set != all&^drop|set:
		c.changeEach(place, body, drop, set)
	case some != all || some&^drop|set != some:
		fill(c.Memory[place+ShadowOffset:][:body], some&^drop|set)
		fill(c.lines(place, body), summaryOf(some&^drop|set))
	}
}

func (m *Machine) changeEach(place uint32, size int64, drop, set Flags) {
	if size == 0 {
		return
	}
	whole, rest := words(m.editFlags(place, size))
	keep, add := ^(uint64(drop) * everyByte), uint64(set)*everyByte
	for i, w := range whole {
		whole[i] = w&keep | add
	}
	for i, b := range rest {
		rest[i] = b&byte(keep) | byte(add)
	}
}

// editFlags returns the flags at a place, which the caller may change.
func (m *Machine) editFlags(place uint32, size int64) []byte {
	lines := m.lines(place, size)
	for i := range lines {
		lines[i] = Mixed
	}
	return m.Memory[place+ShadowOffset:][:size]
}

// CopyUnset marks the bytes at p whose source flags are Unset.
func (c *Core) CopyUnset(p Pointer, flags []byte) { c.copyUnset(c.Place(p), flags) }

func (m *Machine) copyUnset(to uint32, flags []byte) {
	if !isLocalPlace(to) {
		m.LeakUnset()
		return
	}
	target := m.editFlags(to, int64(len(flags)))
	for i, f := range flags {
		target[i] |= f & byte(Unset)
	}
}
