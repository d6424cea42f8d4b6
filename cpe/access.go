package cpe

import (
	"bytes"
	"encoding/binary"

	"swsim/internal/compile/exe"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
	"swsim/ldm"
)

// An Access is one read or write that is being checked.
type Access struct {
	Site   *exe.Site
	Ptr    memory.Pointer
	Size   int64
	Write  bool
	Object *memory.Object // set by Validate
	Subs   []int64        // the subscripts of Site.Ref, where known

	Conflict race.Conflict // the other access, in a finding about a race

	// Stored, if set, is what a store will write, from which Same follows.
	Stored []byte

	// Awaited is a count below which the program does nothing but repeat this load, or 0.
	Awaited int64
	count   int64 // that a poll compares with: see exe.Site.Until

	Same     bool // the store leaves memory as it was
	Atomic   bool
	Transfer bool // made by DMA or RMA: flags and the core's own transfers are the caller's business
	IsRange  bool // it spans the accesses of a loop: see Watcher
}

// Reset makes a a plain access, and returns it. Assigning a literal would take a
// copy on the stack, which has to wait for all the stores of a recent transfer.
func (a *Access) Reset(site *exe.Site, p memory.Pointer, size int64, write bool, o *memory.Object) *Access {
	a.Site = site
	a.Ptr = p
	a.Size = size
	a.Write = write
	a.Object = o
	a.Subs = a.Subs[:0]
	a.Stored = nil
	a.Conflict.Site = 0
	a.Awaited = 0
	a.Same = false
	a.Atomic = false
	a.Transfer = false
	a.IsRange = false
	return a
}

// Offset returns where the access starts in its object.
func (a *Access) Offset() int64 { return a.Object.Offset(a.Ptr) }

// Validate finds the object of an access by c, and reports whether the access
// lies inside it. If not, it reports why, and traps where the hardware would.
func (c *Core) Validate(a *Access) bool {
	a.Object = c.ObjectOf(a.Ptr)
	if c.isValid(a) {
		return true
	}
	c.reportInvalid(a)
	return false
}

func (c *Core) isValid(a *Access) bool {
	o := a.Object
	return o != nil && !o.Freed && o.Contains(a.Ptr, a.Size) && !(c.IsMPE() && a.Ptr.IsLocal())
}

// Record applies every check that follows Validate: flags, watchers, transfers
// in flight and races. A store clears StoreClears.
func (c *Core) Record(a *Access) {
	if a.Ptr.IsLocal() {
		c.recordLocal(a)
		return
	}
	for _, w := range c.Process.Watchers(a.Object) {
		c.Serialize()
		w.Accessed(c, a)
	}
	if c.isUntracked(a.Object) {
		return
	}
	if c.InFlight > 0 && !a.Transfer {
		c.askInFlight(a)
	}
	if c.Job.Config.CacheSize != 0 {
		c.followCache(a.Object, race.Bytes(a.Offset(), a.Size), a.Site, a.Write, !a.Transfer && !a.Atomic)
	}
	if a.Site.Polls {
		c.Observe(a)
		return
	}
	c.track(a, a.Object, c, a.Offset())
	if ref := a.Site.Ref; a.Write && ref != nil && ref.Volatile {
		c.signal(a.Site) // it may be a flag that another core polls
	}
}

func (c *Core) recordLocal(a *Access) {
	flags, traps := c.Pad.FlagsIn(a.Ptr, a.Size), ldm.LoadTraps
	if a.Write {
		traps = ldm.StoreTraps
	}
	if claimed := flags & traps & ldm.LibraryClaims; claimed != 0 && !a.Transfer {
		for _, flagged := range c.Job.flagged {
			flagged(c, a, claimed)
		}
	}
	if a.Ptr.IsLDM() && (c.Group.TrackLDM || flags&ldm.Tracked != 0) && flags&ldm.Reply == 0 {
		if a.Site.Polls {
			c.Serialize()
			c.poll(a, c, &c.checks.ldmShadow, a.Ptr.Addr())
		} else {
			c.track(a, nil, c, a.Ptr.Addr())
		}
	}
	if a.Write && flags&ldm.StoreClears != 0 {
		c.Pad.ChangeFlags(a.Ptr, a.Size, ldm.StoreClears, 0)
	}
}

