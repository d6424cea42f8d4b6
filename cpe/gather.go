package cpe

import (
	"swsim/internal/compile/exe"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
)

// A gather is a site that reads all over an object which its CPE does not write, such as
// x[column[k]]. A speculation takes it to read the whole object, once. That can miss no
// race, and one that it makes up only aborts the speculation.

// manyReads is the number of listed reads that makes a site a gather.
const manyReads = 256

// A gathered is an object that a core has read whole at one of its ticks.
type gathered struct {
	object *memory.Object
	time   uint64
}

// findGathers finds the gathers in the core's list, and puts whole objects in their place.
// With transfers set, gets count as well as loads.
func (c *Core) findGathers(transfers bool) {
	entries := c.parallel.list.entries
	if len(entries) < manyReads && !c.parallel.list.hasRepeats || c.Group.kernel().exactReads {
		return
	}
	reads := map[uint32]int{}
	written := map[*memory.Object]bool{}
	for _, a := range entries {
		if a.write {
			written[a.object] = true
		} else {
			reads[a.site]++
		}
		if !a.write && !transfers && !a.object.Listed.Written {
			reads[a.site] += int(a.repeats)
		}
	}
	kept := entries[:0]
	isWhole := map[*memory.Object]bool{}
	for _, a := range entries {
		isLoad := c.Job.Image.Sites[a.site].Kind == exe.SiteAccess
		if !written[a.object] && reads[a.site] >= manyReads && (isLoad || transfers) {
			c.Memory.Bytes[memory.GatherMarks+a.site] = 1
			if isWhole[a.object] {
				continue
			}
			isWhole[a.object] = true
			a.span = race.Bytes(0, a.object.Size)
		}
		kept = append(kept, a)
	}
	c.parallel.list.entries = kept
}

// gather lists a read at a site that is known to be one.
func (c *Core) gather(o *memory.Object, site *exe.Site) {
	l := &c.parallel.list
	known := &l.whole[o.Start.ID()%uint32(len(l.whole))]
	if now := (gathered{o, c.Thread.Now()}); *known != now {
		*known = now
		l.entries = append(l.entries, listed{object: o, span: race.Bytes(0, o.Size), site: site.ID})
	}
}

// mayGather serves SiteGather.
func (c *Core) mayGather(p memory.Pointer, site *exe.Site) bool {
	o := c.ObjectOf(p)
	if !c.lists() || o == nil || o.Freed || p.IsLocal() || o.Watched {
		return false
	}
	a := c.checks.access.Reset(site, o.Start, o.Size, false, o)
	a.IsRange = true
	if c.InFlight > 0 && c.askInFlight(a) {
		return false
	}
	c.gather(o, site)
	c.noteReadable(o.Start, o.Size)
	return true
}

// A readable is bytes of main memory whose read a core has listed, and need not list again
// until it synchronises. Generated code looks them up, which matters to short inner loops.
type readable struct {
	start memory.Pointer
	size  int64
}

// The slot of a readable is the top ReadableBits of its start times ReadableHash.
const (
	ReadableBits  = 4
	ReadableHash  = 0x1e37_79b9_7f4a_7c15
	ReadableShift = 4 // of its size in bytes
)

func (c *Core) noteReadable(start memory.Pointer, size int64) {
	if c.lists() {
		start &^= memory.GuessBit
		c.control.readable[uint64(start)*ReadableHash>>(64-ReadableBits)] = readable{start, size}
		c.parallel.hasReadable = true
	}
}

func (c *Core) forgetReadable() {
	if c.parallel.hasReadable {
		clear(c.control.readable[:])
		c.parallel.hasReadable = false
	}
}
