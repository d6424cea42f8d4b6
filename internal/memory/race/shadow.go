package race

import (
	"iter"
	"math/bits"
)

// A cell records one access: its time, actor and site. With isSet it stands for
// several reads instead, and its time is the floor plus one plus an index into
// Detector.readers.
type cell uint64

const (
	// MaxSites is the number of sites that a cell can tell apart.
	MaxSites   = 1 << actorShift
	actorShift = 20
	actorBits  = 9
	isSet      = 1 << (actorShift + actorBits)
	timeShift  = actorShift + actorBits + 1
)

func (c cell) time() uint64  { return uint64(c >> timeShift) }
func (c cell) actor() uint16 { return uint16(c>>actorShift) & (MaxActors - 1) }

func (c cell) site() uint32 { return uint32(c & (MaxSites - 1)) }

func (t *Thread) cell(site uint32) cell {
	return cell(t.Now()<<timeShift | uint64(t.actor)<<actorShift | uint64(site))
}

// firstLive is the least cell of the current phase.
func (d *Detector) firstLive() cell { return cell(d.floor+1) << timeShift }

// Exhausted reports whether half of the time that a cell can hold is used up.
// The caller then starts afresh between phases, with new shadows.
func (d *Detector) Exhausted() bool { return d.floor >= 1<<(63-timeShift) }

// A readerSet is an immutable list of reads that are unordered with each other.
type readerSet struct {
	head, rest cell
	length     int
}

// A Conflict is an earlier access that a new one is not ordered with.
type Conflict struct {
	Offset    int64 // of the first byte that they share
	Site      uint32
	Actor     int
	Write     bool
	Iteration int64  // or -1
	Time      uint64 // what its actor's Now was
}

// A Shadow holds the accesses to one object. The zero Shadow needs only its Size.
type Shadow struct {
	Size int64
	// IsLocal marks that of an LDM.
	IsLocal bool

	grain         int64 // the bytes that a cell covers
	shift         uint  // log2 of the greatest power of two in grain
	writes, reads []cell

	// Most objects are only read in a phase, so reads are merely listed until
	// the first write. phase is the floor that deferred and eager belong to.
	phase    uint64
	eager    bool
	written  bool
	deferred []deferredRead
}

// A Span is Count pieces of Size bytes, each Stride bytes after the last. The
// pieces do not overlap.
type Span struct{ Offset, Size, Stride, Count int64 }

// Bytes returns the Span of one piece.
func Bytes(offset, size int64) Span { return Span{offset, size, 0, 1} }

// Extend adds a piece to s, if the result is a Span, and reports whether it is.
func (s *Span) Extend(piece Span) bool {
	switch gap := piece.Offset - s.Offset; {
	case piece.Count != 1:
		return false
	case s.Count == 1 && gap >= 0 && gap <= s.Size:
		s.Size = max(s.Size, gap+piece.Size)
	case piece.Size == s.Size && s.Count == 1 && gap > 0:
		s.Stride = gap
		s.Count = 2
	case piece.Size == s.Size && s.Count > 1 && gap == s.Stride*s.Count:
		s.Count++
	default:
		return false
	}
	return true
}

type deferredRead struct {
	Span
	reader cell
	inLoop bool
}

// A run is the cells from lo up to hi, by step.
type run struct{ lo, hi, step int64 }

// Access records that t reads or writes a span, and returns the first conflict.
// With stop set it records nothing from that conflict on, so that the same bytes
// can be tried again one access at a time.
func (d *Detector) Access(t *Thread, s *Shadow, span Span, site uint32, write, stop bool) (conflict Conflict, found bool) {
	d.enter(t, s)
	me := t.cell(site)
	if !s.eager && !write && s.postpone(deferredRead{span, me, t.inLoop}) {
		return Conflict{}, false
	}
	d.makeEager(s)
	for r := range s.runs(span) {
		if c, ok := d.accessRun(t, s, r, me, write, stop); ok && !found {
			conflict = c
			found = true
			if stop {
				break
			}
		}
	}
	return conflict, found
}

// enter precedes an access by t.
func (d *Detector) enter(t *Thread, s *Shadow) {
	if s.phase != d.Phase() {
		s.phase = d.Phase()
		s.eager = false
		s.written = false
		s.deferred = s.deferred[:0]
	}
	if len(d.readers) > d.readerLimit+minReaderLimit {
		d.collectReaders()
	}
	t.team.inLocal = s.IsLocal
}

// makeEager moves the reads that have only been listed to their cells.
func (d *Detector) makeEager(s *Shadow) {
	if s.eager {
		return
	}
	s.eager = true
	d.eager = append(d.eager, s)
	for _, read := range s.deferred {
		for r := range s.runs(read.Span) {
			d.addReader(nil, s, r, read.reader, read.inLoop)
		}
	}
}