// RecordRemote checks for races an access by c to the LDM of another CPE, and
// makes that CPE's own later accesses to those bytes Tracked. The range must be
// inside LDM; a.Object is used only to name it.
func (c *Core) RecordRemote(owner *Core, a *Access) {
	owner.Pad.ChangeFlags(a.Ptr, a.Size, 0, ldm.Tracked)
	c.track(a, nil, owner, a.Ptr.Addr())
}

// Observe orders the last store to a validated address in main memory before
// what c does next, as when a flag is polled. It takes the place of Record.
func (c *Core) Observe(a *Access) {
	if point := c.Group.syncPoints[a.Ptr.Addr()]; point != nil {
		c.Thread.Acquire(point.released)
	}
	c.poll(a, c, c.shadowOf(a.Object), a.Offset())
}

func (c *Core) askInFlight(a *Access) (inTheWay bool) {
	for i := range c.Job.Libraries {
		lib := &c.Job.Libraries[i]
		inTheWay = lib.InFlight != nil && lib.InFlight(c, a) || inTheWay
	}
	return inTheWay
}

// shadowOf returns the shadow of an object in main memory, or for nil of the core's LDM.
func (c *Core) shadowOf(o *memory.Object) *race.Shadow {
	if o == nil {
		return &c.checks.ldmShadow
	}
	if o.Shadow == nil {
		o.Shadow = &race.Shadow{Size: o.Size}
	}
	return o.Shadow
}

// detect records a span of an object in main memory, or for nil of owner's LDM, as
// Detector.Access does. A speculating core finds no conflict here.
func (c *Core) detect(o *memory.Object, owner *Core, span race.Span, site *exe.Site, write, stop bool) (race.Conflict, bool) {
	switch {
	case o == nil:
		c.Serialize()
	case c.parallel.schedule == Speculative:
		c.note(o, span, site, write)
		return race.Conflict{}, false
	default:
		c.Exclusive()
	}
	if c.IsMPE() {
		c.Group.mpeTracked = true
	}
	if len(c.Group.flags.hasUnfenced) > 0 && o != nil && !write {
		c.checkFenced(o, span.Offset, site)
	}
	if site.Ref != nil && site.Ref.Atomic && c.checks.iteration >= 0 {
		c.Job.atomicSites[site.ID] = true
		return c.Group.Race.Atomic(c.Thread, owner.shadowOf(o), span, site.ID, write, c.Job.atomicSites)
	}
	return c.Group.Race.Access(c.Thread, owner.shadowOf(o), span, site.ID, write, stop)
}

func (c *Core) track(a *Access, o *memory.Object, owner *Core, offset int64) {
	a.Atomic = a.Atomic || a.Site.Ref != nil && a.Site.Ref.Atomic
	if a.Atomic {
		c.Serialize()
		c.Job.atomicSites[a.Site.ID] = true
	}
	conflict, found := c.detect(o, owner, race.Bytes(offset, a.Size), a.Site, a.Write, false)
	if a.isFlagStore() {
		c.NoteFlagStore(owner, a.Ptr, a.Size)
	}
	if found && !(a.Atomic && c.Job.atomicSites[conflict.Site]) && !c.isUnlock(a) {
		a.Conflict, a.Same = conflict, a.Same || a.Stored != nil && bytes.Equal(a.Stored, c.Raw(a.Ptr, a.Size))
		c.reportRace(a, conflict, max(0, conflict.Offset-offset))
	}
}

