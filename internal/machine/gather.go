package machine

import "swsim/internal/race"

// A site that reads all over an object which its kernel does not write is taken to
// read the whole object, once. That can miss no race, and one that it makes up only
// loses the bet.

// manyReads is the number of listed reads that makes a site a gather.
const manyReads = 256

// A gathered is an object that a core has read whole at one of its ticks.
type gathered struct {
	object *Object
	time   uint64
}

// findGathers finds the gathers in the core's list, and puts whole objects in their place.
func (c *Core) findGathers() {
	if len(c.listed) < manyReads {
		return
	}
	reads, written := map[uint32]int{}, map[*Object]bool{nil: true}
	for _, a := range c.listed {
		if a.write {
			written[a.object] = true
		} else {
			reads[a.site]++
		}
	}
	kept, isWhole := c.listed[:0], map[*Object]bool{}
	for _, a := range c.listed {
		if !a.write && reads[a.site] >= manyReads && !written[a.object] && c.Image.Sites[a.site].Kind == SiteAccess {
			if c.Memory[GatherMarks+a.site] = 1; isWhole[a.object] {
				continue
			}
			a.span, isWhole[a.object] = race.Bytes(0, a.object.Size), true
		}
		kept = append(kept, a)
	}
	c.listed = kept
}

// gather lists a read at a site that is known to be one.
func (c *Core) gather(o *Object, site *Site) {
	if known, now := &c.gathered[o.Start.object()%uint32(len(c.gathered))], (gathered{o, c.Thread.Now()}); *known != now {
		*known, c.listed = now, append(c.listed, listed{o, race.Bytes(0, o.Size), site.ID, false})
	}
}

// mayGather serves SiteGather.
func (c *Core) mayGather(p Pointer, site *Site) bool {
	o := c.ObjectOf(p)
	if !c.lists() || o == nil || o.Freed || p.IsLocal() || len(o.watchers) > 0 {
		return false
	}
	a := c.access.Reset(site, o.Start, o.Size, false, o)
	if a.Trial = true; c.InFlight > 0 && c.askInFlight(a) {
		return false
	}
	c.gather(o, site)
	c.noteReadable(o.Start, o.Size)
	return true
}
