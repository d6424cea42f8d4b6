package machine

import (
	"context"
	"math/bits"
)

// Run gives the cores turns until every rank has exited or the job is stopped. If
// ctx ends first, Run returns its error.
func (job *Job) Run(ctx context.Context, executor ParallelExecutor) error {
	defer job.hurryAfter(ctx)()
	job.executor = executor
	rota := NewRota(job)
	for c := rota.Next(); c != nil; c = rota.Next() {
		if c == job.Ranks[0].Cores[MPE] && !c.fresh && ctx.Err() != nil {
			return ctx.Err()
		}
		rota.current = nil
		if c.IsMPE() && c.owedRounds > 0 {
			c.owedRounds--
			job.progress = true
			continue
		}
		c.Turn(executor)
		if c.IsMPE() && c.started != 0 && !job.Done() {
			c.runSpawned(ctx)
		}
		if c.speculation.interrupted {
			return ctx.Err()
		}
	}
	return nil
}

func (job *Job) firstCPE() int { return int(job.Seed % CPEs) }

// A Rota gives out turns in the canonical order: rank by rank, the MPE before the
// CPEs, of which the seed chooses the first. A debugger can stop between and
// within them, and give extra ones.
type Rota struct {
	job      *Job
	rank     int
	stage    rotaStage
	rest     uint64
	current  *Core
	deadline map[*Core]int64 // of the cores that are paused in the middle of a turn
}

type rotaStage uint8

const (
	beforeMPE rotaStage = iota
	afterMPE
	amongCPEs
)

// NewRota returns the rota of a job that has not run.
func NewRota(job *Job) *Rota { return &Rota{job: job, deadline: map[*Core]int64{}} }

// Next returns the core whose turn it is, or nil when the job is over.
func (r *Rota) Next() *Core {
	job := r.job
	for r.current == nil && !job.Done() {
		switch m, first := job.Ranks[r.rank], job.firstCPE(); {
		case r.stage == beforeMPE:
			r.current, r.stage = m.Cores[MPE], afterMPE
		case r.stage == afterMPE:
			r.rest, r.stage = bits.RotateLeft64(m.started, -first), amongCPEs
		case r.rest != 0:
			r.current = m.Cores[(bits.TrailingZeros64(r.rest)+first)%CPEs]
			r.rest &= r.rest - 1
		default:
			m.Rounds++
			m.countLastRound()
			if r.stage, r.rank = beforeMPE, (r.rank+1)%len(job.Ranks); r.rank == 0 {
				if !job.progress && len(r.deadline) == 0 && !job.Done() {
					job.stall()
				}
				job.progress = false
			}
		}
	}
	if job.Done() {
		return nil
	}
	return r.current
}

// Align starts the turn of an MPE afresh at a cycle, as the first of a round. Its
// rank must be the only one, and have no CPE started.
func (r *Rota) Align(mpe *Core, cycles int64) {
	r.current, r.stage, r.rest, r.job.progress = mpe, afterMPE, 0, true
	mpe.control.cycles = cycles
	mpe.control.deadline = cycles + timeSlice
}

// A PausingExecutor can also suspend a core without ending its turn.
type PausingExecutor interface {
	Executor
	// Paused reports whether the last Resume ended so.
	Paused() bool
}

// rotaTurn is an Executor that makes a pause leave no trace.
type rotaTurn struct {
	*Rota
	executor         PausingExecutor
	paused, progress bool
}

func (t *rotaTurn) Resume(c *Core, start bool) bool {
	if deadline, wasPaused := t.deadline[c]; wasPaused {
		c.control.deadline = deadline
		delete(t.deadline, c)
	}
	returned := t.executor.Resume(c, start)
	if t.paused, t.progress = t.executor.Paused(), c.progress; t.paused {
		t.deadline[c] = c.control.deadline
	}
	return returned
}

// Turn gives c a turn, or the rest of one, and reports whether that has ended.
func (r *Rota) Turn(c *Core, executor PausingExecutor) (ended bool) {
	t := rotaTurn{Rota: r, executor: executor}
	if c.Turn(&t); t.paused {
		r.job.progress = t.progress
		return false
	}
	delete(r.deadline, c) // its rank may have exited meanwhile
	if c == r.current {
		r.current = nil
	}
	return true
}
