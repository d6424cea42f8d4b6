package cpe

import (
	"slices"

	"swsim/internal/memory"
	"swsim/internal/memory/race"
)

// A syncPoint is a word of main memory that has been updated atomically in this spawn.
type syncPoint struct {
	released race.Stamp // by the latest update, which came after all the others
	// holders are the cores whose latest update found it 0, which is how a spin lock is taken.
	holders [(MaxCores + 63) / 64]uint64
	// reset is the latest plain store to it that released no lock, if its Site is not 0.
	reset race.Conflict
}

func (p *syncPoint) isHeldBy(core int) bool { return p.holders[core/64]>>(core%64)&1 != 0 }

func (p *syncPoint) setHolder(core int, holds bool) {
	p.holders[core/64] &^= 1 << (core % 64)
	if holds {
		p.holders[core/64] |= 1 << (core % 64)
	}
}

// Atomic checks an atomic update and returns its bytes. Atomic accesses do not
// race with each other, and each comes after every earlier one at that address, as
// locks need. counts says that it adds to the word whatever that holds, so that it
// cannot be waiting for a plain store.
func (c *Core) Atomic(p memory.Pointer, size int64, counts bool) []byte {
	a := c.checks.called.Reset(c.UserSite(), p, size, true, nil)
	a.Atomic = true
	if !c.Validate(a) {
		return c.discard(size)
	}
	if p.IsLocal() {
		c.Record(a)
		return c.Raw(p, size)
	}
	point := c.Group.syncPoints[p.Addr()]
	if point == nil {
		point = new(syncPoint)
		c.Group.syncPoints[p.Addr()] = point
	}
	if store, found := c.Group.Race.LastWrite(c.shadowOf(a.Object), a.Offset()); found && !c.Job.atomicSites[store.Site] {
		point.reset = store
		if point.isHeldBy(store.Actor) {
			point.reset.Site = 0
		}
	}
	// The order that the word itself gives cannot excuse the store that sets it.
	if reset := point.reset; counts && reset.Site != 0 && reset.Actor != c.Number && !c.Group.Race.Knows(c.Thread, reset.Actor, reset.Time) {
		a.Conflict = reset
		c.reportRace(a, reset, 0)
	}
	c.Thread.Acquire(point.released)
	c.poll(a, c, c.shadowOf(a.Object), a.Offset()) // a plain store may have released the lock
	c.Record(a)
	point.released = c.Thread.ReleaseAll()
	data := c.Raw(p, size)
	point.setHolder(c.Number, slices.Max(data) == 0)
	return data
}

// isUnlock reports whether an access is the plain store that releases a spin lock,
// which meets the attempts of others to take it.
func (c *Core) isUnlock(a *Access) bool {
	point := c.Group.syncPoints[a.Ptr.Addr()]
	return a.Write && !a.Atomic && point != nil && point.isHeldBy(c.Number)
}
