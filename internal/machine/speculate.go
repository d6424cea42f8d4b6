package machine

import (
	"context"
	"errors"
	"time"
)

// CPEs that are not known to be independent still run on all host cores, on the
// bet that nobody can tell. Nothing is kept for undoing that. If they race, or
// make a new finding, the bet is lost: the job is spoiled before it has any
// effect on the world, and the program starts again without that bet. So the
// result is always that of the canonical order, and a bet may depend on the host.

// ErrSpoiled ends a job that must be run again from its start, with the same Speculation.
var ErrSpoiled = errors.New("the cores have run out of order in a way that shows")

// Speculation is what the attempts at one run have in common.
type Speculation struct {
	// CanRestart reports whether the program could be started again unnoticed.
	CanRestart func() bool
	// Eager bets wherever it is allowed, however likely the loss. It is for tests.
	Eager bool

	began        time.Time
	lost         map[int]bool // by kernel
	costlyLosses int
}

// cheapRestart is the time up to which a lost bet hardly matters. After a later
// loss no bet is made, but for the one that Independent cores keep to their bounds.
const cheapRestart = 250 * time.Millisecond

func (s *Speculation) isEager() bool { return s != nil && s.Eager }

func (s *Speculation) isCheap() bool { return s.Eager || time.Since(s.began) < cheapRestart }

func (m *Machine) mayBet() bool {
	s := m.Speculation
	return s != nil && s.costlyLosses == 0 && !s.lost[m.LastSpawned] && s.CanRestart()
}

// workersFor returns how many host cores may run the kernel in a mode.
func (m *Machine) workersFor(how mode) int {
	if s := m.Speculation; how == alongside && (s == nil || s.lost[m.LastSpawned] || s.costlyLosses > 1) {
		return 1
	}
	return m.crew.size
}

// maySpill reports whether an access may go on to the element that its subscript
// spills into. That is outside the proof that cores are Independent.
func (c *Core) maySpill() bool {
	switch {
	case c.mode != alongside || c.Speculation == nil:
	case !c.Speculation.CanRestart():
		return false
	case c.workersFor(alongside) > 1:
		c.spoil()
	}
	return true
}

// A kernel is what the runs of a spawned function have shown.
type kernel struct {
	wasLong bool // its last round was worth several host cores
	entry   int
	runs    int
	round   int // of the scheduler, since the latest spawn
	// Each is the first round from which nothing would have lost a bet, in this run
	// and in the one before.
	calm, wasCalm int
}

func (m *Machine) kernel() *kernel { return &m.kernels[m.LastSpawned] }

func (k *kernel) spawned(entry int) {
	k.entry, k.runs, k.round, k.calm, k.wasCalm = entry, k.runs+1, 0, 0, k.calm
}

// isCalm reports whether no bet on the coming round would have been lost so far.
func (k *kernel) isCalm() bool { return k.round >= k.wasCalm && (k.calm == 0 || k.round > k.calm) }

// distrust keeps a kernel from bets on rounds like this one.
func (m *Machine) distrust() { k := m.kernel(); k.calm = max(k.round, 1) }

// Entangle precedes anything whose effect may depend on how far the other cores
// have come, or that concerns their state. If that loses a bet, it does not return.
func (c *Core) Entangle() {
	switch {
	case c.mode == alongside:
		c.Exclusive()
	case c.mode != inTurn || c.earlyTurns > 0:
		c.spoil()
	case c.started != 0:
		c.distrust()
		c.mustSettle()
	}
}

func (c *Core) mustSettle() {
	if c.listing && !c.settle() {
		c.spoil()
	}
}

// noteRace is Entangle for a conflict. Which access is named as the other depends
// on the order of all the records of the phase.
func (c *Core) noteRace() {
	if c.Entangle(); c.hasReplayed() {
		c.spoil()
	}
}

func (c *Core) spoil() {
	c.spoiled.Store(c.kernel())
	c.Halt()
	panic(stop{})
}

// IsAtStake reports whether a bet is open, which only a restart could make good.
func (job *Job) IsAtStake() bool {
	for _, m := range job.Ranks {
		if m.earlyTurns > 0 || m.listing || m.hasReplayed() {
			return true
		}
	}
	return false
}

func (job *Job) isSpoiled() bool { return job.spoiled.Load() != nil }

// lose keeps later attempts from the bet that has spoiled the job.
func (job *Job) lose() error {
	s := job.Speculation
	if s.lost == nil {
		s.lost = map[int]bool{}
	}
	// With several kernels at once, the bet may have been on another than the last.
	entry := job.spoiled.Load().entry
	blamedBefore := s.lost[entry]
	if s.lost[entry] = true; blamedBefore || !s.isCheap() {
		s.costlyLosses++
	}
	return ErrSpoiled
}

// startRound precedes the turns of the CPEs, and does what it can of them on all host cores.
func (m *Machine) startRound(ctx context.Context, executor Executor) {
	k, eager := m.kernel(), m.Speculation.isEager()
	if m.isNewPhase {
		m.isNewPhase = false
		m.startListing()
	}
	switch {
	case m.Sharing == Independent:
		m.runToEnd(ctx, executor, alongside)
	case m.Sharing == Isolated:
		if m.Sharing = Interacting; !m.TrackLDM && m.mayBet() && (eager || k.isCalm() && (k.runs > 1 || m.Speculation.isCheap())) {
			m.runOnTrial(ctx, executor)
		}
	case m.Region.IsValid():
		// The iterations of its loops have clocks that a list of accesses does not keep.
	case !m.mayBet():
	case eager || k.wasLong && k.isCalm() && m.crew.size > 1:
		m.runEarly(executor)
	default:
		m.roundBegan = time.Now()
	}
	k.round++
}

// endRound follows the turns of the CPEs.
func (m *Machine) endRound() {
	m.Rounds++
	if !m.roundBegan.IsZero() {
		m.kernel().wasLong, m.roundBegan = time.Since(m.roundBegan) > 4*soloTime, time.Time{}
	}
	if m.countLastRound(); m.listing {
		m.review()
	}
}
