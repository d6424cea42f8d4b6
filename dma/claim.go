package dma

import (
	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/memory"
	"swsim/ldm"
)

// accessTo describes a part of a transfer to the machine. The result is valid
// until the next call.
func (g *engine) accessTo(c *cpe.Core, site *exe.Site, p memory.Pointer, size int64, write bool, o *memory.Object) *cpe.Access {
	a := g.lanes[c.ID].access.Reset(site, p, size, write, o)
	a.Transfer = true
	return a
}

// room returns how much of a buffer lies in its object, and reports the rest.
func (g *engine) room(c *cpe.Core, buffer memory.Pointer, size int64, write bool) int64 {
	if c.Room(buffer) >= size || c.Validate(g.accessTo(c, c.UserSite(), buffer, size, write, nil)) {
		return size
	}
	return c.Room(buffer)
}

// remoteRoom is room for a buffer of another CPE, which the issuer names by its
// own address. Only statics are sure to lie alike in both.
func (g *engine) remoteRoom(c, owner *cpe.Core, buffer memory.Pointer, size int64, write bool) int64 {
	if o := owner.ObjectAt(buffer.Addr()); o != nil && o.Kind != memory.StaticObject && o.Contains(buffer, size) {
		return size
	}
	return g.room(c, buffer, size, write)
}

// usableReply returns reply, or null if it lies outside its variable.
func (g *engine) usableReply(c *cpe.Core, reply memory.Pointer) memory.Pointer {
	if reply.IsNull() || g.room(c, reply, replySize, true) < replySize {
		return 0
	}
	return reply
}

func overlap(p memory.Pointer, pSize int64, q memory.Pointer, qSize int64) bool {
	return max(p.Addr(), q.Addr()) < min(p.Addr()+pSize, q.Addr()+qSize)
}

func (e *End) flag() ldm.Flags {
	if e.Incoming {
		return ldm.Incoming
	}
	return ldm.Outgoing
}

// forbids reports whether e is in the way of an access to its CPE's LDM.
func (e *End) forbids(p memory.Pointer, size int64, write bool) bool {
	return e.guarded && (write || e.Incoming) && overlap(e.Buffer, e.Size, p, size)
}

// claimBuffers checks the LDM buffers of a new transfer against other transfers
// and other CPEs, and with guard set protects them from the program.
func (g *engine) claimBuffers(c *cpe.Core, t *Transfer, guard bool) {
	if len(t.Ends) > 1 {
		c.Serialize()
		c.Group.TrackLDM = true
	}
	for i := range t.Ends {
		e := &t.Ends[i]
		owner := c.Group.Cores[e.CPE]
		var stale, set ldm.Flags
		if e.Incoming {
			stale = ldm.StoreClears
		}
		if guard {
			set = e.flag()
		}
		flags := owner.Pad.ChangeFlags(e.Buffer, e.Size, stale, set)
		if flags&ldm.Clean != 0 && e.Incoming {
			flagUnfilled(owner, e)
		}
		if flags&ldm.Watched != 0 {
			c.NoteTransfer(owner, e.Buffer, e.Size, e.Incoming)
		}
		if flags&(ldm.Incoming|ldm.Outgoing) != 0 {
			g.checkOverlap(c, e)
			owner.Pad.ChangeFlags(e.Buffer, e.Size, stale, set) // which that may have undone
		}
		e.guarded = guard
		if c.Group.TrackLDM && e.Size > 0 {
			g.recordBuffer(c, e)
		}
		if flags&ldm.Unset != 0 && !e.Incoming && !t.Remote {
			c.Process.LeakUnset()
		}
	}
}

func (g *engine) recordBuffer(c *cpe.Core, e *End) {
	a := g.accessTo(c, e.Transfer.Site, e.Buffer, e.Size, e.Incoming, c.ObjectOf(e.Buffer))
	if e.CPE == c.ID {
		c.Record(a)
	} else {
		c.RecordRemote(c.Group.Cores[e.CPE], a)
	}
}

