package accrt

import (
	"cmp"
	"math"
	"slices"

	"swsim/cpe"
	"swsim/internal/acc/abi"
	"swsim/internal/memory"
)

// An inspector finds the objects on which a region cannot race. It first takes each
// area as its whole array, which is cheap and mostly enough, and then by its footprints.
type inspector struct {
	*abi.Reach
	core    *cpe.Core
	args    []uint64
	areas   []area
	results []result // by Value
	extents []extent
	held    []extent // the bytes that pointers and Values were read from
	solver  solver

	unknownReads, unknownWrites bool
	refines                     bool // the last launch needed the footprints

	// What it has found.
	isFresh     bool // no launch has used it yet
	isSound     bool // the extents hold all that the region writes
	untracked   []*memory.Object
	independent bool // all objects are untracked
	unaliased   bool // no array with a piece has a second name that matters
}

// firstArgument is the one of Inspect that a Reach numbers 0.
const firstArgument = 2

type area struct {
	*abi.Area
	rows          []row
	located, lost bool
	footprints    []*footprint // those that are not empty, once refined
	apart         bool         // no two iterations race within one row
}

// An extent is the bytes of an object that one row covers.
type extent struct {
	row
	span
	area *area // nil for held bytes
}

func (x *extent) isWritten() bool { return x.area != nil && x.area.Written }

// inspectRegion returns whether the region's transfers can be left out.
func inspectRegion(c *cpe.Core) {
	r := recordOf(c, stateOf(c.Group).regions)
	s := &r.inspector
	s.Reach, s.core = &r.Reach, c
	s.isFresh = true
	stateOf(c.Group).inspected = s
	if !s.stillHolds() {
		s.choose()
	}
	const reserve = 1024 // for the kernel's own frame
	if pad := &c.Group.Cores[0].Pad; s.unaliased && c.Int(1) >= 0 && c.Int(1)+reserve <= pad.Available(pad.Size) {
		c.ReturnInt(1)
	}
}

// MayWrite reports whether the region that was inspected last may write some bytes of an object.
func MayWrite(g *cpe.Group, o *memory.Object, offset, size int64) bool {
	s := stateOf(g).inspected
	if s == nil || !s.isSound {
		return true
	}
	return slices.ContainsFunc(s.extents, func(x extent) bool {
		return x.object == o && x.isWritten() && x.within(span{offset, offset + size - 1}).count() > 0
	})
}

// untrack turns off race tracking for the objects that need none.
// work is the cycles that the region took last time, or 0.
func (s *inspector) untrack(m *cpe.Group, work int64) {
	const cyclesPerObject = 100 // beside which a visit takes no time
	if s.isSound && s.unknownReads && (work == 0 || work > cyclesPerObject*m.Memory.LastingCount()) {
		// Wherever the unknown pointers lead, reads alone cannot race.
		isWritten := s.writtenObjects()
		for o := range m.Memory.LastingObjects {
			if !isWritten[o] {
				m.Untrack(o)
			}
		}
	}
	for _, o := range s.untracked {
		m.Untrack(o)
	}
	for i := range s.extents {
		if x := &s.extents[i]; x.isWritten() {
			m.Preserve(x.object, x.lo, x.count())
		}
	}
}

// stillHolds reports whether the last launch was proved from the same arguments and objects alone.
func (s *inspector) stillHolds() bool {
	same := s.independent && !s.core.Process.HasWrongGuess && len(s.held) == 0 && len(s.args) == s.core.NumArgs()
	s.args = slices.Grow(s.args[:0], s.core.NumArgs())[:s.core.NumArgs()]
	for i, old := range s.args {
		s.args[i] = s.core.Bits(i)
		same = same && s.args[i] == old
	}
	for i := 0; same && i < len(s.extents); i++ {
		x := &s.extents[i]
		same = s.core.ObjectOf(x.pointer) == x.object && isPlain(x.object)
	}
	return same
}

func isPlain(o *memory.Object) bool { return !o.Watched && !o.Freed }

// choose runs the inspector as finely as it needs, starting with what served last time.
func (s *inspector) choose() {
	if !s.refines {
		s.run(false)
		if s.independent || s.unknownWrites {
			return
		}
	}
	s.refines = s.run(true)
	if !s.refines {
		s.run(false) // it relies on fewer values
	}
}

func (s *inspector) hasArguments(from, count int) bool {
	return from >= 0 && from <= s.core.NumArgs()-firstArgument-count
}

// lose notes that an area may be any memory.
func (s *inspector) lose(a *area) {
	a.lost, s.unknownReads, s.unknownWrites = true, true, s.unknownWrites || a.Written
}

// run reports whether it knows of all the region's stores. Otherwise it finds nothing.
func (s *inspector) run(refined bool) bool {
	s.unknownReads, s.unknownWrites = s.UnknownReads, s.UnknownWrites
	s.results = append(s.results[:0], make([]result, len(s.Values))...)
	s.extents, s.held = s.extents[:0], s.held[:0]
	s.areas = slices.Grow(s.areas[:0], len(s.Areas))[:len(s.Areas)]
	for i := range s.Areas {
		s.areas[i] = area{Area: &s.Areas[i], apart: s.Areas[i].Verdict == abi.Apart, rows: s.areas[i].rows[:0]}
	}
	for i := range s.areas {
		if a := &s.areas[i]; len(a.Footprints) > 0 {
			s.addExtents(a, s.rowsOf(i), refined)
		}
	}
	s.extents = append(s.extents, s.held...)
	s.untracked, s.independent, s.unaliased = s.untracked[:0], !s.unknownReads, true
	contested := s.passUnwritten()
	slices.SortFunc(contested, func(x, y extent) int {
		return cmp.Or(cmp.Compare(x.object.Start, y.object.Start), cmp.Compare(x.lo, y.lo))
	})
	sound := !s.unknownWrites
	for rest := contested; len(rest) > 0 && sound; {
		n := 1
		for n < len(rest) && rest[n].object == rest[0].object {
			n++
		}
		sound, rest = s.judge(rest[:n], refined), rest[n:]
	}
	s.isSound = sound
	if !sound {
		s.untracked, s.independent, s.unaliased = s.untracked[:0], false, false
	}
	return sound
}

