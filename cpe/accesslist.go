package cpe

import (
	"slices"

	"swsim/internal/compile/exe"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
)

// An accessList holds the accesses to main memory that a speculating CPE has made in
// this phase. A kernel mostly moves a few large blocks, so the list is short, and is
// the same as in an earlier phase.
type accessList struct {
	entries    []listed
	latest     [32]int32   // the last entry from a site, by the last bits of its number
	whole      [8]gathered // likewise by an object's identity
	hasRepeats bool        // an entry stands for manyReads accesses
	grown      int         // how often its limit has doubled
}

type listed struct {
	object *memory.Object
	span   race.Span
	site   uint32
	write  bool
	// repeats counts the later accesses that it stands for too, up to manyReads.
	repeats uint16
}

// A list is shortened when it has firstListLimit entries. If that fails, the limit
// doubles, up to maxListGrowth times. After that the speculation aborts.
const (
	firstListLimit = 8192
	maxListGrowth  = 3
)

func (l *accessList) limit() int { return firstListLimit << l.grown }

func (l *accessList) reset() {
	if l.grown > 0 {
		l.entries = nil
	}
	l.entries = l.entries[:0]
	l.grown = 0
	l.hasRepeats = false
}

// add notes an access, as part of the last from its site if it can.
func (l *accessList) add(o *memory.Object, span race.Span, site *exe.Site, write bool) {
	latest := &l.latest[site.ID%uint32(len(l.latest))]
	if int(*latest) < len(l.entries) {
		last := &l.entries[*latest]
		if last.site == site.ID && last.object == o && last.write == write && last.span.Extend(span) {
			last.repeats = min(last.repeats+1, manyReads)
			l.hasRepeats = l.hasRepeats || last.repeats == manyReads && !write && site.Kind == exe.SiteAccess
			return
		}
	}
	*latest = int32(len(l.entries))
	l.entries = append(l.entries, listed{object: o, span: span, site: site.ID, write: write})
}

// lists reports whether the core's accesses go to its list.
func (c *Core) lists() bool {
	return c.parallel.schedule == Speculative && !c.Group.speculation.byIteration
}

// shortenList makes room in a list that is full.
func (c *Core) shortenList() {
	c.findGathers(true)
	switch l := &c.parallel.list; {
	case len(l.entries) < l.limit()*3/4:
	case l.grown < maxListGrowth:
		l.grown++
	default:
		c.abort()
	}
}

// ListBlocks is Record for the count blocks of a transfer, which start at p and have
// a gap between them, if they can be listed as one. It reports whether they could.
func (c *Core) ListBlocks(site *exe.Site, o *memory.Object, p memory.Pointer, size, gap, count int64, write bool) bool {
	if !c.lists() || p.IsLocal() || o.Watched || gap < 0 {
		return false
	}
	if !write && c.Memory.Bytes[memory.GatherMarks+site.ID] != 0 {
		c.gather(o, site)
		return true
	}
	span := race.Bytes(o.Offset(p), size)
	if count > 1 {
		span.Stride = size + gap
		span.Count = count
	}
	c.note(o, span, site, write)
	return true
}

// manyPieces is the number whose footprints are worth several workers.
const manyPieces = 10_000

// listsMayRace reports whether two cores may have made accesses that race in this phase.
func (g *Group) listsMayRace() bool {
	s := &g.speculation
	cores := g.startedCores()
	if g.mpeTracked && slices.ContainsFunc(cores, (*Core).mayRaceWithMPE) {
		return true
	}
	for i := range s.cleanPhases {
		if s.cleanPhases[i].covers(cores) {
			return false
		}
	}
	s.validations++
	var pieces int64
	for _, c := range cores {
		for i := range c.parallel.list.entries {
			a := &c.parallel.list.entries[i]
			a.object.Listed.Add(s.validations, a.span, a.write)
			pieces += a.span.Count
		}
	}
	if pieces >= manyPieces {
		g.inParallel(cores, true, (*Core).traceList)
	} else {
		for _, c := range cores {
			c.traceList()
		}
	}
	overlap := g.footprintsOverlap()
	g.resetFootprints()
	if !overlap {
		s.cleanPhases[s.validations%maxCleanPhases].keep(g)
	}
	return overlap
}

// mayRaceWithMPE compares the core's list with what the MPE has done between the spawn and the join.
func (c *Core) mayRaceWithMPE() bool {
	return slices.ContainsFunc(c.parallel.list.entries, func(a listed) bool {
		return a.object.Shadow != nil && c.Group.Race.MayConflict(a.object.Shadow, a.write)
	})
}

// traceList adds the core's list to its worker's footprint, but for objects that no core writes.
func (c *Core) traceList() {
	for _, pass := range [...]race.Pass{race.Test, race.Mark} {
		for i := range c.parallel.list.entries {
			if a := &c.parallel.list.entries[i]; a.object.Listed.Written {
				c.parallel.worker.footprint.Add(uint32(a.object.Start), a.object.Listed.Shrink(a.span), useOf(a.write), pass)
			}
		}
	}
}

// A cleanPhase holds the lists of the CPEs in a phase without a race. The steps of
// a program mostly repeat a few phases to the byte.
type cleanPhase [CPEs][]listed

// The limits on the phases that are kept, and on the entries of each list.
const (
	maxCleanPhases  = 16
	maxCleanEntries = 256
)

// covers reports whether each core's list is the start of the one that p has for it.
func (p *cleanPhase) covers(cores []*Core) bool {
	for _, c := range cores {
		entries := c.parallel.list.entries
		if len(p[c.ID]) < len(entries) || !slices.Equal(p[c.ID][:len(entries)], entries) {
			return false
		}
	}
	return true
}

func (p *cleanPhase) keep(g *Group) {
	for id := range p {
		p[id] = p[id][:0]
		if entries := g.Cores[id].parallel.list.entries; len(entries) <= maxCleanEntries {
			p[id] = append(p[id], entries...)
		}
	}
}
