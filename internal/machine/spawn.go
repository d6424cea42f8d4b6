package machine

import (
	"math/bits"

	"swsim/internal/race"
)

// Running returns the CPEs that have been started and have not returned.
func (m *Machine) Running() (cpes uint64) {
	for rest := m.started; rest != 0; rest &= rest - 1 {
		if c := m.Cores[bits.TrailingZeros64(rest)]; c.State != Idle {
			cpes |= c.Mask()
		}
	}
	return cpes
}

// Started returns the CPEs that have been started and not yet joined.
func (m *Machine) Started() uint64 { return m.started }

// Spawn starts idle CPEs on function number entry (see Image.FuncAt), after all
// that the MPE has done so far.
func (m *Machine) Spawn(cpes uint64, entry int, args ...uint64) {
	mpe := m.Cores[MPE]
	var stamp race.Stamp
	if m.started == 0 {
		m.phase++
		m.mpeTracked = false
		m.Schedule = Speculative
		m.speculation.preserved = m.speculation.preserved[:0]
		m.newPhase(cpes)
		mpe.control.phase = m.phase
	} else {
		m.Race.Admit(cpes)
		stamp = mpe.Thread.Release()
	}
	if m.Tracer != nil {
		m.Tracer.Spawned(m, cpes, entry)
	}
	m.started, m.LastSpawned = m.started|cpes, entry
	if kernel := m.kernel(); !kernel.hasRun {
		kernel.hasRun = true
		m.Spawned[m.Image.Funcs[entry].Name] = true
	}
	for ; cpes != 0; cpes &= cpes - 1 {
		c := m.Cores[bits.TrailingZeros64(cpes)]
		c.Thread.Acquire(stamp)
		c.AdvanceTo(mpe.Cycles())
		c.start(entry, args)
	}
}

func (m *Machine) newPhase(cpes uint64) {
	if m.Race.Exhausted() {
		m.forgetRaces()
	}
	m.Race.NewPhase(cpes)
	clear(m.syncPoints)
}

// forgetRaces restarts logical time, when no record is live.
func (m *Machine) forgetRaces() {
	m.Race = race.Detector{}
	m.Race.Init()
	for i := range m.lasting.count {
		m.lasting.at(i).shadow = nil
	}
	for _, c := range m.Cores {
		c.ldmShadow, c.stackObjects = race.Shadow{Size: c.Pad.Size}, nil
	}
}

// Join is the MPE's wait for started CPEs. It returns true once they have all
// returned, and orders their work before the MPE's. Until then it blocks.
func (m *Machine) Join(cpes uint64) bool {
	mpe := m.Cores[MPE]
	cpes &= m.started
	if running := m.Running() & cpes; running != 0 {
		mpe.Block(Wait{What: "to join the CPEs", For: running, Follows: true, Joins: cpes == m.started})
		return false
	}
	m.started &^= cpes
	spawned, merged := mpe.Cycles(), max(m.Merged, 1)
	m.Schedule = Serial
	m.Merged = 0
	for ; cpes != 0; cpes &= cpes - 1 {
		c := m.Cores[bits.TrailingZeros64(cpes)]
		if m.started != 0 {
			mpe.Thread.Acquire(c.Thread.Release())
		}
		mpe.AdvanceTo(spawned + (c.Cycles()-spawned)/merged)
		c.control.cycles = 0 // its next spawn sets it
	}
	if m.started == 0 {
		mpe.control.phase = 0
	}
	return true
}

// Meet orders all that some CPEs have done before all that they do next, and
// brings their virtual times together: the effect of a barrier. The caller
// waits until they have all arrived.
func (m *Machine) Meet(cpes uint64) {
	var latest int64
	inFlight := 0
	for rest := cpes; rest != 0; rest &= rest - 1 {
		c := m.Cores[bits.TrailingZeros64(rest)]
		latest, inFlight = max(latest, c.Cycles()), inFlight+c.InFlight
	}
	mpe := m.Cores[MPE]
	everyone := cpes == m.started && mpe.State == Blocked && mpe.Wait.Joins
	for rest := cpes; rest != 0; rest &= rest - 1 {
		m.Cores[bits.TrailingZeros64(rest)].AdvanceTo(latest)
	}
	switch {
	case m.speculation.active && everyone:
		m.endPhase()
	case m.speculation.active:
		m.speculation.aborted.Store(true) // footprints cannot say that only some CPEs are ordered
	case everyone && !m.mpeTracked && inFlight == 0:
		m.Race.NewPhase(cpes)
	default:
		var point race.Clock
		for rest := cpes; rest != 0; rest &= rest - 1 {
			m.Cores[bits.TrailingZeros64(rest)].Thread.ReleaseInto(&point)
		}
		for rest := cpes; rest != 0; rest &= rest - 1 {
			m.Cores[bits.TrailingZeros64(rest)].Thread.AcquireFrom(&point)
		}
	}
}

func (job *Job) hostStack() int64 {
	if job.HostStack > 0 {
		return min(job.HostStack, stackTop-stackBottom)
	}
	return stackTop - stackBottom
}

func (c *Core) start(entry int, args []uint64) {
	c.State, c.Entry, c.fresh, c.strayed, c.iteration = Ready, entry, true, nil, -1
	c.Site = c.Image.Sites[0]
	for i := range c.Image.Funcs[entry].Params {
		c.setArg(i, 0)
	}
	for i, arg := range args {
		c.setArg(i, int64(arg))
	}
	c.control.iteration = -1
	c.control.nextObject = c.firstObject()
	if c.IsMPE() {
		c.control.objectLimit = FirstStaticObject
		c.control.stack = SharedSegment + stackTop
		c.control.stackLimit = SharedSegment + stackTop - c.hostStack()
		return
	}
	c.control.phase = c.phase
	c.forgetReadable()
	c.endDoubts()
	c.control.scanLimit = PrivateEnd - PrivateSegment
	if c.TrackLDM {
		c.control.scanLimit = 8
	}
	c.control.objectLimit = c.firstObject() + cpeObjects
	privateStart, privateEnd := c.Image.privateEnd, int64(PrivateEnd)
	if c.StackInMain {
		privateEnd = (privateStart + privateEnd) / 2 &^ 63
		c.control.stack = PrivateEnd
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
	argv := c.Malloc(8*int64(len(c.Args)+1), "argv")
	if argv == nil {
		c.start(c.Image.Main, nil)
		return
	}
	for i, arg := range c.Args {
		if text := c.Malloc(int64(len(arg)+1), "an argument"); text != nil {
			copy(c.Raw(text.Start, text.Size), arg)
			*inPlace[Pointer](c.Machine, c.Place(argv.Start.Add(8*int64(i)))) = text.Start
		}
	}
	noEnvironment := argv.Start.Add(argv.Size - 8)
	c.start(c.Image.Main, []uint64{uint64(len(c.Args)), uint64(argv.Start), uint64(noEnvironment)})
}
