package race

import "math/bits"

// A Footprint is the part of an object that some finished iterations have read
// and written, at a bit for each few bytes. It tells that two iterations clash,
// but not which, and may see a clash between neighbouring bytes. In return it is
// small enough for the host's cache, and each host core can have its own.
type Footprint struct {
	size          int64
	shift         uint
	read, written []uint64
	lo, hi        int64 // the words in use
	_             [48]byte
}

// NewFootprints returns some empty footprints of an object, whose elements have a size.
func NewFootprints(count int, size, element int64) []Footprint {
	prints := make([]Footprint, count)
	for i := range prints {
		prints[i].size, prints[i].shift = size, uint(bits.TrailingZeros64(uint64(element|4)))
	}
	return prints
}

// IsEmpty reports whether f has had no access since Clash last saw it.
func (f *Footprint) IsEmpty() bool { return f.hi == 0 }

// A Trail follows the iterations that one host core runs.
type Trail struct {
	steps   []step // of the current iteration, which cannot clash with itself
	clashes uint64
}

type step struct {
	word *uint64
	mask uint64
}

// maxSteps bounds the memory of one iteration. One that takes more counts as a clash.
const maxSteps = 1 << 20

// Clashed reports whether two of the trail's iterations have clashed.
func (t *Trail) Clashed() bool { return t.clashes != 0 }

// Next ends the current iteration.
func (t *Trail) Next() {
	for _, s := range t.steps {
		*s.word |= s.mask
	}
	t.steps = t.steps[:0]
}

// Access adds some bytes to the current iteration.
func (t *Trail) Access(f *Footprint, offset, size int64, write bool) {
	first, last := offset>>(f.shift&63), (offset+size-1)>>(f.shift&63)
	word, end := first>>6, last>>6
	if word < f.lo || end >= f.hi {
		f.cover(word, end+1)
	}
	marks := f.read
	if write {
		marks = f.written
	}
	if marks == nil {
		marks = f.allocate(write)
	}
	for mask := ^uint64(0) << (first & 63); word <= end; word, mask = word+1, ^uint64(0) {
		if word == end {
			mask &= ^uint64(0) >> (63 - last&63)
		}
		if f.written != nil {
			t.clashes |= f.written[word] & mask
		}
		if write && f.read != nil {
			t.clashes |= f.read[word] & mask
		}
		switch n := len(t.steps); {
		case n > 0 && t.steps[n-1].word == &marks[word]:
			t.steps[n-1].mask |= mask
		case n < maxSteps:
			t.steps = append(t.steps, step{&marks[word], mask})
		default:
			t.clashes = 1
		}
	}
}

func (f *Footprint) cover(lo, hi int64) {
	if f.IsEmpty() {
		f.lo = lo
	}
	f.lo, f.hi = min(f.lo, lo), max(f.hi, hi)
}

func (f *Footprint) allocate(write bool) []uint64 {
	marks := make([]uint64, f.size>>f.shift>>6+1)
	if write {
		f.written = marks
	} else {
		f.read = marks
	}
	return marks
}

// Clash reports whether one of the footprints of an object has written what
// another has used, and empties them.
func Clash(prints []Footprint) bool {
	var clashes uint64
	for i := range prints {
		f := &prints[i]
		for j := range prints[:i] {
			g := &prints[j]
			lo, hi := max(f.lo, g.lo), min(f.hi, g.hi)
			clashes |= common(f.written, g.written, lo, hi) | common(f.written, g.read, lo, hi) | common(f.read, g.written, lo, hi)
		}
	}
	for i := range prints {
		f := &prints[i]
		for _, marks := range [...][]uint64{f.read, f.written} {
			if marks != nil {
				clear(marks[f.lo:f.hi])
			}
		}
		f.lo, f.hi = 0, 0
	}
	return clashes != 0
}

func common(a, b []uint64, lo, hi int64) (both uint64) {
	if a == nil || b == nil || lo >= hi {
		return 0
	}
	b = b[lo:hi]
	for i, word := range a[lo:hi] {
		both |= word & b[i]
	}
	return both
}
