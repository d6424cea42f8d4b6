package cpe

import (
	"math"
	"math/bits"
	"slices"

	"swsim/internal/memory"
	"swsim/internal/memory/race"
)

// Running returns the CPEs that have been started and have not returned.
func (g *Group) Running() (cpes uint64) {
	for rest := g.started; rest != 0; rest &= rest - 1 {
		if c := g.Cores[bits.TrailingZeros64(rest)]; c.State != Idle {
			cpes |= c.Mask()
		}
	}
	return cpes
}

// Started returns the CPEs that have been started and not yet joined.
func (g *Group) Started() uint64 { return g.started }

// HasHeardFromCPEs reports whether the MPE is ordered after any work of the CPEs that it has not joined.
func (g *Group) HasHeardFromCPEs() bool {
	return slices.ContainsFunc(g.startedCores(), func(c *Core) bool { return g.Race.Knows(g.Cores[MPE].Thread, c.Number, g.Race.Phase()) })
}

// Spawn starts idle CPEs on function number entry (see Image.FuncAt), after all
// that the MPE has done so far.
func (g *Group) Spawn(cpes uint64, entry int, args ...uint64) {
	mpe := g.Cores[MPE]
	var stamp race.Stamp
	var admitted uint64 // the CPEs of further groups are in every phase
	if g.Number == 0 {
		admitted = cpes
	}
	if g.Process.isQuiet() {
		g.Schedule = Speculative
		g.speculation.preserved = g.speculation.preserved[:0]
		g.beginPhase(admitted)
	} else {
		g.Race.Admit(admitted)
		stamp = mpe.Thread.Release()
	}
	if g.Job.Config.Spawning != nil {
		g.Job.Config.Spawning(mpe, entry)
	}
	if g.Job.Config.Tracer != nil {
		g.Job.Config.Tracer.Spawned(g, cpes, entry)
	}
	g.started = g.started | cpes
	g.LastSpawned = entry
	if kernel := g.kernel(); !kernel.hasRun {
		kernel.hasRun = true
		g.Job.Spawned[g.Job.Image.Funcs[entry].Name] = true
	}
	for ; cpes != 0; cpes &= cpes - 1 {
		c := g.Cores[bits.TrailingZeros64(cpes)]
		c.Thread.Acquire(stamp)
		c.AdvanceTo(mpe.Cycles())
		c.start(entry, args)
		c.control.passed = mpe.control.passed
	}
}

// beginPhase precedes the start of other cores by main, when that is alone. cpes are the first group's.
func (g *Group) beginPhase(cpes uint64) {
	g.phase++
	g.mpeTracked = false
	clear(g.Process.cached)
	g.Process.Main().control.phase = g.phase
	if g.Race.Exhausted() {
		g.forgetRaces()
	}
	g.Race.NewPhase(cpes)
	clear(g.syncPoints)
	g.flags.reset()
}

// forgetRaces restarts logical time, when no record is live.
func (g *Group) forgetRaces() {
	g.Race.Init(len(g.Process.Cores))
	g.Memory.ForgetShadows()
	for _, c := range g.Process.Cores {
		c.checks.ldmShadow = race.Shadow{Size: c.Pad.Size, IsLocal: true}
	}
}

// Join is the MPE's wait for started CPEs. It returns true once they have all
// returned, and orders their work before the MPE's. Until then it blocks.
func (g *Group) Join(cpes uint64) bool {
	mpe := g.Cores[MPE]
	cpes &= g.started
	if running := g.Running() & cpes; running != 0 {
		mpe.Block(Wait{What: "to join the CPEs", For: running, Follows: true, Joins: cpes == g.started})
		return false
	}
	g.started &^= cpes
	spawned, merged := mpe.Cycles(), max(g.Merged, 1)
	g.Schedule = Serial
	g.Merged = 0
	for ; cpes != 0; cpes &= cpes - 1 {
		c := g.Cores[bits.TrailingZeros64(cpes)]
		if !g.Process.isQuiet() {
			mpe.Thread.Acquire(c.Thread.Release())
		}
		mpe.AdvanceTo(spawned + (c.Cycles()-spawned)/merged)
		c.control.cycles = 0 // its next spawn sets it
	}
	g.Process.endPhaseIfQuiet()
	return true
}

