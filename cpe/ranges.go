package cpe

import (
	"swsim/internal/compile/exe"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
	"swsim/ldm"
)

// MaxLoops is the depth of nest that one range can span.
const MaxLoops = 8

// A stridedRange is the bytes of one range: pieces of size bytes, repeated by each step.
type stridedRange struct {
	of     *exe.Range
	start  memory.Pointer
	size   int64
	steps  [MaxLoops]struct{ stride, count int64 }
	n      int
	span   int64
	object *memory.Object
	flags  ldm.Flags
}

// read takes a range from the core's arguments, merging steps that leave no gap.
func (l *stridedRange) read(c *Core, r *exe.Range, arg int) {
	l.of, l.start, l.size, l.n = r, memory.Pointer(c.arg(arg)), r.Size, 0
	for i := range r.Loops {
		stride, count := c.arg(arg+1+2*i), c.arg(arg+2+2*i)
		stride = max(stride, -stride)
		if stride == 0 || count <= 1 {
			continue
		}
		j := l.n
		for ; j > 0 && l.steps[j-1].stride > stride; j-- {
			l.steps[j] = l.steps[j-1]
		}
		l.steps[j].stride = min(stride, memory.Size/8)
		l.steps[j].count = min(count, memory.Size/8)
		l.n++
	}
	for l.n > 0 && l.steps[0].stride <= l.size {
		l.size += l.steps[0].stride * (l.steps[0].count - 1)
		l.n--
		if l.n > 0 {
			copy(l.steps[:], l.steps[1:][:l.n])
		}
	}
	l.span = l.size
	for _, step := range l.steps[:l.n] {
		l.span += step.stride * (step.count - 1)
	}
}

// pieces calls visit with the offset of each piece, until it returns false.
func (l *stridedRange) pieces(visit func(offset int64) bool) bool { return l.repeat(0, l.n, 0, visit) }

// repeat is pieces for the steps from innermost up to level.
func (l *stridedRange) repeat(innermost, level int, offset int64, visit func(offset int64) bool) bool {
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
func (c *Core) checkRanges(site *exe.Site) bool {
	if len(c.checks.ranges) < len(site.Ranges) {
		c.checks.ranges = make([]stridedRange, len(site.Ranges))
	}
	arg, passed, ranges := 1, uint64(c.arg(0)), c.checks.ranges[:0]
	for i := range site.Ranges {
		if r := &site.Ranges[i]; passed>>i&1 == 0 {
			ranges = ranges[:len(ranges)+1]
			l := &ranges[len(ranges)-1]
			l.read(c, r, arg)
			if !c.admits(r, l) {
				return false
			}
			c.setArg(arg, int64(c.Place(l.start)))
		}
		arg += 1 + 2*site.Ranges[i].Loops
	}
	// From here on the accesses are recorded, which is harmless if the nest falls
	// back: it still makes every one of them.
	for i := range ranges {
		if l := &ranges[i]; !l.of.Bounds && !c.trackRange(l.of.Site, l) {
			return false
		}
	}
	for i := range ranges {
		switch l := &ranges[i]; {
		case l.of.Site.Write && l.flags&ldm.StoreClears != 0:
			l.pieces(func(offset int64) bool {
				c.Pad.ChangeFlags(l.start.Add(offset), l.size, ldm.StoreClears, 0)
				return true
			})
		case !l.of.Site.Write && !l.of.Site.Touch && !l.of.Bounds && l.n == 0 && !l.start.IsLocal() && !l.object.Watched:
			c.noteReadable(l.start, l.size)
		}
	}
	return true
}

// admits reports whether a range is valid and concerns no flag, watcher or transfer.
func (c *Core) admits(r *exe.Range, l *stridedRange) bool {
	a := c.checks.access.Reset(r.Site, l.start, l.span, r.Site.Write, c.ObjectOf(l.start))
	a.IsRange = true
	l.object = a.Object
	l.flags = 0
	if !c.isValid(a) || l.start.ID() == memory.RemoteObject {
		return false
	}
	if !l.start.IsLocal() {
		for _, w := range c.Process.Watchers(a.Object) {
			c.Serialize()
			if l.concerns(c, w, a) {
				return false
			}
		}
		// A nest that spans iterations cannot be recorded as the work of one.
		return c.isUntracked(a.Object) || !r.Bounds && (c.InFlight == 0 || !c.askInFlight(a))
	}
	if r.Site.Touch {
		return true
	}
	traps := r.Traps(a.Write, r.Site.Integer)
	if !r.Bounds {
		traps &^= ldm.Tracked
	}
	l.flags = c.Pad.FlagsIn(l.start, l.span)
	if l.flags&traps == 0 {
		return true
	}
	return l.n > 0 && l.pieces(func(offset int64) bool { return c.Pad.FlagsIn(l.start.Add(offset), l.size)&traps == 0 })
}

// concerns reports whether a watcher wants to see any piece. a spans them all.
func (l *stridedRange) concerns(c *Core, w Watcher, a *Access) bool {
	if wanted := w.Accessed(c, a); !wanted || l.n == 0 {
		return wanted
	}
	piece := *a
	return !l.pieces(func(offset int64) bool {
		piece.Ptr = l.start.Add(offset)
		piece.Size = l.size
		return !w.Accessed(c, &piece)
	})
}

// trackRange records a range for races, and returns false at the first conflict.
func (c *Core) trackRange(site *exe.Site, l *stridedRange) bool {
	var object *memory.Object
	var start int64
	switch {
	case !l.start.IsLocal() && !c.isUntracked(l.object):
		object, start = l.object, l.object.Offset(l.start)
	case l.start.IsLDM() && !site.Touch && (c.Group.TrackLDM || l.flags&ldm.Tracked != 0):
		start = l.start.Addr()
	default:
		return true
	}
	span, levels := race.Bytes(0, l.size), 0
	if l.n > 0 {
		span.Stride = l.steps[0].stride
		span.Count = l.steps[0].count
		levels = 1
	}
	return l.repeat(levels, l.n, start, func(offset int64) bool {
		span.Offset = offset
		if object != nil && c.Job.Config.CacheSize != 0 {
			c.followCache(object, span, site, site.Write, true)
		}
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
func (c *Core) isOldRace(site *exe.Site, other race.Conflict) bool {
	key := repeat{site: site.ID, other: other.Site, rank: c.Process.Rank, region: c.Group.Region.Line, core: c.Group.standsFor(c.ID, c.checks.iteration)}
	if c.Job.fallbacks[key] < 4 && c.Job.Findings.HasErrors() {
		c.Job.fallbacks[key]++
	}
	return c.Job.fallbacks[key] == 4
}