func (s *inspector) writtenObjects() map[*memory.Object]bool {
	isWritten := map[*memory.Object]bool{}
	for i := range s.extents {
		if x := &s.extents[i]; x.isWritten() {
			isWritten[x.object] = true
		}
	}
	return isWritten
}

// passUnwritten finds the objects untracked that the region only reads, which may be very many.
// It moves the extents of the others to the front, and returns those.
func (s *inspector) passUnwritten() []extent {
	isWritten := s.writtenObjects()
	count := 0
	var latest *memory.Object
	for i, x := range s.extents {
		switch {
		case isWritten[x.object]:
			s.extents[i] = s.extents[count]
			s.extents[count] = x
			count++
		case x.object != latest:
			latest = x.object
			s.untracked = append(s.untracked, x.object)
			s.independent = s.independent && isPlain(x.object)
		}
	}
	return s.extents[:count]
}

func (s *inspector) addExtents(a *area, rows []row, refined bool) {
	everything := span{math.MinInt64 / 2, math.MaxInt64 / 2}
	bytes := everything
	if !a.Stored && len(rows) > 0 {
		if offset, size := s.core.Int(firstArgument+a.From+1), s.core.Int(firstArgument+a.From+2); size >= 0 {
			bytes = span{offset, offset + size - 1}
		}
	}
	if refined {
		hull := span{everything.hi, everything.lo}
		for i := range a.Footprints {
			if f := s.footprint(&a.Footprints[i]); !f.isEmpty() {
				own := f.hull()
				if f.anywhere || a.Copied {
					own = everything
				}
				a.footprints, hull = append(a.footprints, f), span{min(hull.lo, own.lo), max(hull.hi, own.hi)}
			}
		}
		bytes = bytes.within(hull)
		a.apart = a.apart || a.Written && a.Verdict == abi.Open && !s.mayRace(a, a, 0)
	}
	for _, r := range rows {
		offset := r.object.Offset(r.pointer)
		if r.pointer.Guess() != 0 && s.leavesObject(a, r) {
			s.lose(a)
		}
		s.extents = append(s.extents, extent{r, span{offset + bytes.lo, offset + bytes.hi}.within(span{0, r.object.Size - 1}), a})
	}
}

// leavesObject reports whether a footprint is known to lead out of the object of a row.
func (s *inspector) leavesObject(a *area, r row) bool {
	offset := r.object.Offset(r.pointer)
	for i := range a.Footprints {
		f := s.footprint(&a.Footprints[i])
		if f.anywhere || f.isEmpty() {
			continue
		}
		if hull := f.hull(); offset+hull.hi < 0 || offset+hull.lo >= r.object.Size {
			return true
		}
	}
	return false
}

// mayRace compares the footprints of two rows, of which b's starts shift bytes past a's.
func (s *inspector) mayRace(a, b *area, shift int64) bool {
	for i, f := range a.footprints {
		others := b.footprints
		if a == b {
			others = others[i:]
		}
		for _, g := range others {
			if a != b { // their slots are not in one table
				f, g = f.withoutSlot(), g.withoutSlot()
			}
			if s.solver.race(f, g, shift) {
				return true
			}
		}
	}
	return false
}

// maxAliases limits the overlapping rows that are compared in pairs.
const maxAliases = 16

// judge decides whether one object is untracked, from its extents in order. It returns
// false if the region may change bytes that the inspector has relied on.
func (s *inspector) judge(extents []extent, refined bool) (sound bool) {
	o, untracked := extents[0].object, true
	written, held := int64(-1), int64(-1)    // the last such byte so far
	open := make([]*extent, 0, maxAliases+1) // the rows that reach the current one
	for i := range extents {
		x := &extents[i]
		switch {
		case x.count() == 0:
			continue
		case x.area == nil && x.lo <= written, x.isWritten() && x.lo <= held:
			return false
		case x.area == nil:
			held = max(held, x.hi)
			continue
		case x.isWritten():
			untracked = untracked && x.area.apart && !s.unknownReads
			s.unaliased = s.unaliased && !(x.area.Copied && s.unknownReads)
			written = max(written, x.hi)
		}
		open = slices.DeleteFunc(open, func(y *extent) bool { return y.hi < x.lo })
		for _, y := range open {
			if x.isWritten() || y.isWritten() {
				copied := x.area.Copied || y.area.Copied
				s.unaliased = s.unaliased && !copied
				untracked = untracked && refined && !copied && x.area != y.area && len(x.area.rows)+len(y.area.rows) == 2 &&
					!s.mayRace(x.area, y.area, y.pointer.Addr()-x.pointer.Addr())
			}
		}
		open = append(open, x)
		if len(open) > maxAliases {
			open = nil
			if slices.ContainsFunc(extents, func(x extent) bool { return x.isWritten() }) {
				return false
			}
			break
		}
	}
	if untracked {
		s.untracked = append(s.untracked, o)
	}
	s.independent = s.independent && untracked && isPlain(o)
	return true
}
