package ldm

import (
	"math/rand/v2"
	"testing"

	"swsim/internal/memory"
)

func TestLinesAndBytesHoldTheFlags(t *testing.T) {
	const size = 2048
	pad := NewPad(&memory.Space{Bytes: make([]byte, memory.LocalAreas+memory.ShadowOffset+size+8)}, 0, size, 0, new(uint32))
	r := rand.New(rand.NewPCG(1, 2))
	some := func() Flags { return []Flags{0, 0, Unset, Incoming, Outgoing, Reply, StoreClears, 0xff}[r.IntN(8)] }
	var want [size]byte
	for step := range 20_000 {
		grain := int64(1) << r.IntN(10)
		from := r.Int64N(size/grain) * grain
		n := (1 + r.Int64N((size-from)/grain)) * grain
		part := want[from:][:n]
		switch r.IntN(4) {
		case 0, 1:
			drop, set := some(), some()&^Watched
			var old Flags
			for i, flags := range part {
				old, part[i] = old|Flags(flags), flags&^byte(drop)|byte(set)
			}
			if got := pad.ChangeFlags(memory.Pointer(from), n, drop, set); got != old {
				t.Fatalf("step %d: %d bytes at %d had the flags %#x, want %#x", step, n, from, got, old)
			}
		case 2: // a store of generated code
			if Flags(part[0])&StoreTraps == 0 {
				part[0], pad.Shadow(memory.Pointer(from), 1)[0] = 0, 0
			}
		}
		var union Flags
		for _, flags := range part {
			union |= Flags(flags)
		}
		if got := pad.FlagsIn(memory.Pointer(from), n); got != union {
			t.Fatalf("step %d: %d bytes at %d have the flags %#x, want %#x", step, n, from, got, union)
		}
		lines := pad.lines(memory.LocalAreas, size)
		for i, own := range pad.Shadow(0, size) {
			if line := Flags(lines[i/LineSize]); Flags(own)|line&^Mixed != Flags(want[i]) || own != 0 && line&Mixed == 0 {
				t.Fatalf("step %d: byte %d has %#x and its line %#x, want %#x", step, i, own, line, want[i])
			}
		}
	}
}
