package machine

import (
	"context"
	"slices"
	"sync/atomic"

	"swsim/internal/race"
)

// A speculation is a transaction that spans one spawn, while the MPE waits to join it.
//
// The CPEs run in parallel, and their accesses are only noted. At each barrier of them
// all, and at the end, footprints show whether any two may have raced. If so, or if one
// calls Serialize, the speculation aborts: memory and the cores go back to how they were
// at the spawn, and the CPEs then take turns as usual. Nothing has reached the world by
// then, since output and findings call Serialize. So the result is always that of the
// serial order, and the choice to speculate may depend on anything.
type speculation struct {
	active  bool
	aborted atomic.Bool
	// interrupted says that the context has ended it. No core may go on from there.
	interrupted bool
	// byIteration says that each iteration of a spread loop counts as a thread. Accesses then
	// go straight to the footprints. Otherwise each CPE lists them: see accessList.
	byIteration bool
	// rounds is how many the serial order would have taken for the phases that are over.
	rounds int

	cores       *[CPEs]checkpoint
	libraries   []func() // each restores one
	leakedUnset bool
	chunks      *chunkStates
	preserved   []extent // see Preserve

	validations uint64 // counts the calls of listsMayRace
	cleanPhases [maxCleanPhases]cleanPhase
}

// Statistics counts how the spawns of a job were run.
type Statistics struct {
	Independent int
	Committed   int // speculations
	Aborted     int
}

// A kernel is what the runs of a spawned function have shown.
type kernel struct {
	hasRun   bool
	wasLong  bool // its last round was worth several workers
	failures int  // speculations that did not pay, less those that did
	skips    int  // the spawns that run serially before the next speculation
	// exactReads is set once a race was suspected, since gathers may have made that up.
	exactReads bool
}

func (m *Machine) kernel() *kernel { return &m.kernels[m.LastSpawned] }

// backOff makes each failure in a row keep the kernel serial for longer: for 0, 3, 15 and
// up to 4,095 spawns. So a kernel that always prints loses little.
func (k *kernel) backOff() {
	k.skips = 1<<(2*k.failures) - 1
	k.failures = min(k.failures+1, 6)
}

func (m *Machine) shouldSpeculate() bool {
	mpe := m.Cores[MPE]
	joins := mpe.State == Blocked && mpe.Wait.Joins
	if !joins || m.TrackLDM || m.Order == InOrder {
		return false
	}
	kernel := m.kernel()
	if kernel.skips > 0 && m.Order != OutOfOrder {
		kernel.skips--
		return false
	}
	return true
}

// maxSavedPerCycle is the bytes of undo log for each cycle of work from which a serial run is faster.
const maxSavedPerCycle = 2

// speculate runs the CPEs that have just been started to their ends, or leaves them as they are.
func (m *Machine) speculate(ctx context.Context) {
	s := &m.speculation
	cores := m.startedCores(make([]*Core, 0, CPEs))
	m.beginSpeculation(cores)
	m.runRounds(ctx, cores)
	s.active = false
	for _, c := range cores {
		c.schedule = Serial
		c.list.reset()
		c.useWorker(m.pool.workers[0])
	}
	m.resetFootprints()
	kernel := m.kernel()
	switch {
	case s.aborted.Load():
		m.rollBack(cores)
		m.Statistics.Aborted++
		kernel.backOff()
	case m.Running() != 0:
		s.interrupted = true
	default:
		m.commit(cores)
	}
	for _, w := range m.pool.workers {
		w.undo.discard(s.chunks)
	}
}

func (m *Machine) commit(cores []*Core) {
	m.Statistics.Committed++
	m.progress = true
	if len(m.Ranks) > 1 {
		m.owedRounds = m.speculation.rounds - 1
	}
	var work, saved int64
	for _, c := range cores {
		work += c.Cycles() - m.Cores[MPE].Cycles()
	}
	for _, w := range m.pool.workers {
		saved += w.undo.size()
	}
	kernel := m.kernel()
	if saved > maxSavedPerCycle*work {
		kernel.backOff()
	} else {
		kernel.failures = max(kernel.failures-1, 0)
	}
}

