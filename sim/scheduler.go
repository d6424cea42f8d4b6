package sim

import (
	"context"
	"math/bits"

	"swsim/cpe"
)

// runJob gives the cores turns until every rank has exited or the job is stopped. If
// ctx ends first, it returns its error.
func runJob(ctx context.Context, job *cpe.Job, executor cpe.ParallelExecutor) error {
	defer preemptAfter(ctx, job)()
	scheduler := NewScheduler(job)
	for c := scheduler.Next(); c != nil; c = scheduler.Next() {
		beginsRound := c.IsMPE() && c.Process.Rank == 0
		if beginsRound && c.HasRun() && ctx.Err() != nil {
			return ctx.Err()
		}
		if beginsRound && scheduler.rounds%roundsPerTick == roundsPerTick-1 && job.Config.Tick != nil {
			job.Config.Tick(c) // cores that often wait never use up a turn
		}
		scheduler.current = nil
		c.Turn(executor)
		mayHaveSpawned := c.IsMPE() && c.Group.Started() != 0 && !job.Done()
		if mayHaveSpawned && !c.Group.RunSpawned(ctx, executor) {
			return ctx.Err()
		}
	}
	return nil
}

// roundsPerTick keeps the ticks of short rounds cheap.
const roundsPerTick = 64

// A Scheduler gives out turns in the serial order: rank by rank, the threads of the MPE before the
// CPEs of each group, of which the seed chooses the first. A debugger can stop between and
// within them, and give extra ones.
type Scheduler struct {
	job           *cpe.Job
	rank          int
	thread, group int
	stage         stage
	rest          uint64
	rounds        uint64 // of all ranks, that have ended
	shuffle       shuffle
	current       *cpe.Core
	deadline      map[*cpe.Core]int64 // of the cores that are paused in the middle of a turn
}

type stage uint8

const (
	beforeMPE stage = iota
	afterMPE
	amongCPEs
)

// NewScheduler returns the scheduler of a job that has not run.
func NewScheduler(job *cpe.Job) *Scheduler {
	return &Scheduler{job: job, deadline: map[*cpe.Core]int64{}}
}

// Next returns the core whose turn it is, or nil when the job is over.
func (s *Scheduler) Next() *cpe.Core {
	job := s.job
	for s.current == nil && !job.Done() {
		process := job.Ranks[s.rank]
		group := process.Groups[s.group]
		first := s.firstCPE()
		switch {
		case s.stage == beforeMPE:
			if thread := process.Threads[s.thread]; s.thread == 0 || thread.State != cpe.Idle {
				s.current = s.unlessDelayed(thread)
			}
			s.thread = (s.thread + 1) % len(process.Threads)
			if s.thread == 0 {
				s.stage = afterMPE
			}
		case s.stage == afterMPE:
			s.rest = bits.RotateLeft64(group.Started(), -first)
			s.stage = amongCPEs
		case s.rest != 0:
			s.current = s.unlessDelayed(group.Cores[(bits.TrailingZeros64(s.rest)+first)%cpe.CPEs])
			s.rest &= s.rest - 1
		case s.group+1 < len(process.Groups):
			group.EndRound()
			s.group++
			s.stage = afterMPE
		default:
			group.EndRound()
			s.group = 0
			s.stage = beforeMPE
			s.rank = (s.rank + 1) % len(job.Ranks)
			if s.rank == 0 {
				s.rounds++
				s.endShuffledRound()
				if !job.Progressed && len(s.deadline) == 0 && !job.Done() {
					stall(job)
				}
				job.Progressed = false
			}
		}
	}
	if job.Done() {
		return nil
	}
	return s.current
}

// Align starts the turn of an MPE afresh at a cycle, as the first of a round. Its
// rank must be the only one, and have no CPE started.
func (s *Scheduler) Align(mpe *cpe.Core, cycles int64) {
	s.current = mpe
	s.stage = afterMPE
	s.thread = 0
	s.group = 0
	s.rest = 0
	s.job.Progressed = true
	mpe.BeginTurnAt(cycles)
}

// A PausingExecutor can also suspend a core without ending its turn.
type PausingExecutor interface {
	cpe.Executor
	// Paused reports whether the last Resume ended so.
	Paused() bool
}

// pausingTurn is an Executor that makes a pause leave no trace.
type pausingTurn struct {
	*Scheduler
	executor         PausingExecutor
	paused, progress bool
}

func (t *pausingTurn) Resume(c *cpe.Core, start bool) bool {
	if deadline, wasPaused := t.deadline[c]; wasPaused {
		c.SetDeadline(deadline)
		delete(t.deadline, c)
	}
	returned := t.executor.Resume(c, start)
	t.paused = t.executor.Paused()
	t.progress = c.Job.Progressed
	if t.paused {
		t.deadline[c] = c.Deadline()
	}
	return returned
}

// Turn gives c a turn, or the rest of one, and reports whether that has ended.
func (s *Scheduler) Turn(c *cpe.Core, executor PausingExecutor) (ended bool) {
	t := pausingTurn{Scheduler: s, executor: executor}
	c.Turn(&t)
	if t.paused {
		s.job.Progressed = t.progress
		return false
	}
	delete(s.deadline, c) // its rank may have exited meanwhile
	if c == s.current {
		s.current = nil
	}
	return true
}
