package machine

import "swsim/internal/race"

// MaxLoops is the depth of nest that one range can span.
const MaxLoops = 8

// A lattice is the bytes of one range: pieces of size bytes, repeated by each step.
type lattice struct {
	of     *Range
	start  Pointer
	size   int64
	steps  [MaxLoops]struct{ stride, count int64 }
	n      int
	span   int64
	object *Object
	flags  Flags
}

// read takes a range from the core's arguments, merging steps that leave no gap.
func (l *lattice) read(c *Core, r *Range, arg int) {
	l.of, l.start, l.size, l.n = r, Pointer(c.arg(arg)), r.Size, 0
	for i := range r.Loops {
		stride, count := c.arg(arg+1+2*i), c.arg(arg+2+2*i)
		if stride = max(stride, -stride); stride == 0 || count <= 1 {
			continue
		}
		j := l.n
		for ; j > 0 && l.steps[j-1].stride > stride; j-- {
			l.steps[j] = l.steps[j-1]
		}
		l.steps[j].stride, l.steps[j].count = min(stride, MemorySize/8), min(count, MemorySize/8)
		l.n++
	}
	for l.n > 0 && l.steps[0].stride <= l.size {
		l.size += l.steps[0].stride * (l.steps[0].count - 1)
		if l.n--; l.n > 0 {
			copy(l.steps[:], l.steps[1:][:l.n])
		}
	}
	l.span = l.size
	for _, step := range l.steps[:l.n] {
		l.span += step.stride * (step.count - 1)
	}
}

// pieces calls visit with the offset of each piece, until it returns false.
func (l *lattice) pieces(visit func(offset int64) bool) bool { return l.repeat(0, l.n, 0, visit) }

// repeat is pieces for the steps from innermost up to level.
func (l *lattice) repeat(innermost, level int, offset int64, visit func(offset int64) bool) bool {
	if level == innermost {
		return visit(offset)
	}
	step := l.steps[level-1]
	for i := range step.count {
		if !l.repeat(innermost, level-1, offset+i*step.stride, visit) {
			return false
		}
	}
	return true
}

// checkRanges serves SiteRanges. It reports nothing: if anything is amiss, the
// nest runs with a check on each access, which finds the culprit.
func (c *Core) checkRanges(site *Site) bool {
	if len(c.lattices) < len(site.Ranges) {
		c.lattices = make([]lattice, len(site.Ranges))
	}
	arg, passed, lattices := 1, uint64(c.arg(0)), c.lattices[:0]
	for i := range site.Ranges {
		if r := &site.Ranges[i]; passed>>i&1 == 0 {
			lattices = lattices[:len(lattices)+1]
			l := &lattices[len(lattices)-1]
			if l.read(c, r, arg); !c.admits(r, l) {
				return false
			}
			c.setArg(arg, int64(c.Place(l.start)))
		}
		arg += 1 + 2*site.Ranges[i].Loops
	}
	// From here on the accesses are recorded, which is harmless if the nest falls
	// back: it still makes every one of them.
	for i := range lattices {
		if l := &lattices[i]; !l.of.Bounds && !c.trackRange(l.of.Site, l) {
			return false
		}
	}
	for i := range lattices {
		switch l := &lattices[i]; {
		case l.of.Site.Write && l.flags&StoreClears != 0:
			l.pieces(func(offset int64) bool {
				c.ChangeFlags(l.start.Add(offset), l.size, StoreClears, 0)
				return true
			})
		case !l.of.Site.Write && !l.of.Site.Touch && !l.of.Bounds && l.n == 0 && !l.start.IsLocal() && len(l.object.watchers) == 0:
			c.noteReadable(l.start, l.size)
		}
	}
	return true
}

// admits reports whether a range is valid and concerns no flag, watcher or transfer.
func (c *Core) admits(r *Range, l *lattice) bool {
	a := c.access.Reset(r.Site, l.start, l.span, r.Site.Write, c.ObjectOf(l.start))
	a.Trial = true
	if l.object, l.flags = a.Object, 0; !c.isValid(a) {
		return false
	}
	if !l.start.IsLocal() {
		for _, w := range a.Object.watchers {
			c.Serialize()
			if l.concerns(c, w, a) {
				return false
			}
		}
		// A nest that spans iterations cannot be recorded as the work of one.
		return c.isQuiet(a.Object) || !r.Bounds && (c.InFlight == 0 || !c.askInFlight(a))
	}
	if r.Site.Touch {
		return true
	}
	traps := r.Traps(a.Write, r.Site.Integer)
	if !r.Bounds {
		traps &^= Tracked
	}
	if l.flags = c.FlagsIn(l.start, l.span); l.flags&traps == 0 {
		return true
	}
	return l.n > 0 && l.pieces(func(offset int64) bool { return c.FlagsIn(l.start.Add(offset), l.size)&traps == 0 })
}

// concerns reports whether a watcher wants to see any piece. a spans them all.
func (l *lattice) concerns(c *Core, w Watcher, a *Access) bool {
	if wanted := w.Accessed(c, a); !wanted || l.n == 0 {
		return wanted
	}
	piece := *a
	return !l.pieces(func(offset int64) bool {
		piece.Ptr, piece.Size = l.start.Add(offset), l.size
		return !w.Accessed(c, &piece)
	})
}

// Traps returns the flags of local memory with which the accesses must be made one by one.
func (r *Range) Traps(write, integer bool) Flags {
	switch {
	case write && r.Maybe:
		return StoreTraps | StoreClears
	case write:
		return StoreTraps
	case r.Defined:
		return LoadTraps &^ Unfetched
	case integer:
		return IntLoadTraps
	}
	return LoadTraps
}

// trackRange records a range for races, and returns false at the first conflict.
func (c *Core) trackRange(site *Site, l *lattice) bool {
	var object *Object
	var start int64
	switch {
	case !l.start.IsLocal() && !c.isQuiet(l.object):
		object, start = l.object, l.object.Offset(l.start)
	case l.start.IsLDM() && !site.Touch && (c.TrackLDM || l.flags&Tracked != 0):
		start = l.start.Addr()
	default:
		return true
	}
	span, levels := race.Bytes(0, l.size), 0
	if l.n > 0 {
		span.Stride, span.Count, levels = l.steps[0].stride, l.steps[0].count, 1
	}
	return l.repeat(levels, l.n, start, func(offset int64) bool {
		span.Offset = offset
		other, found := c.detect(object, c, span, site, site.Write, true)
		if !found {
			return true
		}
		if !c.isOldRace(site, other) {
			return false
		}
		c.detect(object, c, span, site, site.Write, false)
		return true
	})
}

// isOldRace reports whether a conflict has sent its nest to the slow version
// often enough for the findings to be made, with every CPE in them.
func (c *Core) isOldRace(site *Site, other race.Conflict) bool {
	key := repeat{site: site.ID, other: other.Site, rank: c.Rank, core: c.standsFor(c.ID, c.iteration)}
	if c.fallbacks[key] < 4 && c.Findings.HasErrors() {
		c.fallbacks[key]++
	}
	return c.fallbacks[key] == 4
}
