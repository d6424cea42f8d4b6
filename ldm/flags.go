package ldm

import (
	"bytes"
	"unsafe"

	"swsim/internal/memory"
)

// Flags is the shadow of one byte of local memory.
type Flags uint8

const (
	Unset     Flags = 1 << iota // never given a value
	Unfetched                   // in a copyout piece, and not yet stored to
	Clean                       // not stored to since a library set this flag
	Incoming                    // a transfer will write it: no access is allowed
	Outgoing                    // a transfer will read it: no store is allowed
	Reply                       // the reply word of a transfer in flight
	Tracked                     // other cores reach it, so its accesses can race
	Watched                     // by the debugger

	// A store clears StoreClears. The other masks are the flags that bring an
	// access to the host.
	StoreClears  = Unset | Unfetched | Clean
	StoreTraps   = ^StoreClears
	LoadTraps    = Unfetched | Incoming | Reply | Tracked | Watched
	IntLoadTraps = LoadTraps | Unset
	// LibraryClaims are those that a runtime library has set, and is told of.
	LibraryClaims = Unfetched | Incoming | Outgoing | Reply | Watched
)

// Beside a byte of Flags for each of its bytes, each line of local memory has one
// for all of them, so that a transfer need not visit the flags of its whole buffer.
// A byte has the flags of both. Those of a line are lineFlags, and Mixed.
const (
	LineShift = 6
	LineSize  = 1 << LineShift
	// LineOffset leads from a place that has been shifted by LineShift to its line's flags.
	// They lie past the logs, since local places start well above 0.
	LineOffset = memory.Logs
	// Mixed is on a line whose bytes may have flags of their own. It is no trap.
	Mixed     = Clean
	lineFlags = Incoming | Outgoing

	_ = uint(memory.LocalAreas>>LineShift - memory.MaxLogs*memory.LogStride)
)

const everyByte = 0x0101_0101_0101_0101

// Shadow returns the Flags of the bytes in a valid range of local memory, to be
// read. Incoming and Outgoing may be missing.
func (p *Pad) Shadow(at memory.Pointer, size int64) []byte { return p.shadow(p.Place(at), size) }

func (p *Pad) shadow(place uint32, size int64) []byte {
	return p.bytes[place+memory.ShadowOffset:][:size]
}

// lines returns the flags of the lines that a range of some bytes meets.
func (p *Pad) lines(place uint32, size int64) []byte {
	return p.bytes[LineOffset+place>>LineShift : LineOffset+(place+uint32(size)+LineSize-1)>>LineShift]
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
	some := *last & mask
	keep := ^(uint64(drop) * everyByte)
	add := uint64(set) * everyByte
	*last = *last&(keep|^mask) | add&mask
	for i, w := range whole {
		some = some | w
		whole[i] = w&keep | add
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
func (p *Pad) FlagsIn(at memory.Pointer, size int64) (some Flags) {
	place := p.Place(at)
	head, body := split(place, size)
	if head > 0 {
		some = p.flagsInPart(place, head)
	}
	place += uint32(head)
	if body > 0 {
		some |= p.flagsInLines(place, body)
	}
	if tail := size - head - body; tail > 0 {
		some |= p.flagsInPart(place+uint32(body), tail)
	}
	return some
}

func (p *Pad) flagsInPart(place uint32, size int64) Flags {
	line := Flags(p.bytes[LineOffset+place>>LineShift])
	if line&Mixed == 0 {
		return line
	}
	return line&^Mixed | union(p.shadow(place, size))
}

// flagsInLines also takes Mixed off lines whose bytes have lost all their flags.
func (p *Pad) flagsInLines(place uint32, size int64) Flags {
	lines := p.lines(place, size)
	shared := union(lines)
	if shared&Mixed == 0 {
		return shared
	}
	own := p.shadow(place, size)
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
func (p *Pad) ChangeFlags(at memory.Pointer, size int64, drop, set Flags) (old Flags) {
	if set != 0 {
		*p.changes++
	}
	place := p.Place(at)
	if set == 0 && size > 0 && union(p.lines(place, size)) == 0 {
		return 0
	}
	head, body := split(place, size)
	if head > 0 {
		old = p.changePart(place, head, drop, set)
	}
	place += uint32(head)
	if body > 0 {
		old |= p.changeLines(place, body, drop, set)
	}
	if tail := size - head - body; tail > 0 {
		old |= p.changePart(place+uint32(body), tail, drop, set)
	}
	return old
}

// changePart is ChangeFlags for a part of one line.
func (p *Pad) changePart(place uint32, size int64, drop, set Flags) Flags {
	line := &p.bytes[LineOffset+place>>LineShift]
	shared := Flags(*line) & lineFlags
	if shared&drop != 0 {
		change(p.shadow(place&^(LineSize-1), LineSize), 0, shared&drop)
	}
	*line = byte(shared&^drop | Mixed)
	return shared | change(p.shadow(place, size), drop, set)
}

// changeLines is ChangeFlags for whole lines.
func (p *Pad) changeLines(place uint32, size int64, drop, set Flags) Flags {
	lines, ownSet := p.lines(place, size), set&^lineFlags
	if ownSet != 0 {
		set |= Mixed
	}
	shared := change(lines, drop&lineFlags, set&(lineFlags|Mixed))
	if shared&Mixed == 0 && ownSet == 0 {
		return shared
	}
	own := p.shadow(place, size)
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

// FlagPlaces visits the ranges of linear memory that hold the flags of some bytes.
func (p *Pad) FlagPlaces(at memory.Pointer, size int64, visit func(place uint32, size int64)) {
	place := p.Place(at)
	visit(place+memory.ShadowOffset, size)
	visit(LineOffset+place>>LineShift, int64(len(p.lines(place, size))))
}

// MayHaveFlags is a quick test of a range, which is false only if it has none.
func (p *Pad) MayHaveFlags(at memory.Pointer, size int64) bool {
	return size > 0 && union(p.lines(p.Place(at), size)) != 0
}
