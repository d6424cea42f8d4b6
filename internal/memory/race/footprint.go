package race

import "math/bits"

// A Footprint is the memory that the iterations on one host core have read and
// written, at a bit for every 4 bytes. It tells that two iterations may race, but not
// which, and sees a race between neighbouring bytes too. In return it is small
// enough for the host's cache, and no other host core has to see it until the end.
type Footprint struct {
	pages     [1 << (32 - pageShift)]*page
	used      []uint32 // the pages that are not empty
	iteration int32
	steps     []step // of the current iteration, which cannot race with itself
	overlaps  uint64
}

const (
	// BitShift is log2 of the bytes that a bit stands for.
	BitShift  = 2
	wordShift = BitShift + 6
	pageShift = 20
	pageWords = 1 << (pageShift - wordShift)
)

// A Use is a read or a write.
type Use uint32

const (
	Read Use = iota
	Write
)

type page struct {
	has   [2]bool // by Use
	marks [2][pageWords]uint64
}

type step struct {
	word *uint64
	mask uint64
}

// A Point is one access.
type Point struct {
	Place     uint32
	Iteration int32
	Kind      uint32 // twice its size, plus its Use
}

// maxSteps bounds the memory of one iteration. One that takes more counts as a race.
const maxSteps = 1 << 20

// End ends the current iteration.
func (f *Footprint) End() {
	for _, s := range f.steps {
		*s.word |= s.mask
	}
	f.steps = f.steps[:0]
}

// Enter goes on with an iteration, or starts it.
func (f *Footprint) Enter(iteration int32) {
	if iteration != f.iteration {
		f.iteration = iteration
		f.End()
	}
}

// A Pass is what is done with the bytes of an access.
type Pass uint8

const (
	// Step adds them to the current iteration.
	Step Pass = iota
	// Test and Mark do the same with no memory, for a caller who can go through a
	// whole iteration twice: all of its accesses are tested, and then all are marked.
	Test
	Mark
)

// Add makes a pass over a span of the object at a place.
func (f *Footprint) Add(place uint32, span Span, use Use, pass Pass) {
	var p *page
	var overlaps uint64
	number := ^uint32(0)
	place += uint32(span.Offset)
	for range span.Count {
		first, last := place>>BitShift, (place+uint32(span.Size)-1)>>BitShift
		place += uint32(span.Stride)
		for word, mask := first>>6, ^uint64(0)<<(first&63); word <= last>>6; word, mask = word+1, ^uint64(0) {
			if word == last>>6 {
				mask &= ^uint64(0) >> (63 - last&63)
			}
			if word/pageWords != number {
				number = word / pageWords
				p = f.open(word/pageWords, use)
			}
			if pass == Mark {
				p.marks[use&1][word%pageWords] |= mask
				continue
			}
			overlaps |= p.inTheWay(word%pageWords, use) & mask
			if pass == Step {
				f.addStep(&p.marks[use&1][word%pageWords], mask)
			}
		}
	}
	f.overlaps |= overlaps
}

func (f *Footprint) addStep(word *uint64, mask uint64) {
	switch n := len(f.steps); {
	case n > 0 && f.steps[n-1].word == word:
		f.steps[n-1].mask |= mask
	case n < maxSteps:
		f.steps = append(f.steps, step{word, mask})
	default:
		f.overlaps = 1
	}
}

// AddPoints is Enter and Add for each point. Its loop is short, so that the host's
// cache misses on scattered words overlap.
func (f *Footprint) AddPoints(points []Point) {
	var overlaps uint64
	for i := range points {
		at := &points[i]
		size, use := at.Kind>>1, Use(at.Kind&1)
		p, word := f.pages[at.Place>>pageShift], at.Place>>wordShift%pageWords
		f.Enter(at.Iteration)
		if p == nil || !p.has[use] || (at.Place|size)&(size-1) != 0 || size > 8 || len(f.steps) >= maxSteps {
			f.Add(at.Place, Bytes(0, int64(size)), use, Step)
			continue
		}
		mask := uint64(size>>2|1) << (at.Place >> BitShift & 63)
		overlaps |= p.inTheWay(word, use) & mask
		if marks := &p.marks[use][word]; i+1 < len(points) && points[i+1].Iteration != at.Iteration {
			*marks |= mask
		} else {
			f.steps = append(f.steps, step{marks, mask})
		}
	}
	f.overlaps |= overlaps
}

func (p *page) inTheWay(word uint32, use Use) (marks uint64) {
	if p.has[Write] {
		marks = p.marks[Write][word]
	}
	if use == Write && p.has[Read] {
		marks |= p.marks[Read][word]
	}
	return marks
}

func (f *Footprint) open(number uint32, use Use) *page {
	if f.pages[number] == nil {
		f.pages[number] = new(page)
	}
	p := f.pages[number]
	if p.has == [2]bool{} {
		f.used = append(f.used, number)
	}
	p.has[use&1] = true
	return p
}

// Overlap reports whether any two iterations of some footprints may race.
func Overlap(prints []*Footprint) bool {
	for i, f := range prints {
		if f.overlaps != 0 {
			return true
		}
		for _, number := range f.used {
			for _, g := range prints[:i] {
				if g.pages[number] != nil && f.pages[number].meets(g.pages[number]) {
					return true
				}
			}
		}
	}
	return false
}

// Reset empties f.
func (f *Footprint) Reset() {
	for _, number := range f.used {
		p := f.pages[number]
		for use, has := range p.has {
			if has {
				clear(p.marks[use][:])
			}
		}
		clear(p.has[:])
	}
	f.used = f.used[:0]
	f.steps = f.steps[:0]
	f.overlaps = 0
}

func (p *page) meets(q *page) bool {
	var both uint64
	for _, uses := range [...][2]Use{{Write, Write}, {Write, Read}, {Read, Write}} {
		if p.has[uses[0]] && q.has[uses[1]] {
			theirs := &q.marks[uses[1]]
			for i, word := range &p.marks[uses[0]] {
				both |= word & theirs[i]
			}
		}
	}
	return both != 0
}

// A Summary sums up the accesses to one object that are about to be put in footprints.
type Summary struct {
	Written bool
	batch   uint64
	bits    int64 // of every offset, size and stride
}

// Add includes an access, and forgets those of earlier batches.
func (s *Summary) Add(batch uint64, span Span, write bool) {
	if s.batch != batch {
		*s = Summary{batch: batch}
	}
	s.bits |= span.Offset | span.Size | span.Stride
	s.Written = s.Written || write
}

// Shrink scales a span so that a bit of a footprint covers as much as it can. If
// every access is to whole rows of 256 bytes, one bit stands for a row.
func (s *Summary) Shrink(span Span) Span {
	shift := max(bits.TrailingZeros64(uint64(s.bits))-BitShift, 0)
	return Span{span.Offset >> shift, span.Size >> shift, span.Stride >> shift, span.Count}
}