// checkOverlap reports the transfers in flight that use the buffer of a new one.
func (g *engine) checkOverlap(c *cpe.Core, e *End) {
	for _, old := range g.lanes[e.CPE].queue {
		if !old.forbids(e.Buffer, e.Size, e.Incoming) {
			continue
		}
		if !old.Transfer.isKnownTo(c) {
			g.reportBuffer(c, old, g.accessTo(c, e.Transfer.Site, e.Buffer, e.Size, e.Incoming, c.ObjectOf(e.Buffer)))
			g.excuse(c, old.Transfer)
		}
		g.unguard(c.Group.Cores[e.CPE], old)
	}
}

// claimMemory checks the main-memory side of a new transfer.
func (g *engine) claimMemory(c *cpe.Core, t *Transfer) {
	if !t.inside || t.object.Freed {
		g.reportOutside(c, t)
	}
	if t.object == nil {
		return
	}
	besidePut := false
	for _, e := range g.lanes[c.ID].queue {
		old := e.Transfer
		if !old.counted || old.Issuer != c.ID {
			continue
		}
		besidePut = besidePut || old.Op == Put
		if old.object == t.object && (old.Op == Put || t.Op == Put) && !old.faulted {
			g.checkOrder(c, t, old)
		}
	}
	isSignal := t.isSignal(c)
	if isSignal {
		c.Serialize()
		if t.Op == Get {
			g.readSignal(c, t)
			return
		}
		c.NoteFlagStore(c, t.Memory, t.Size)
	}
	g.recordMemory(c, t)
	t.recorded = c.Thread.Now()
	// Whoever polls a signal is ordered after its record. That must leave out later
	// work, and the puts that are still in flight beside it.
	if isSignal {
		c.Thread.Signal()
		g.move(c.Group, t)
		if besidePut {
			t.recorded = 0
		}
	}
}

func (g *engine) recordMemory(c *cpe.Core, t *Transfer) {
	block, count := t.block(), int64(1)
	if block < t.Size {
		count = t.Size / block
	}
	if t.inside && count*block == t.Size && c.ListBlocks(t.Site, t.object, t.Memory, block, t.Stride, count, t.Op == Put) {
		return
	}
	var source []byte
	if e := &t.Ends[0]; t.Op == Put && t.piece == 0 && !t.Moved && e.Size == t.Size {
		source = c.Raw(e.Buffer, e.Size)
	}
	for r := range t.runs(t.Size) {
		a := g.accessTo(c, t.Site, t.object.Start.Add(r.inObject), r.size, t.Op == Put, t.object)
		if source != nil {
			a.Stored = source[r.inData:][:r.size]
		}
		c.Record(a)
	}
}

// reaches reports whether t uses any of size bytes of main memory.
func (t *Transfer) reaches(p memory.Pointer, size int64) bool {
	offset := p.Addr() - t.Memory.Addr()
	return t.touches(offset, offset+size)
}

// checkOrder reports a new transfer that uses the same main memory as an older one.
func (g *engine) checkOrder(c *cpe.Core, t, old *Transfer) {
	if lo, hi := t.span(); !old.reaches(t.Memory.Add(lo), hi-lo) {
		return
	}
	for r := range t.runs(t.Size) {
		if old.reaches(t.object.Start.Add(r.inObject), r.size) {
			g.reportOrder(c, t, old)
			g.excuse(c, old)
			return
		}
	}
}

// renew records a transfer again if its issuer has synchronised since, because
// other cores must not take it to be over.
func (g *engine) renew(c *cpe.Core, t *Transfer) {
	if t.Issuer != c.ID || t.recorded == 0 || t.recorded == c.Thread.Now() || t.seen || t.faulted || t.object.Freed {
		return
	}
	t.recorded = c.Thread.Now()
	g.recordMemory(c, t)
	if c.Group.TrackLDM && len(t.Ends) == 1 && t.Ends[0].Size > 0 {
		g.recordBuffer(c, &t.Ends[0])
	}
}

// excuse lets a transfer that has a finding take effect, so that one cause does
// not lead to further findings.
func (g *engine) excuse(c *cpe.Core, t *Transfer) {
	t.faulted = true
	g.move(c.Group, t)
	c.Thread.Acquire(t.stamp)
}
