package cpe

import (
	"context"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"swsim/internal/host/parallel"
	"swsim/internal/memory"
	"swsim/internal/memory/race"
)

// The CPEs of a spawn run in parallel for as long as each keeps to itself. Whatever
// concerns another core or the world first calls Core.Serialize, and so happens in order.

// An Order says when CPEs run in parallel, on several host cores. It changes no result.
type Order uint8

const (
	Fastest    Order = iota // where that is likely to save time
	InOrder                 // never
	OutOfOrder              // wherever that is possible, and the last CPE first: for tests
)

// A Schedule is how the CPEs of a spawn are run.
type Schedule uint8

const (
	// Serial gives them turns, and shows their accesses to the race detector.
	Serial Schedule = iota
	// Speculative runs them in parallel, and undoes that if the order has mattered.
	Speculative
	// Independent runs them in parallel, on a proof that they cannot race.
	Independent
)

// maxWorkers is the most host cores that one job uses.
const maxWorkers = memory.MaxLogs

// A worker is what one host core keeps for the CPEs that it runs.
type worker struct {
	number    int
	footprint *race.Footprint
	undo      memory.UndoLog
	// checkedStores counts the single stores that this speculation has brought to the host.
	checkedStores int64
	hasPreserved  bool            // it has saved what Preserve was told of
	helper        parallel.Helper // its thread; worker 0 is the job's own
}

// A workerPool is the host cores of a job.
type workerPool struct {
	workers []*worker
	lock    sync.Mutex // see Core.Exclusive
}

func (pool *workerPool) init(size int) {
	for number := range min(size, maxWorkers) {
		pool.workers = append(pool.workers, &worker{number: number})
	}
}

// Serialize precedes anything whose effect may depend on how far the other cores have
// come, or that changes their state. When it returns, c is the only core that runs, and
// is in its place in the order. A speculating core cannot get there, so for it Serialize
// aborts the speculation and does not return.
func (c *Core) Serialize() {
	c.control.changes++
	if c.parallel.schedule != Serial {
		c.leaveParallel()
	}
}

func (c *Core) leaveParallel() {
	if c.parallel.schedule == Speculative {
		c.abort()
	}
	c.release()
	c.parallel.schedule = Serial
	c.Group.executor.Suspend(c) // runIndependent resumes it
}

// Exclusive keeps other cores from the state that they share, until this call of the
// host ends. It is for changes whose order does not show, such as taking an identity.
func (c *Core) Exclusive() {
	if c.parallel.hasCompany && !c.parallel.locked {
		c.Job.pool.lock.Lock()
		c.parallel.locked = true
	}
}

func (c *Core) release() {
	if c.parallel.locked {
		c.parallel.locked = false
		c.Job.pool.lock.Unlock()
	}
}

// soloTime is how long cores run before other workers join in. Waking one takes longer
// than a small region does. A CPE that goes on after a barrier must also have its
// native stack moved to the worker's cache.
func (g *Group) soloTime() time.Duration {
	if g.Region.IsValid() {
		return 30 * time.Microsecond
	}
	return 100 * time.Microsecond
}

// inParallel calls run for each core, on all workers: at once if the work is known to be
// long. It reports whether it was.
func (g *Group) inParallel(cores []*Core, isLong bool, run func(*Core)) bool {
	g.Memory.ForgetUntagged()
	workers := g.Job.pool.workers
	serve := func(w *worker, i int64) {
		if g.Job.Config.Order == OutOfOrder {
			i = int64(len(cores)) - 1 - i
		}
		c := cores[i]
		c.parallel.hasCompany = true
		clear(c.parallel.hostObjects[:])
		c.useWorker(w)
		run(c)
		c.parallel.hasCompany = false
		c.useWorker(workers[0])
	}
	// The first worker takes cores from the front and the others from the back,
	// which keeps them on different cache lines for longest.
	var left, back atomic.Int64
	left.Store(int64(len(cores)))
	back.Store(int64(len(cores)))
	var helpers []*worker
	recruit := func() {
		helpers = workers[1:max(min(len(workers), len(cores)), 1)]
		for _, w := range helpers {
			w.helper.Offer(func() {
				for left.Add(-1) >= 0 {
					serve(w, back.Add(-1))
				}
			})
		}
	}
	start := time.Now()
	soloTime := g.soloTime()
	solo := !isLong && g.Job.Config.Order != OutOfOrder
	if !solo {
		recruit()
	}
	for i := int64(0); left.Add(-1) >= 0; i++ {
		serve(workers[0], i)
		if solo && time.Since(start) > soloTime {
			solo = false
			recruit()
		}
	}
	for _, w := range helpers {
		w.helper.Withdraw()
	}
	return time.Since(start) > 2*soloTime
}

