package machine

import (
	"runtime"
	"slices"
	"sync/atomic"

	"swsim/internal/race"
	"swsim/ldm"
)

// A speculation saves each chunk of linear memory before its first change.
const chunkSize = 4 << 10

// chunkStates holds the state of each chunk. Workers share it.
type chunkStates [MemorySize / chunkSize]atomic.Uint32

const (
	unsaved = iota
	beingSaved
	saved
)

// An undoLog holds the chunks that one worker has saved.
type undoLog struct {
	numbers []uint32
	copies  []*[chunkSize]byte // those past the end of numbers are spare
}

// save returns once the chunks of a range of memory are saved, in this log or in another.
func (u *undoLog) save(states *chunkStates, memory []byte, place uint32, size int64) {
	if size <= 0 {
		return
	}
	first := place / chunkSize
	last := uint32((int64(place) + size - 1) / chunkSize)
	for number := first; number <= last; number++ {
		state := &states[number]
		if state.Load() == unsaved && state.CompareAndSwap(unsaved, beingSaved) {
			copy(u.add(number), memory[number*chunkSize:])
			state.Store(saved)
		}
	}
	for number := first; number <= last; number++ {
		for states[number].Load() != saved {
			runtime.Gosched()
		}
	}
}

// add returns room for the copy of a chunk.
func (u *undoLog) add(number uint32) []byte {
	if len(u.numbers) == len(u.copies) {
		spare := make([][chunkSize]byte, 64)
		for i := range spare {
			u.copies = append(u.copies, &spare[i])
		}
	}
	u.numbers = append(u.numbers, number)
	return u.copies[len(u.numbers)-1][:]
}

func (u *undoLog) size() int64 { return int64(len(u.numbers)) * chunkSize }

func (u *undoLog) restore(memory []byte) {
	for i, number := range u.numbers {
		copy(memory[number*chunkSize:], u.copies[i][:])
	}
}

func (u *undoLog) discard(states *chunkStates) {
	for _, number := range u.numbers {
		states[number].Store(unsaved)
	}
	u.numbers = u.numbers[:0]
}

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

func (m *Machine) beginSpeculation(cores []*Core) {
	s := &m.speculation
	if s.chunks == nil {
		s.chunks = new(chunkStates)
		s.cores = new([CPEs]checkpoint)
	}
	s.active = true
	s.aborted.Store(false)
	s.byIteration = m.Region.IsValid()
	s.rounds = 0
	s.leakedUnset = m.leakedUnset.Load()
	s.libraries = s.libraries[:0]
	for i := range m.Libraries {
		if checkpoint := m.Libraries[i].Checkpoint; checkpoint != nil {
			s.libraries = append(s.libraries, checkpoint(m))
		}
	}
	for _, w := range m.pool.workers {
		w.checkedStores = 0
		w.hasPreserved = false
		if w.footprint == nil {
			w.footprint = new(race.Footprint)
		}
	}
	for _, c := range cores {
		c.schedule = Speculative
		c.hasReturned = false
		c.untaggedAccesses = 0
		s.cores[c.ID].taken = false
	}
}

func (c *Core) save(place uint32, size int64) {
	c.worker.undo.save(c.speculation.chunks, c.Memory, place, size)
}

// lastingMemory returns the parts of a CPE's local memory that outlive a spawn.
func (c *Core) lastingMemory() [2]extent {
	return [...]extent{
		{c.Place(ldm.Reserved), c.Pad.HeapEnd() - ldm.Reserved},
		{c.Place(PrivateStart), c.Image.privateEnd - PrivateStart},
	}
}

// saveState precedes a CPE's first turn.
func (c *Core) saveState() {
	s := &c.speculation
	checkpoint := &s.cores[c.ID]
	checkpoint.taken = true
	checkpoint.core = *c
	checkpoint.core.Pad.Blocks = slices.Clone(c.Pad.Blocks)
	c.save(c.Control, CoreArgs+8*int64(len(c.Image.Funcs[c.Entry].Params)))
	for _, part := range c.lastingMemory() {
		c.save(part.place, part.size)
		if part.size > 0 && union(c.lines(part.place, part.size)) != 0 {
			c.save(LineOffset+part.place>>LineShift, int64(len(c.lines(part.place, part.size))))
			c.save(part.place+ShadowOffset, part.size)
		}
	}
	if !c.worker.hasPreserved {
		c.worker.hasPreserved = true
		for _, part := range s.preserved {
			c.save(part.place, part.size)
		}
	}
}

// Preserve says that the CPEs which have just been started may write some bytes of an
// object. That is needed after MakeQuiet, since nothing sees those stores.
func (m *Machine) Preserve(o *Object, offset, size int64) {
	if m.Schedule == Speculative && m.entry(o.Start.object()).stamp == m.phase {
		m.speculation.preserved = append(m.speculation.preserved, extent{uint32(o.Start.Add(offset)), size})
	}
}

// WillOverwrite precedes a store to valid memory through Raw that no call of Record covers.
func (c *Core) WillOverwrite(p Pointer, size int64) {
	if c.schedule == Speculative && !p.IsLocal() {
		c.save(c.Place(p), size)
	}
}

func (c *Core) saveSpan(o *Object, span race.Span) {
	place := uint32(o.Start.Add(span.Offset))
	if span.Stride-span.Size < chunkSize { // no gap leaves out a chunk
		c.save(place, span.Stride*(span.Count-1)+span.Size)
		return
	}
	for i := range span.Count {
		c.save(place+uint32(i*span.Stride), span.Size)
	}
}

// countStore follows a single store that has come to the host, as each does until the
// whole object is saved. That is done once the calls have cost as much as it would.
func (c *Core) countStore(o *Object) {
	c.worker.checkedStores++
	entry := c.entry(o.Start.object())
	if c.worker.checkedStores*chunkSize >= o.Size && entry.saved.Load() != c.phase {
		c.save(uint32(o.Start), o.Size)
		entry.saved.Store(c.phase)
	}
}

// predatesSpeculation reports whether a block of the core's LDM was there at the spawn.
func (c *Core) predatesSpeculation(o *Object) bool {
	return slices.ContainsFunc(c.speculation.cores[c.ID].core.Pad.Blocks, func(b ldm.Block) bool { return b.Object == o.Start.object() })
}

// rollBack takes memory, the CPEs and the libraries back to the spawn.
func (m *Machine) rollBack(cores []*Core) {
	s := &m.speculation
	cores = slices.DeleteFunc(cores, func(c *Core) bool { return !s.cores[c.ID].taken })
	for _, c := range cores {
		c.dropLocalState()
	}
	for _, w := range m.pool.workers {
		w.undo.restore(m.Memory)
	}
	for _, c := range cores {
		*c = s.cores[c.ID].core
		c.schedule = Serial
		c.isParallel = false
		c.useWorker(m.pool.workers[0])
	}
	m.leakedUnset.Store(s.leakedUnset)
	for _, restore := range s.libraries {
		restore()
	}
}

// dropLocalState ends the objects that a CPE has made since the spawn, and clears its flags.
func (c *Core) dropLocalState() {
	for id := c.firstObject(); id < c.control.nextObject; id++ {
		c.entry(id).size = 0
	}
	for _, block := range c.Pad.Blocks {
		if o := c.objectByID(block.Object); !c.predatesSpeculation(o) {
			c.removeObject(o, o.Pos)
		}
	}
	c.ChangeFlags(0, c.Pad.Size, ^Flags(0), 0)
	c.ChangeFlags(PrivateStart, c.Image.privateEnd-PrivateStart, ^Flags(0), 0)
}
