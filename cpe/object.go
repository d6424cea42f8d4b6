package cpe

import (
	"iter"
	"slices"

	"swsim/internal/memory"
)

// ObjectOf returns the object that p belongs to, which may have been freed, or
// nil. A pointer with an identity keeps it wherever it points.
func (c *Core) ObjectOf(p memory.Pointer) *memory.Object {
	if p.Guess() != 0 {
		return c.objectOfGuess(p)
	}
	// An address in LDM that another CPE has stored means this CPE's own LDM.
	switch id := p.ID(); {
	case id >= memory.FirstStaticObject:
		if o := c.Memory.ByID(id); o == nil || o.Kind != memory.LDMHeapObject || o.Owner == c.Number || c.IsMPE() {
			return o
		}
	case c.isOnOtherCPE(id):
	case id >= memory.FirstMPEObject && c.parallel.hasCompany:
		known := &c.parallel.hostObjects[int(id)%len(c.parallel.hostObjects)]
		if *known == nil || (*known).Start.ID() != id {
			c.Exclusive()
			*known = c.Memory.ByID(id)
		}
		return *known
	case id >= memory.FirstMPEObject, id != 0 && c.IsMPE(), id-c.firstObject() < memory.CPEObjects:
		return c.Memory.ByID(id)
	}
	return c.ObjectAt(p.Addr())
}

// isOnOtherCPE reports whether c is a CPE, and a stack object is that of another in a further group.
func (c *Core) isOnOtherCPE(id uint32) bool {
	if c.IsMPE() || id < c.Memory.StackObjectLimit(MPE) {
		return false
	}
	owner := c.Process.Cores[c.Memory.StackOwner(id)]
	return owner != c && !owner.IsMPE()
}

// ObjectAt returns the live object at an address as c sees it, or nil. Only a block of native code may have been freed.
func (c *Core) ObjectAt(addr int64) *memory.Object {
	p := memory.Pointer(addr)
	if addr >= memory.SharedSegment+memory.StaticStart {
		o := c.Memory.LastingAt(addr)
		if o == nil && c.Process.Native != nil {
			c.Exclusive()
			o = c.Process.Native.ObjectAt(addr)
		}
		return o
	}
	if !p.IsLocal() && memory.IsLocalPlace(uint32(addr)) {
		return c.Process.mappingAt(addr)
	}
	owner := c
	if !p.IsLocal() {
		c.Exclusive()
		owner = c.Process.stackOwnerAt(addr)
	}
	var found *memory.Object
	for o := range owner.Objects() {
		// Overlays and the variables of separate blocks share addresses in LDM, so
		// take the one that reaches furthest.
		if o.Contains(p, 1) && (found == nil || o.Size-o.Offset(p) > found.Size-found.Offset(p)) {
			found = o
			if !p.IsLDM() {
				break
			}
		}
	}
	return found
}

// Objects yields the core's stack, innermost first, its blocks of LDM, and the
// static variables in local memory.
func (c *Core) Objects() iter.Seq[*memory.Object] {
	return func(yield func(*memory.Object) bool) {
		for id := c.control.nextObject; id > c.firstObject(); id-- {
			if o := c.Memory.ByID(id - 1); o != nil && !yield(o) {
				return
			}
		}
		for _, block := range c.Pad.Blocks {
			if !yield(c.Memory.ByID(block.Object)) {
				return
			}
		}
		for _, o := range c.Memory.LocalStatics {
			if !yield(o) {
				return
			}
		}
	}
}

func (c *Core) firstObject() uint32 { return memory.FirstStackObject(c.Number) }

// A Watcher is told of accesses to an object in main memory.
type Watcher interface {
	// Accessed is called before the access. If a.IsRange is set, a spans many
	// accesses and may include bytes that none of them touches: then it only
	// returns whether it wants to see them one at a time.
	Accessed(c *Core, a *Access) bool
}

// Watch sends every later access to a main-memory object to w.
func (p *Process) Watch(o *memory.Object, w Watcher) {
	p.setWatchers(o, append(p.Watchers(o), w))
	p.Memory.ForgetUntagged()
}

// Unwatch undoes Watch. A watcher may call it on itself.
func (p *Process) Unwatch(o *memory.Object, w Watcher) {
	p.setWatchers(o, slices.DeleteFunc(slices.Clone(p.Watchers(o)), func(other Watcher) bool { return other == w }))
}

func (p *Process) setWatchers(o *memory.Object, watchers []Watcher) {
	p.watchers[o] = watchers
	o.Watched = len(watchers) > 0
	if !o.Watched {
		delete(p.watchers, o)
	}
	if !o.Freed {
		p.Memory.Publish(o.Start.ID(), o)
	}
}

// Watchers returns the watchers of an object.
func (p *Process) Watchers(o *memory.Object) []Watcher {
	if !o.Watched {
		return nil
	}
	return p.watchers[o]
}

// Untrack turns off race tracking for a main-memory object until the CPEs are next joined,
// unless it is watched. The caller has started them, and has proved that no race on it is possible.
func (g *Group) Untrack(o *memory.Object) {
	if !o.Freed && !o.Start.IsLocal() && !o.Watched && !g.hasCompany() {
		g.Memory.Entry(o.Start.ID()).Stamp = g.phase
	}
}

// isUntracked reports whether c's accesses to a main-memory object need no record.
func (c *Core) isUntracked(o *memory.Object) bool {
	return max(0, c.Memory.Entry(o.Start.ID()).Stamp) >= c.control.phase
}