// startedCores returns the started CPEs.
func (g *Group) startedCores() []*Core {
	list := make([]*Core, 0, CPEs)
	for rest := g.started; rest != 0; rest &= rest - 1 {
		list = append(list, g.Cores[bits.TrailingZeros64(rest)])
	}
	return list
}

// RunSpawned follows a turn of the MPE. If that has started CPEs, it runs them as their Schedule
// allows. It reports whether any core can go on, which none can if ctx has ended a speculation.
func (g *Group) RunSpawned(ctx context.Context, executor ParallelExecutor) bool {
	g.executor = executor
	schedule := g.Schedule
	g.Schedule = Serial
	switch {
	case g.Number != 0 || g.hasCompany():
	case schedule == Independent:
		g.runIndependent(ctx)
	case schedule == Speculative && g.shouldSpeculate():
		return g.speculate(ctx)
	}
	return true
}

// runIndependent runs each CPE until it returns or calls Serialize. Those that call it then
// go on to their ends one after another, in the order of their numbers.
//
// So nothing ever has to be undone. Say that iteration 1 overruns its column, and reads
// what iteration 2 writes. The proof does not cover that, but CPE 0 stops before the
// read, and makes it once CPE 1 has finished, on any number of workers.
//
// An iteration may be endless while another CPE, or another rank, is about to end the job.
// So a CPE is paused once it has spent a quantum in one, and goes on after all the others.
func (g *Group) runIndependent(ctx context.Context) {
	g.Job.Progressed = true
	if !g.startedCores()[0].HasRun() {
		g.Job.Statistics.Independent++
	}
	paused := g.runIndependentRound(ctx)
	for paused && len(g.Job.Ranks) == 1 && !g.Job.Done() && ctx.Err() == nil {
		paused = g.runIndependentRound(ctx)
	}
	if paused {
		g.Schedule = Independent // for the next round of the scheduler
	}
}

// runIndependentRound reports whether a CPE was paused.
func (g *Group) runIndependentRound(ctx context.Context) (paused bool) {
	cores := slices.DeleteFunc(g.startedCores(), func(c *Core) bool { return c.State == Idle })
	for _, c := range cores {
		c.parallel.schedule = Independent
	}
	var returned, held [CPEs]bool
	kernel := g.kernel()
	kernel.wasLong = g.inParallel(cores, kernel.wasLong, func(c *Core) {
		c.runQuantum(ctx, firstQuantum, func() bool {
			returned[c.ID] = g.executor.Resume(c, c.beginTurn())
			held[c.ID] = c.parallel.schedule == Serial
			return !returned[c.ID] && !held[c.ID]
		})
		c.parallel.schedule = Serial
	})
	for _, c := range cores {
		if returned[c.ID] && !g.Job.Stopped {
			c.Guarded(c.finish)
		}
		if held[c.ID] {
			c.runQuantum(ctx, firstQuantum, func() bool {
				c.Turn(g.executor)
				return c.State != Idle && !g.Job.Done()
			})
		}
		paused = paused || c.State != Idle && !c.isStuck()
	}
	return paused
}

// firstQuantum is the turns that a CPE may spend in one iteration, or between two barriers,
// before the others get theirs.
const firstQuantum = 16

// runQuantum calls turn until that returns false, the core is stuck, ctx has ended, or the
// core has spent so many turns in one iteration.
func (c *Core) runQuantum(ctx context.Context, quantum int, turn func() (goesOn bool)) {
	for left := quantum; left > 0 && !c.isStuck(); left-- {
		iteration := c.checks.iteration
		if !turn() || ctx.Err() != nil {
			return
		}
		if c.checks.iteration != iteration {
			left = quantum
		}
	}
}

// isStuck reports whether the core cannot go on until another has run.
func (c *Core) isStuck() bool {
	return c.State == Blocked || c.State == Spinning && c.spins >= stuckRounds
}