func (d *Detector) accessRun(t *Thread, s *Shadow, r run, me cell, write, stop bool) (Conflict, bool) {
	at := r.hi
	other := cell(0)
	otherWrote := true
	if s.written {
		at, other = d.firstUnordered(t, s.writes, r)
	}
	if write && s.reads != nil {
		if i, reader := d.firstUnordered(t, s.reads, run{r.lo, at, r.step}); reader != 0 {
			at = i
			other = reader
			otherWrote = false
			d.noteRacyRead(reader.site())
		}
	}
	if stop {
		r.hi = at
	}
	if write {
		if s.writes == nil {
			s.writes = s.newCells()
		}
		s.written = true
		for i, cells := r.lo, s.writes[:r.hi]; i < int64(len(cells)); i += r.step {
			cells[i] = me
		}
	} else {
		d.addReader(t, s, r, me, t.inLoop)
	}
	if other == 0 {
		return Conflict{}, false
	}
	return d.describe(other, at*s.grain, otherWrote), true
}

func (d *Detector) noteRacyRead(site uint32) {
	if d.racyReads == nil {
		d.racyReads = map[uint32]bool{}
	}
	d.racyReads[site] = true
}

func (d *Detector) describe(other cell, offset int64, wrote bool) Conflict {
	conflict := Conflict{offset, other.site(), int(other.actor()), wrote, -1, other.time()}
	if u := &d.Threads[other.actor()]; other.time() > u.loopBase && other.time() <= u.loopEnd {
		conflict.Iteration = int64(other.time() - u.loopBase - 1)
	}
	return conflict
}

// Quick is Access for the commonest case: one cell, whose size is a power of two, and
// which no other tick has written in this phase. In any other it returns false, and does nothing. Being
// short, it lets the host's cache misses on scattered cells overlap.
func (d *Detector) Quick(t *Thread, s *Shadow, offset, size int64, site uint32, write bool) bool {
	if s.phase != d.Phase() || !s.written && (write || !s.eager) || size != s.grain || offset&(size-1) != 0 {
		return false
	}
	i := offset >> (s.shift & 63)
	me := t.cell(site)
	live := d.firstLive()
	t.team.inLocal = s.IsLocal
	if s.written && s.writes[i] >= live && s.writes[i]^me >= MaxSites {
		return false
	}
	if s.reads != nil {
		if reader := s.reads[i]; reader >= live && reader^me >= MaxSites {
			return !write && t.inLoop && reader&isSet == 0 && d.unordered(t, reader) && d.isOver(reader) // see withReader
		}
	}
	switch {
	case write:
		s.writes[i] = me
	case s.reads != nil && d.racyReads == nil: // see withReader
		s.reads[i] = me
	default:
		return false
	}
	return true
}

// MayConflict reports whether this phase has an access to the object that could conflict with a read or a write.
func (d *Detector) MayConflict(s *Shadow, write bool) bool {
	return s.phase == d.Phase() && (write || s.written)
}

// LastWrite returns the last write to a byte in this phase.
func (d *Detector) LastWrite(s *Shadow, offset int64) (write Conflict, found bool) {
	if s.writes == nil || s.writes[s.cellAt(offset)] < d.firstLive() {
		return Conflict{}, false
	}
	return d.describe(s.writes[s.cellAt(offset)], offset, true), true
}

// Observe orders an actor's write to a polled location before what t does next.
func (d *Detector) Observe(t *Thread, actor int, time uint64) {
	t.Acquire(d.Threads[actor].knownAt(time))
}

// postpone lists a read, unless the list would outgrow the cells that it saves.
func (s *Shadow) postpone(r deferredRead) bool {
	if n := len(s.deferred); n > 0 {
		last := &s.deferred[n-1]
		if last.reader == r.reader && last.Extend(r.Span) {
			return true
		}
		if int64(n) > 4096+s.Size/128 {
			return false
		}
	}
	s.deferred = append(s.deferred, r)
	return true
}

func (s *Shadow) newCells() []cell { return make([]cell, s.cellAt(s.Size)+1) }

func (s *Shadow) cellAt(offset int64) int64 {
	if s.grain == 1<<(s.shift&63) {
		return offset >> (s.shift & 63)
	}
	return offset / s.grain
}

// runs yields the cells of a span.
func (s *Shadow) runs(span Span) iter.Seq[run] {
	return func(yield func(run) bool) {
		if s.grain != 1<<(s.shift&63) || (span.Offset|span.Size|span.Stride)&(s.grain-1) != 0 {
			s.resolve(span)
		}
		lo := s.cellAt(span.Offset)
		size := s.cellAt(span.Size)
		step := s.cellAt(span.Stride)
		if size == 1 {
			yield(run{lo, lo + (span.Count-1)*step + 1, max(step, 1)})
			return
		}
		for i := range span.Count {
			if !yield(run{lo + i*step, lo + i*step + size, 1}) {
				return
			}
		}
	}
}

