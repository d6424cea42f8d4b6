package cpe

import (
	"context"
	"slices"
	"sync/atomic"

	"swsim/internal/compile/exe"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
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
	// byIteration says that each iteration of a spread loop counts as a thread. Accesses then
	// go straight to the footprints. Otherwise each CPE lists them: see accessList.
	byIteration bool
	// rounds is how many the serial order would have taken for the phases that are over.
	rounds int

	cores       *[CPEs]checkpoint
	libraries   []func() // each restores one
	leakedUnset bool
	chunks      *memory.ChunkStates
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

func (g *Group) kernel() *kernel { return &g.kernels[g.LastSpawned] }

// backOff makes each failure in a row keep the kernel serial for longer: for 0, 3, 15 and
// up to 4,095 spawns. So a kernel that always prints loses little.
func (k *kernel) backOff() {
	k.skips = 1<<(2*k.failures) - 1
	k.failures = min(k.failures+1, 6)
}

func (g *Group) shouldSpeculate() bool {
	mpe := g.Cores[MPE]
	joins := mpe.State == Blocked && mpe.Wait.Joins
	if !joins || g.TrackLDM || g.Job.Config.Order == InOrder {
		return false
	}
	kernel := g.kernel()
	if kernel.skips > 0 && g.Job.Config.Order != OutOfOrder {
		kernel.skips--
		return false
	}
	return true
}

// maxSavedPerCycle is the bytes of undo log for each cycle of work from which a serial run is faster.
const maxSavedPerCycle = 2

// speculate runs the CPEs that have just been started to their ends, or leaves them as they
// are. It returns false if ctx has ended it halfway.
func (g *Group) speculate(ctx context.Context) bool {
	s := &g.speculation
	cores := g.startedCores()
	g.beginSpeculation(cores)
	g.runRounds(ctx, cores)
	s.active = false
	for _, c := range cores {
		c.parallel.schedule = Serial
		c.parallel.list.reset()
		c.useWorker(g.Job.pool.workers[0])
	}
	g.resetFootprints()
	kernel := g.kernel()
	switch {
	case s.aborted.Load():
		g.rollBack(cores)
		g.Job.Statistics.Aborted++
		kernel.backOff()
	case g.Running() == 0:
		g.commit(cores)
	}
	for _, w := range g.Job.pool.workers {
		w.undo.Discard(s.chunks)
	}
	return s.aborted.Load() || g.Running() == 0
}

func (g *Group) commit(cores []*Core) {
	g.Job.Statistics.Committed++
	g.Job.Progressed = true
	if len(g.Job.Ranks) > 1 {
		g.owedRounds = g.speculation.rounds - 1
	}
	var work, saved int64
	for _, c := range cores {
		work += c.Cycles() - g.Cores[MPE].Cycles()
	}
	for _, w := range g.Job.pool.workers {
		saved += w.undo.Size()
	}
	kernel := g.kernel()
	if saved > maxSavedPerCycle*work {
		kernel.backOff()
	} else {
		kernel.failures = max(kernel.failures-1, 0)
	}
}

// Other ranks stand still during a speculation, and one of them may be about to end the job.
// So beside them a kernel that looks endless goes back to taking turns.
const (
	maxSharedQuantum = 256
	maxSharedRounds  = 1 << 18
)

// runRounds runs CPEs until they have all returned, the speculation has aborted, or ctx has ended.
//
// A CPE that has used up its quantum may be in a loop that only a race has made endless, so
// all are then validated. The quantum doubles each time, so that long kernels seldom pause.
func (g *Group) runRounds(ctx context.Context, cores []*Core) {
	s := &g.speculation
	kernel := g.kernel()
	ready := slices.Clone(cores)
	quantum := firstQuantum
	for len(ready) > 0 && ctx.Err() == nil {
		kernel.wasLong = g.inParallel(ready, kernel.wasLong, func(c *Core) { c.runSpeculatively(ctx, quantum) })
		paused := false
		for _, c := range ready {
			switch {
			case s.aborted.Load():
				return
			case c.parallel.hasReturned:
				c.Guarded(c.finish)
			case c.parallel.atBarrier:
				c.Host(c.Site.ID)
			default:
				paused = true
			}
		}
		if paused {
			quantum *= 2
			g.validate()
		}
		if len(g.Job.Ranks) > 1 && (quantum > maxSharedQuantum || s.rounds > maxSharedRounds) {
			s.aborted.Store(true)
		}
		if s.aborted.Load() {
			return
		}
		g.rounds++
		ready = ready[:0]
		for _, c := range cores {
			if c.State == Blocked {
				c.Guarded(c.call)
			}
			if c.State != Blocked && c.State != Idle {
				ready = append(ready, c)
			}
		}
	}
	if len(ready) == 0 && g.Running() != 0 {
		s.aborted.Store(true) // their turns will show the deadlock
	}
	g.endPhase()
}

// runSpeculatively runs a CPE until it returns, comes to a barrier or has used up a quantum.
func (c *Core) runSpeculatively(ctx context.Context, quantum int) {
	s := &c.Group.speculation
	if c.fresh && !s.aborted.Load() {
		c.saveState()
	}
	c.runQuantum(ctx, quantum, func() bool {
		if s.aborted.Load() {
			return false
		}
		c.parallel.turns++
		c.parallel.hasReturned = c.Group.executor.Resume(c, c.beginTurn())
		if c.parallel.hasReturned {
			c.Guarded(c.catchUp)
		}
		return !c.parallel.hasReturned && !c.parallel.atBarrier
	})
	if c.isStuck() {
		s.aborted.Store(true)
	}
	if s.byIteration {
		c.parallel.worker.footprint.End()
	}
}

// abort ends the speculation. It does not return.
func (c *Core) abort() {
	c.Group.speculation.aborted.Store(true)
	panic(stop{})
}

// validate aborts the speculation if the accesses of this phase may race.
func (g *Group) validate() {
	s := &g.speculation
	switch {
	case s.aborted.Load():
	case s.byIteration:
		s.aborted.Store(g.footprintsOverlap())
	case g.listsMayRace():
		s.aborted.Store(true)
		g.kernel().exactReads = true
		clear(g.Memory.Bytes[memory.GatherMarks:][:len(g.Job.Image.Sites)])
	}
}

// endPhase follows a barrier of all the CPEs, or their return.
func (g *Group) endPhase() {
	s := &g.speculation
	g.validate()
	longest := 0
	for _, c := range g.startedCores() {
		longest = max(longest, c.parallel.turns)
		c.parallel.turns = 0
		if !s.aborted.Load() {
			c.findGathers(false)
		}
		c.parallel.list.reset()
		c.Thread.Tick()
	}
	s.rounds += longest
}

// note takes the place of the race detector for a span of an object in main memory, which is about to be accessed.
func (c *Core) note(o *memory.Object, span race.Span, site *exe.Site, write bool) {
	if write {
		c.saveSpan(o, span)
	}
	if !c.Group.speculation.byIteration {
		c.parallel.list.add(o, span, site, write)
		return
	}
	footprint := c.parallel.worker.footprint
	footprint.Enter(int32(c.checks.iteration))
	footprint.Add(uint32(o.Start), span, useOf(write), race.Step)
}

func (g *Group) footprintsOverlap() bool {
	footprints := make([]*race.Footprint, 0, maxWorkers)
	for _, w := range g.Job.pool.workers {
		footprints = append(footprints, w.footprint)
	}
	return race.Overlap(footprints)
}

func (g *Group) resetFootprints() {
	for _, w := range g.Job.pool.workers {
		w.footprint.Reset()
	}
}