// Cancel stops started CPEs wherever they are. They must still be joined.
func (g *Group) Cancel(cpes uint64) {
	for rest := cpes & g.started; rest != 0; rest &= rest - 1 {
		c := g.Cores[bits.TrailingZeros64(rest)]
		c.State = Idle
		c.Stage = 0
		c.FlushCache(0, math.MaxInt64)
		g.cluster.barriers[c.ID] = 0
	}
	g.cluster.released &^= cpes
}

// Meet orders all that some CPEs have done before all that they do next, and
// brings their virtual times together: the effect of a barrier. The caller
// waits until they have all arrived.
func (g *Group) Meet(cpes uint64) {
	libraries := g.Job.Libraries
	for i := range libraries {
		if hook := libraries[i].BeforeBarrier; hook != nil {
			hook(g, cpes)
		}
	}
	g.order(cpes)
	for i := range libraries {
		if hook := libraries[i].AfterBarrier; hook != nil {
			hook(g, cpes)
		}
	}
}

func (g *Group) order(cpes uint64) {
	var latest int64
	inFlight := 0
	for rest := cpes; rest != 0; rest &= rest - 1 {
		c := g.Cores[bits.TrailingZeros64(rest)]
		latest = max(latest, c.Cycles())
		inFlight = inFlight + c.InFlight
	}
	mpe := g.Cores[MPE]
	everyone := cpes == g.started && mpe.State == Blocked && mpe.Wait.Joins && g.Number == 0 && !g.hasCompany()
	for rest := cpes; rest != 0; rest &= rest - 1 {
		g.Cores[bits.TrailingZeros64(rest)].AdvanceTo(latest)
	}
	switch {
	case g.speculation.active && everyone:
		g.endPhase()
	case g.speculation.active:
		g.speculation.aborted.Store(true) // footprints cannot say that only some CPEs are ordered
	case everyone && !g.mpeTracked && inFlight == 0:
		g.Race.NewPhase(cpes)
	default:
		var point race.Clock
		for rest := cpes; rest != 0; rest &= rest - 1 {
			g.Cores[bits.TrailingZeros64(rest)].Thread.ReleaseInto(&point)
		}
		for rest := cpes; rest != 0; rest &= rest - 1 {
			g.Cores[bits.TrailingZeros64(rest)].Thread.AcquireFrom(&point)
		}
	}
}

func (c *Core) start(entry int, args []uint64) {
	c.State = Ready
	c.Entry = entry
	c.fresh = true
	c.checks.lastOverrun = nil
	c.checks.iteration = -1
	c.Site = c.Job.Image.Sites[0]
	for i := range c.Job.Image.Funcs[entry].Params {
		c.setArg(i, 0)
	}
	for i, arg := range args {
		c.setArg(i, int64(arg))
	}
	c.control.iteration = -1
	c.control.nextObject = c.firstObject()
	c.control.objectLimit = c.Memory.StackObjectLimit(c.Number)
	if c.IsMPE() {
		c.control.stackLimit, c.control.stack = c.Process.stackOf(c)
		return
	}
	c.control.phase = c.Group.phase
	c.forgetReadable()
	c.Pad.EndNest()
	c.control.scanLimit = c.Job.privateEnd() - memory.PrivateSegment
	if c.Group.TrackLDM {
		c.control.scanLimit = 8
	}
	privateStart, privateEnd := c.Job.Image.PrivateEnd, c.Job.privateEnd()
	if c.Job.Config.StackInMain {
		privateEnd = (privateStart + privateEnd) / 2 &^ 63
		c.control.stack = c.Job.privateEnd()
		c.control.stackLimit = privateEnd
	} else {
		c.control.stack = c.Pad.Size
		c.setStackLimit()
	}
	c.control.private = privateEnd
	c.control.privateLimit = privateStart
}

// startMain starts the MPE on main(argc, argv).
func (c *Core) startMain() {
	argv := c.Malloc(8*int64(len(c.Job.Config.Args)+1), "argv")
	if argv == nil {
		c.start(c.Job.Image.Main, nil)
		return
	}
	for i, arg := range c.Job.Config.Args {
		if text := c.Malloc(int64(len(arg)+1), "an argument"); text != nil {
			copy(c.Raw(text.Start, text.Size), arg)
			*memory.At[memory.Pointer](c.Memory, c.Place(argv.Start.Add(8*int64(i)))) = text.Start
		}
	}
	noEnvironment := argv.Start.Add(argv.Size - 8)
	c.start(c.Job.Image.Main, []uint64{uint64(len(c.Job.Config.Args)), uint64(argv.Start), uint64(noEnvironment)})
}