// checkAccess serves SiteAccess.
func (c *Core) checkAccess(site *exe.Site) {
	a := c.checks.access.Reset(site, memory.Pointer(c.arg(0)), c.arg(2), site.Write, nil)
	base, bad := a.Ptr, -1
	for i := range site.Ref.Index {
		sub := c.arg(3 + 4*i)
		lower := c.arg(4 + 4*i)
		extent := c.arg(5 + 4*i)
		stride := c.arg(6 + 4*i)
		a.Subs = append(a.Subs, sub)
		a.Ptr = a.Ptr.Add((sub - lower) * stride)
		if known := site.Ref.Index[i].Extent != nil; known && uint64(sub-lower) >= uint64(extent) && bad < 0 {
			bad = i
		}
	}
	// A wild subscript must not spill into the identity.
	if distance := int64(a.Ptr - base); distance>>36 != 0 && distance>>36 != -1 {
		a.Ptr = memory.NewPointer(base.ID(), a.Ptr.Addr())
	}
	a.Object = c.ObjectOf(a.Ptr)
	if bad >= 0 && site.Ref.IsOnlySubscripts() {
		c.reportSubscript(a, bad)
		c.Serialize() // no proof covers what is done with the address
		c.sinkAccess()
		return
	}
	if c.Job.Config.Chip.Pro && c.isRemote(a) {
		a.Ptr = c.resolveRemote(a.Ptr)
		a.Object = c.ObjectOf(a.Ptr)
	}
	passesLimit := site.Ref.Confined && bad == len(site.Ref.Index)-1
	if passesLimit {
		bad = -1
	}
	if bad >= 0 {
		c.reportSubscript(a, bad)
		// The hardware knows no declared bounds: w(4) of a dummy w(3) is the caller's next element.
		// The layout of a clause's piece in LDM is swsim's own, so an overrun there means nothing.
		inPiece := site.Ref.Clause.IsValid() || site.Touch
		if !c.isValid(a) || inPiece {
			c.sinkAccess()
			return
		}
		c.Serialize() // no proof covers it, nor what Preserve has been told
	} else if !c.isValid(a) {
		c.reportInvalid(a)
		c.sinkAccess()
		return
	} else if c.leavesPointee(a, base) || passesLimit && !c.checkLimit(a) {
		c.sinkAccess()
		return
	}
	if a.Ptr.Addr()&(site.Align-1) != 0 {
		c.reportUnaligned(a)
	}
	if a.Ptr.IsLocal() {
		c.Pad.FindOverwritten(a.Ptr, a.Size)
	}
	if site.Polls && site.Size != 0 {
		a.count = c.arg(1)
	}
	if site.Until == ir.Eq || site.Until == ir.Ge || site.Until == ir.GeU {
		a.Awaited = a.count
	}
	if a.Write && site.Size != 0 && !site.Touch {
		var old [8]byte
		copy(old[:], c.Raw(a.Ptr, a.Size))
		a.Same = (binary.LittleEndian.Uint64(old[:])^uint64(c.arg(1)))<<(64-8*a.Size) == 0
	}
	if !site.Touch || !a.Ptr.IsLocal() {
		c.Record(a)
	}
	if site.Integer && !a.Write && a.Ptr.IsLocal() && !site.Touch {
		// A word that is partly set may be a copy of two smaller things.
		if shadow := c.Pad.Shadow(a.Ptr, a.Size); ldm.Flags(shadow[0]&shadow[a.Size-1])&(ldm.Unset|ldm.Unfetched|ldm.Incoming) == ldm.Unset {
			c.control.unset = c.OriginAt(a.Ptr, a.Size)
		}
	}
	if site.TestsValue && !a.Ptr.IsLocal() {
		c.control.unset = c.IntegerOrigin(a.Ptr, a.Size)
	}
	if a.Ptr.ID() == 0 && a.Ptr.Guess() == 0 && a.Object.Kind != memory.StackObject {
		c.cacheUntagged(a.Object)
	}
	if c.parallel.schedule == Speculative && a.Write && !a.Ptr.IsLocal() && site.Size != 0 {
		c.countStore(a.Object)
	}
	c.setArg(0, int64(c.Place(a.Ptr)))
}

// sinkAccess sends a bad access to zeros that belong to no object.
func (c *Core) sinkAccess() {
	c.checks.lastOverrun = c.Site
	clear(c.control.sink[:])
	c.setArg(0, int64(c.sink()))
}

// maxUntagged is the accesses through pointers without an identity after which a serial run is faster.
const maxUntagged = 4096

// cacheUntagged lets generated code check further accesses to an object through pointers
// without an identity. All cores share that cache, so in parallel each such access calls the host.
func (c *Core) cacheUntagged(o *memory.Object) {
	switch c.parallel.schedule {
	case Serial:
		c.Memory.Publish(0, o)
	case Speculative:
		c.parallel.untaggedAccesses++
		if c.parallel.untaggedAccesses > maxUntagged {
			c.abort()
		}
	}
}