// firstQuantum is the turns that a CPE may spend in one iteration, or between two barriers,
// before the others get theirs and all are validated. It may be in a loop that only a
// race has made endless. The quantum doubles each time, so that long kernels seldom pause.
const firstQuantum = 16

// runRounds runs CPEs until they have all returned, the speculation has aborted, or ctx has ended.
func (m *Machine) runRounds(ctx context.Context, cores []*Core) {
	s := &m.speculation
	kernel := m.kernel()
	ready := slices.Clone(cores)
	quantum := firstQuantum
	for len(ready) > 0 && ctx.Err() == nil {
		kernel.wasLong = m.inParallel(ready, kernel.wasLong, func(c *Core) { c.runSpeculatively(ctx, quantum) })
		paused := false
		for _, c := range ready {
			switch {
			case s.aborted.Load():
				return
			case c.hasReturned:
				c.guarded(c.finish)
			case c.atBarrier:
				c.Host(c.Site.ID)
			default:
				paused = true
			}
		}
		if paused {
			quantum *= 2
			m.validate()
		}
		if s.aborted.Load() {
			return
		}
		m.Rounds++
		ready = ready[:0]
		for _, c := range cores {
			if c.State == Blocked {
				c.guarded(c.call)
			}
			if c.State != Blocked && c.State != Idle {
				ready = append(ready, c)
			}
		}
	}
	if len(ready) == 0 && m.Running() != 0 {
		s.aborted.Store(true) // their turns will show the deadlock
	}
	m.endPhase()
}

// runSpeculatively runs a CPE until it returns, comes to a barrier or has used up a quantum.
func (c *Core) runSpeculatively(ctx context.Context, quantum int) {
	s := &c.speculation
	if c.fresh && !s.aborted.Load() {
		c.saveState()
	}
	for left := quantum; left > 0 && !s.aborted.Load() && ctx.Err() == nil; left-- {
		iteration := c.iteration
		c.turns++
		c.hasReturned = c.executor.Resume(c, c.beginTurn())
		if c.hasReturned {
			c.guarded(c.catchUp)
			break
		}
		if c.atBarrier {
			break
		}
		if c.isStuck() {
			s.aborted.Store(true)
		}
		if c.iteration != iteration {
			left = quantum
		}
	}
	if s.byIteration {
		c.worker.footprint.End()
	}
}

// abort ends the speculation. It does not return.
func (c *Core) abort() {
	c.speculation.aborted.Store(true)
	panic(stop{})
}

// validate aborts the speculation if the accesses of this phase may race.
func (m *Machine) validate() {
	s := &m.speculation
	switch {
	case s.aborted.Load():
	case s.byIteration:
		s.aborted.Store(m.footprintsOverlap())
	case m.listsMayRace():
		s.aborted.Store(true)
		m.kernel().exactReads = true
		clear(m.Memory[GatherMarks:][:len(m.Image.Sites)])
	}
}

// endPhase follows a barrier of all the CPEs, or their return.
func (m *Machine) endPhase() {
	s := &m.speculation
	m.validate()
	longest := 0
	for _, c := range m.startedCores(make([]*Core, 0, CPEs)) {
		longest = max(longest, c.turns)
		c.turns = 0
		if !s.aborted.Load() {
			c.findGathers(false)
		}
		c.list.reset()
		c.Thread.Tick()
	}
	s.rounds += longest
}

// note takes the place of the race detector for a span of an object in main memory, which is about to be accessed.
func (c *Core) note(o *Object, span race.Span, site *Site, write bool) {
	if write {
		c.saveSpan(o, span)
	}
	if !c.speculation.byIteration {
		c.list.add(o, span, site, write)
		return
	}
	footprint := c.worker.footprint
	footprint.Enter(int32(c.iteration))
	footprint.Add(uint32(o.Start), span, useOf(write), race.Step)
	if footprint.Overlaps() {
		c.abort()
	}
}

func (m *Machine) footprintsOverlap() bool {
	footprints := make([]*race.Footprint, 0, maxWorkers)
	for _, w := range m.pool.workers {
		footprints = append(footprints, w.footprint)
	}
	return race.Overlap(footprints)
}

func (m *Machine) resetFootprints() {
	for _, w := range m.pool.workers {
		w.footprint.Reset()
	}
}
