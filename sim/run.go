package sim

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"

	"swsim/internal/ir"
	"swsim/internal/journal"
	"swsim/internal/machine"
)

// maxJournal is the bytes of input that are kept so that a program can start again.
// After more, CPEs run on several host cores only where that is known to be safe.
const maxJournal = 48 << 20

// A run is a program's dealings with the world, over all the attempts at it.
type run struct {
	*Program
	config  Config
	setup   machine.Config
	journal *journal.Journal
	stdout  *bufio.Writer
	printed [2]int64 // of standard output and error, by any attempt
	attempt attempt
}

// An attempt is one job, with the counts of what it has asked of the world.
type attempt struct {
	job             *machine.Job
	printed         [2]int64
	input, requests int
}

// Run runs the program once, from a fresh state. Runs may overlap.
func (p *Program) Run(ctx context.Context, config Config) (*Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &run{Program: p, config: config, setup: config.machine()}
	s := &r.setup
	r.stdout = bufio.NewWriterSize(once{vital{s.Stdout, cancel}, r, 0}, 32<<10)
	r.journal = journal.New(journal.World{Stdin: afterFlush{r.stdout, nil, s.Stdin}, Files: s.Files,
		InputRead: func() *int { return &r.attempt.input },
		Requests:  func() (int, *int) { return 0, &r.attempt.requests },
		MayDrop:   func(size int) bool { return s.Speculation == nil || size > maxJournal && !r.attempt.job.IsAtStake() },
	})
	s.Stdout, s.Stderr, s.Stdin, s.Files = r.stdout, afterFlush{r.stdout, once{vital{s.Stderr, cancel}, r, 1}, nil}, r.journal, r.journal
	s.Tick = func(c *machine.Core) {
		_ = r.stdout.Flush() // as in afterFlush
		if config.Progress != nil {
			config.Progress(c.Cycles())
		}
	}
	usesCPEs := slices.ContainsFunc(p.Image.Funcs, func(f *ir.Func) bool { return f.Side == ir.CPE })
	keepsState := config.Profile != nil || slices.ContainsFunc(config.Libraries, func(lib machine.Library) bool { return !lib.Restartable })
	if usesCPEs && !keepsState && config.Order != InOrder {
		s.Speculation = &machine.Speculation{CanRestart: r.journal.IsWhole, Eager: config.Order == OutOfOrder}
	}
	for restarts := 0; ; restarts++ {
		result, err := r.tryWithRoom(ctx)
		if !errors.Is(err, machine.ErrSpoiled) {
			if result != nil {
				result.Restarts = restarts
			}
			return result, errors.Join(err, r.journal.Close())
		}
	}
}

func (r *run) try(ctx context.Context) (*Result, error) {
	r.attempt = attempt{}
	var prefault prefaulter
	r.setup.Allocated = prefault.add
	e, err := r.start(max(r.config.Ranks, 1), r.setup, r.config.libraries())
	if err != nil {
		return nil, err
	}
	defer e.close()
	defer prefault.stop()
	job, result := e.job, new(Result)
	r.attempt.job = job
	switch err, flushed := job.Run(ctx, e), r.stdout.Flush(); {
	case errors.Is(err, machine.ErrSpoiled):
		return nil, err
	case err != nil && flushed == nil:
		result.Interrupted, result.Standings = true, job.Standings()
	}
	if job.Finish(); r.config.Inspect != nil {
		r.config.Inspect(job)
	}
	result.Findings, result.Fault, result.Spawned = job.Findings, job.Fault, job.Spawned
	for _, m := range job.Ranks {
		if result.Status == 0 {
			result.Status = m.Status
		}
	}
	return result, errors.Join(e.failure, r.stdout.Flush())
}

// once passes on the part of a stream that no earlier attempt has printed.
type once struct {
	w      io.Writer
	run    *run
	stream int
}

func (o once) Write(p []byte) (int, error) {
	if news := journal.News(p, &o.run.attempt.printed[o.stream], &o.run.printed[o.stream]); len(news) > 0 {
		if _, err := o.w.Write(news); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// A vital writer ends the run when it fails, as SIGPIPE would.
type vital struct {
	w   io.Writer
	end func()
}

func (v vital) Write(p []byte) (int, error) {
	n, err := v.w.Write(p)
	if err != nil {
		v.end()
	}
	return n, err
}

// afterFlush writes out pending standard output before it reads or writes, so
// that prompts and messages come in the program's order.
type afterFlush struct {
	pending *bufio.Writer
	w       io.Writer
	r       io.Reader
}

// An error of the flush stays in pending, and is reported at the end of the run.

func (a afterFlush) Write(p []byte) (int, error) {
	_ = a.pending.Flush()
	return a.w.Write(p)
}

func (a afterFlush) Read(p []byte) (int, error) {
	_ = a.pending.Flush()
	return a.r.Read(p)
}
