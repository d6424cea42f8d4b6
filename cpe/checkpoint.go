package cpe

import (
	"slices"

	"swsim/internal/memory"
	"swsim/internal/memory/race"
	"swsim/ldm"
)

// A checkpoint is a CPE as it was spawned.
type checkpoint struct {
	taken bool
	core  Core
}

// An extent is a range of linear memory.
type extent struct {
	place uint32
	size  int64
}

func (g *Group) beginSpeculation(cores []*Core) {
	s := &g.speculation
	if s.chunks == nil {
		s.chunks = new(memory.ChunkStates)
		s.cores = new([CPEs]checkpoint)
	}
	s.active = true
	s.aborted.Store(false)
	s.byIteration = g.Region.IsValid()
	s.rounds = 0
	s.leakedUnset = g.Process.leakedUnset.Load()
	s.libraries = s.libraries[:0]
	for i := range g.Job.Libraries {
		if checkpoint := g.Job.Libraries[i].Checkpoint; checkpoint != nil {
			s.libraries = append(s.libraries, checkpoint(g))
		}
	}
	for _, w := range g.Job.pool.workers {
		w.checkedStores = 0
		w.hasPreserved = false
		if w.footprint == nil {
			w.footprint = new(race.Footprint)
		}
	}
	for _, c := range cores {
		c.parallel.schedule = Speculative
		c.parallel.hasReturned = false
		c.parallel.untaggedAccesses = 0
		s.cores[c.ID].taken = false
	}
}

func (c *Core) save(place uint32, size int64) {
	c.parallel.worker.undo.Save(c.Group.speculation.chunks, c.Memory.Bytes, place, size)
}

// saveState precedes a CPE's first turn.
func (c *Core) saveState() {
	s := &c.Group.speculation
	checkpoint := &s.cores[c.ID]
	checkpoint.taken = true
	checkpoint.core = *c
	checkpoint.core.Pad.Blocks = slices.Clone(c.Pad.Blocks)
	c.save(c.Control, CoreArgs+8*int64(len(c.Job.Image.Funcs[c.Entry].Params)))
	c.saveLocal(ldm.Reserved, c.Pad.HeapEnd()-ldm.Reserved)
	c.saveLocal(memory.PrivateStart, c.Job.Image.PrivateEnd-memory.PrivateStart)
	if !c.parallel.worker.hasPreserved {
		c.parallel.worker.hasPreserved = true
		for _, part := range s.preserved {
			c.save(part.place, part.size)
		}
	}
}

// saveLocal saves local memory that outlives a spawn.
func (c *Core) saveLocal(p memory.Pointer, size int64) {
	c.save(c.Place(p), size)
	if c.Pad.MayHaveFlags(p, size) {
		c.Pad.FlagPlaces(p, size, c.save)
	}
}

// Preserve says that the CPEs which have just been started may write some bytes of an
// object. That is needed after Untrack, since nothing sees those stores.
func (g *Group) Preserve(o *memory.Object, offset, size int64) {
	if g.Schedule == Speculative && g.Memory.Entry(o.Start.ID()).Stamp == g.phase {
		g.speculation.preserved = append(g.speculation.preserved, extent{uint32(o.Start.Add(offset)), size})
	}
}

// WillOverwrite precedes a store to valid memory through Raw that no call of Record covers.
func (c *Core) WillOverwrite(p memory.Pointer, size int64) {
	if c.parallel.schedule == Speculative && !p.IsLocal() {
		c.save(c.Place(p), size)
	}
}

func (c *Core) saveSpan(o *memory.Object, span race.Span) {
	place := uint32(o.Start.Add(span.Offset))
	if span.Stride-span.Size < memory.ChunkSize { // no gap leaves out a chunk
		c.save(place, span.Stride*(span.Count-1)+span.Size)
		return
	}
	for i := range span.Count {
		c.save(place+uint32(i*span.Stride), span.Size)
	}
}

// countStore follows a single store that has come to the host, as each does until the
// whole object is saved. That is done once the calls have cost as much as it would.
func (c *Core) countStore(o *memory.Object) {
	c.parallel.worker.checkedStores++
	entry := c.Memory.Entry(o.Start.ID())
	if c.parallel.worker.checkedStores*memory.ChunkSize >= o.Size && entry.Saved.Load() != c.Group.phase {
		c.save(uint32(o.Start), o.Size)
		entry.Saved.Store(c.Group.phase)
	}
}

// predatesSpeculation reports whether a block of the core's LDM was there at the spawn.
func (c *Core) predatesSpeculation(o *memory.Object) bool {
	return slices.ContainsFunc(c.Group.speculation.cores[c.ID].core.Pad.Blocks, func(b ldm.Block) bool { return b.Object == o.Start.ID() })
}

// rollBack takes memory, the CPEs and the libraries back to the spawn.
func (g *Group) rollBack(cores []*Core) {
	s := &g.speculation
	cores = slices.DeleteFunc(cores, func(c *Core) bool { return !s.cores[c.ID].taken })
	for _, c := range cores {
		c.dropLocalState()
	}
	for _, w := range g.Job.pool.workers {
		w.undo.Restore(g.Memory.Bytes)
	}
	for _, c := range cores {
		*c = s.cores[c.ID].core
		c.parallel.schedule = Serial
		c.parallel.hasCompany = false
		c.useWorker(g.Job.pool.workers[0])
	}
	clear(g.cluster.barriers[:]) // no CPE waits at one when it is spawned
	g.cluster.released = 0
	g.Process.leakedUnset.Store(s.leakedUnset)
	for _, restore := range s.libraries {
		restore()
	}
}

// dropLocalState ends the objects that a CPE has made since the spawn, and clears its flags.
func (c *Core) dropLocalState() {
	for id := c.firstObject(); id < c.control.nextObject; id++ {
		c.Memory.Entry(id).Size = 0
	}
	for _, block := range c.Pad.Blocks {
		if o := c.Memory.ByID(block.Object); !c.predatesSpeculation(o) {
			c.Memory.Remove(o, o.Pos)
		}
	}
	c.Pad.ChangeFlags(0, c.Pad.Size, ^ldm.Flags(0), 0)
	c.Pad.ChangeFlags(memory.PrivateStart, c.Job.Image.PrivateEnd-memory.PrivateStart, ^ldm.Flags(0), 0)
}
