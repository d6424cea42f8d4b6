package sim

import (
	"context"
	"iter"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"swsim/cpe"
	"swsim/internal/compile/codegen"
	"swsim/internal/compile/lir"
	"swsim/internal/diag"
	"swsim/internal/host/bridge"
	"swsim/internal/ir"
)

// A Debuggee is a job of a debug build. Its owner gives the cores their turns,
// serves their host calls, and can save and restore their native stacks.
type Debuggee struct {
	Job *cpe.Job
	// Host serves a call in place of Core.Host, and returns whether to suspend.
	Host func(c *cpe.Core, site uint32) bool

	program *Program
	engine  *engine
	threads map[*cpe.Core]*debugThread
}

// A debugThread runs one core for the whole job, inside one call, since wazero's
// snapshots belong to a call.
type debugThread struct {
	context.Context
	*Debuggee
	core      *cpe.Core
	resume    func() (returned, alive bool)
	stop      func()
	yield     func(returned bool) bool
	unwinding bool

	snapshotter experimental.Snapshotter
	idle        *stack // between two functions
	saved       *stack // where it is, if it has not run since that was saved or restored
	restoring   bool   // saved is yet to take effect
}

// A stack is a snapshot that can be restored many times. wazero's own are good
// for once, so each restore repeats the host call, which takes a new one.
type stack struct{ experimental.Snapshot }

// Stacks are the native stacks of all cores at one time.
type Stacks map[*cpe.Core]*stack

// Debug compiles a lowered program with stop points, and prepares its job. If
// that is not possible it returns nil, with a finding or an error. hosts is nil without native code.
func Debug(prog *ir.Program, config Config, hosts *bridge.Run, diags *diag.List) (*Debuggee, error) {
	program, err := compile(prog, config, lir.Options{Debug: true, NoInline: true, NoHoist: config.NoHoist}, diags)
	if program == nil {
		return nil, err
	}
	e, err := program.start(max(config.Ranks, 1), config.jobConfig(), config.libraries(), hosts, nil)
	if err != nil {
		_ = program.Close() // it only frees the code
		return nil, reportAddressSpace(err, diags)
	}
	return &Debuggee{Job: e.job, program: program, engine: e, threads: map[*cpe.Core]*debugThread{}}, nil
}

// Restart replaces the job with a new one. If that fails, the old one stays.
func (d *Debuggee) Restart(config Config, hosts *bridge.Run) error {
	e, err := d.program.start(max(config.Ranks, 1), config.jobConfig(), config.libraries(), hosts, nil)
	if err != nil {
		return err
	}
	d.closeJob()
	d.engine = e
	d.Job = e.job
	return nil
}

func (d *Debuggee) closeJob() {
	for _, t := range d.threads {
		t.stop()
	}
	clear(d.threads)
	d.engine.close()
}

// Failure returns the failure of swsim itself that ended the job, if any.
func (d *Debuggee) Failure() error { return d.Job.Failure }

// Close releases the job's memory and code.
func (d *Debuggee) Close() error {
	d.closeJob()
	return d.program.Close()
}

type threadKey struct{}

func (t *debugThread) Value(key any) any {
	if key == (threadKey{}) {
		return t
	}
	return t.Context.Value(key)
}

func debugHostCall(ctx context.Context, args []uint64) {
	t, site := ctx.Value(threadKey{}).(*debugThread), uint32(args[1])
	args[0] = 0
	switch {
	case t.saved != nil && !t.restoring:
		t.saved.Snapshot = t.snapshotter.Snapshot()
		t.saved = nil
		return
	case t.idle == nil:
		t.snapshotter = experimental.GetSnapshotter(ctx)
		t.idle = &stack{t.snapshotter.Snapshot()}
	case site != 0 && !t.Host(t.core, site):
		return
	}
	if !t.yield(site == 0) {
		t.unwinding = true
		panic(errUnwind)
	}
	if t.restoring {
		t.restoring = false
		t.saved.Restore([]uint64{1})
	}
	t.saved = nil
}

// thread returns the thread of a core. A new one is left waiting for a function.
func (d *Debuggee) thread(c *cpe.Core) *debugThread {
	if t := d.threads[c]; t != nil {
		return t
	}
	t := &debugThread{Context: experimental.WithSnapshotter(context.Background()), Debuggee: d, core: c}
	serve := d.engine.instances[c.Process.Rank].ExportedFunction(codegen.Serve)
	t.resume, t.stop = iter.Pull(func(yield func(bool) bool) { t.serve(serve, yield) })
	t.resume()
	d.threads[c] = t
	return t
}

// serve calls again after a trap, so that the job can be taken back to before it.
func (t *debugThread) serve(function api.Function, yield func(bool) bool) {
	trapped := false
	t.yield = func(returned bool) bool {
		returned = returned && !trapped
		trapped = false
		return yield(returned)
	}
	for {
		err := function.CallWithStack(t, []uint64{uint64(t.core.Control)})
		if t.unwinding {
			return
		}
		fail(t.core, err)
		trapped = true
	}
}

// Resume implements cpe.Executor.
func (d *Debuggee) Resume(c *cpe.Core, start bool) bool {
	t := d.thread(c)
	if start {
		c.StartDebug()
	}
	returned, _ := t.resume()
	return returned
}

// SaveStacks returns the stacks as they are between two calls of Resume.
func (d *Debuggee) SaveStacks() Stacks {
	stacks := Stacks{}
	for c, t := range d.threads {
		if c.State == cpe.Idle {
			continue
		}
		if t.saved == nil {
			t.saved = &stack{t.snapshotter.Snapshot()}
		}
		stacks[c] = t.saved
	}
	return stacks
}

// RestoreStacks takes the cores back to stacks. The caller restores the rest of the job.
func (d *Debuggee) RestoreStacks(stacks Stacks) {
	d.Job.Failure = nil
	for c, t := range d.threads {
		t.saved = stacks[c]
		t.restoring = true
		if t.saved == nil {
			t.saved = t.idle
		}
	}
}
