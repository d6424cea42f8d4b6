package cpe

import "math"

// An Executor runs generated code.
type Executor interface {
	// Resume runs c until Host tells it to suspend, or until its entry function
	// returns, and reports which. With start set it begins at c.Entry, and drops any
	// call that c is in.
	Resume(c *Core, start bool) (returned bool)
}

// A ParallelExecutor can run different cores at the same time.
type ParallelExecutor interface {
	Executor
	// Suspend makes the call of Resume that is running c return, and returns at the next.
	Suspend(c *Core)
}

const (
	// timeSlice is the cycles that a core runs before the others get a turn.
	timeSlice = 1 << 22
	// stuckRounds is how often a polling loop must see no change to count as stuck.
	// Values may take a few turns to pass through its variables.
	stuckRounds   = 8
	maxLastRounds = 200
)

// A Wait is what a blocked core waits for.
type Wait struct {
	What string // completes "CPE 3 waits ...": "at a barrier"
	For  uint64 // the CPEs that it waits for, if known
	// Follows marks a wait that is only the result of others being stuck, as a join is.
	Follows bool
	// Joins marks the MPE's wait for every CPE to return.
	Joins bool
	// Register is the register instruction that waits, for a crash dump.
	Register RegisterWait
}

// Block makes the core wait. The runtime function then returns without setting
// results, and is called again later. If it changes anything on such a later
// call and blocks again, it must change Stage too.
func (c *Core) Block(w Wait) { c.State, c.Wait, c.suspend = Blocked, w, true }

// Diagnosing reports whether this call of a blocked function is for a deadlock
// finding, so that it is worth formatting a detailed Wait.
func (c *Core) Diagnosing() bool { return c.diagnosing }

// Yield lets the other cores run once the runtime function has returned.
func (c *Core) Yield() { c.suspend = true }

// NoProgress says that this call changed nothing and would give the same result
// again, as a poll that finds no message. A loop of such calls can be a deadlock.
func (c *Core) NoProgress() { c.noProgress = true }

// IsPolling reports whether the core has done nothing but poll for some turns. Its loop then
// ends each turn, and a Yield would look like progress.
func (c *Core) IsPolling() bool { return c.spins > 1 && !c.busy }

// Progress says that something has changed which a polling loop may be waiting for.
func (c *Core) Progress() {
	if !c.parallel.hasCompany {
		c.Job.Progressed = true
	}
}

// spin serves SiteSpin, which is not called for the first turn.
func (c *Core) spin(turns int64) {
	if turns <= 2 || c.busy {
		c.spins = 0
	}
	c.spins++
	c.busy = false
	// A reply that this turn's load has completed needs no other core to run.
	if c.InFlight == 0 || turns > stuckRounds {
		c.State = Spinning
		c.suspend = true
	}
}

// EndRound follows a turn of each core. It ends a rank whose MPE has exited, once its CPEs have had their time.
func (g *Group) EndRound() {
	g.rounds++
	if g.lastRounds > 0 {
		g.lastRounds--
		g.Process.Exited = g.Process.Exited || g.lastRounds == 0 || !g.Process.HasRunningCPEs()
		g.Job.Progressed = true
	}
}

// Guarded runs f, which may end the rank or the job, outside a call of the host.
func (c *Core) Guarded(f func()) {
	var suspend bool
	defer c.catchStop(&suspend)
	f()
}

// Turn runs the core until it waits, yields or returns.
func (c *Core) Turn(executor Executor) {
	if c.State == Idle || c.Job.Stopped || c.Process.Exited {
		return
	}
	if c.IsMPE() && c.Group.owedRounds > 0 {
		c.Group.owedRounds--
		c.Job.Progressed = true
		return
	}
	if c.State == Blocked {
		stage := c.Stage
		c.Guarded(c.call)
		if c.State != Ready || c.Job.Stopped || c.Process.Exited {
			c.Job.Progressed = c.Job.Progressed || c.Stage != stage || c.State != Blocked
			return
		}
	}
	c.Memory.ForgetUntagged()
	c.endTurn(executor.Resume(c, c.beginTurn()))
}

// beginTurn reports whether it is the core's first.
func (c *Core) beginTurn() (first bool) {
	first = c.fresh
	c.fresh = false
	c.hasSetFlag = false
	c.State = Ready
	c.control.deadline = c.Cycles() + timeSlice
	return first
}

func (c *Core) endTurn(returned bool) {
	if returned {
		c.Guarded(c.finish)
	}
	c.Job.Progressed = c.Job.Progressed || c.State != Spinning || c.spins < stuckRounds
}

// finish follows the return of the core's entry function.
func (c *Core) finish() {
	c.catchUp()
	c.enterIteration(-1)
	if c == c.Process.Main() {
		c.Exit(int(int32(c.arg(0))))
	}
	if c.IsMPE() {
		c.EndThread(c.arg(0))
	}
	c.FlushCache(0, math.MaxInt64)
	for i := range c.Job.Libraries {
		if lib := &c.Job.Libraries[i]; lib.Returned != nil {
			lib.Returned(c)
		}
	}
	c.State = Idle
}

// Deadline returns the virtual time at which the core's turn ends.
func (c *Core) Deadline() int64 { return c.control.deadline }

// SetDeadline changes that. It may be called at any moment, from any thread.
func (c *Core) SetDeadline(cycle int64) { c.control.deadline = cycle }

// BeginTurnAt sets the core's virtual time, and lets a whole turn follow.
func (c *Core) BeginTurnAt(cycle int64) {
	c.control.cycles = cycle
	c.control.deadline = cycle + timeSlice
}

// HasRun reports whether the core has had a turn since it was started.
func (c *Core) HasRun() bool { return !c.fresh }