// resolve makes the cells fine enough to be exact for a span.
func (s *Shadow) resolve(span Span) {
	coarse := s.grain
	for _, n := range [...]int64{span.Size, span.Offset, span.Stride} {
		for n != 0 {
			s.grain, n = n, s.grain%n
		}
	}
	if s.grain != coarse {
		s.shift = uint(bits.TrailingZeros64(uint64(s.grain)))
		s.writes, s.reads = s.refine(s.writes, coarse/s.grain), s.refine(s.reads, coarse/s.grain)
	}
}

func (s *Shadow) refine(coarse []cell, ratio int64) []cell {
	if coarse == nil {
		return nil
	}
	fine := s.newCells()
	for i, c := range coarse {
		if first := int64(i) * ratio; c != 0 {
			for j := first; j < min(first+ratio, int64(len(fine))); j++ {
				fine[j] = c
			}
		}
	}
	return fine
}

// firstUnordered finds the first access in a run that is not ordered before t.
func (d *Detector) firstUnordered(t *Thread, cells []cell, r run) (int64, cell) {
	live, ordered := d.firstLive(), cell(0)
	for i, cells := r.lo, cells[:r.hi]; i < int64(len(cells)); i += r.step {
		c := cells[i]
		if c < live || c == ordered {
			continue
		}
		for rest := c; rest != 0; {
			var one cell
			one, rest = d.split(rest)
			if d.unordered(t, one) {
				return i, one
			}
		}
		ordered = c
	}
	return r.hi, 0
}

func (d *Detector) set(c cell) *readerSet { return &d.readers[c.time()-d.floor-1] }

func (d *Detector) split(c cell) (head, rest cell) {
	if c&isSet == 0 {
		return c, 0
	}
	return d.set(c).head, d.set(c).rest
}

// addReader records a read. t is nil for a deferred one, whose clock is gone.
func (d *Detector) addReader(t *Thread, s *Shadow, r run, me cell, inLoop bool) {
	if s.reads == nil {
		s.reads = s.newCells()
	}
	live := d.firstLive()
	before := me
	after := me
	for i, cells := r.lo, s.reads[:r.hi]; i < int64(len(cells)); i += r.step {
		c := cells[i]
		if c < live {
			cells[i] = me
			continue
		}
		if c != before {
			before = c
			after = d.withReader(t, c, me, inLoop)
		}
		cells[i] = after
	}
}

func (d *Detector) withReader(t *Thread, old, me cell, inLoop bool) cell {
	head, rest := d.split(old)
	superseded := head.actor() == me.actor() && (!inLoop || head.time() <= d.Threads[head.actor()].loopBase)
	if t != nil {
		superseded = !d.unordered(t, head)
	}
	switch {
	case head^me < MaxSites && d.racyReads[me.site()]:
		// Two reads of one tick race with the same writes, so keep the one that may be news.
		return old
	case superseded:
		for t != nil && t.team.size != 0 && rest != 0 && !d.unordered(t, d.head(rest)) { // as after a barrier
			_, rest = d.split(rest)
		}
		return d.prepend(me, rest)
	case inLoop && d.isOver(head):
		// No write can come from the older read's iteration any more, so any that is
		// unordered with this read is unordered with that one too.
		return old
	case rest != 0 && d.standFor(head, d.head(rest), me):
		return old
	case old&isSet != 0 && d.set(old).length >= 2*len(d.Threads):
		return d.prepend(me, d.latestOfEach(old))
	}
	return d.prepend(me, old)
}

func (d *Detector) head(c cell) cell {
	head, _ := d.split(c)
	return head
}

// isOver reports whether the tick of an access has ended, and the work-group that it belongs to.
func (d *Detector) isOver(c cell) bool {
	t := &d.Threads[c.actor()]
	if t.team.size != 0 {
		return c.time() < t.team.first
	}
	return !t.inLoop || t.Now() != c.time()
}

func (d *Detector) prepend(head, rest cell) cell {
	if rest == 0 {
		return head
	}
	length := 2
	if rest&isSet != 0 {
		length = d.set(rest).length + 1
	}
	d.readers = append(d.readers, readerSet{head, rest, length})
	return cell(d.floor+uint64(len(d.readers)))<<timeShift | isSet
}

// latestOfEach keeps one read of each actor.
func (d *Detector) latestOfEach(set cell) (kept cell) {
	var seen [MaxActors]bool
	for set != 0 {
		var one cell
		one, set = d.split(set)
		if !seen[one.actor()] {
			seen[one.actor()] = true
			kept = d.prepend(one, kept)
		}
	}
	return kept
}
