package sim

import (
	"context"
	"errors"
	"iter"
	"strings"

	"github.com/tetratelabs/wazero/api"

	"swsim/cpe"
	"swsim/internal/compile/cgen"
	"swsim/internal/compile/codegen"
	"swsim/internal/compile/exe"
	"swsim/internal/host/foreign"
	"swsim/internal/host/parallel"
)

// A thread is a coroutine that runs one core at a time, in the code of either back end. It is
// also the context of its calls, which is the cheapest way for the host function to find it.
type thread struct {
	context.Context
	engine    *engine
	instance  api.Module
	core      *cpe.Core
	resume    func() (returned, alive bool)
	stop      func()
	yield     func(returned bool) bool
	unwinding bool

	enters []api.Function // one for each call of WebAssembly that is in progress, since those nest
	depth  int
	args   [3]uint64
	stack  *foreign.Stack // nil until it runs code from the C compiler
	serve  func(*foreign.Request) uint64

	turnEnd  int64 // the core's deadline, while an earlier one stands in for a sample
	interval int64 // between two samples
}

// errUnwind ends the generated code of a thread that is stopped.
var errUnwind = errors.New("the run is over")

func (e *engine) newThread(rank int) *thread {
	t := &thread{Context: context.Background(), engine: e, instance: e.instances[rank], interval: sampleCycles}
	t.serve = t.serveRequest
	t.resume, t.stop = iter.Pull(func(yield func(bool) bool) {
		t.yield = yield
		err := parallel.Catch(func() {
			t.callThunk(uint32(t.core.Entry), 0)
			for yield(true) {
				t.callThunk(uint32(t.core.Entry), 0)
			}
		})
		if err != nil && !t.unwinding {
			fail(t.core, err)
		}
	})
	return t
}

// fail ends the job after generated code has trapped or the host has panicked.
func fail(c *cpe.Core, err error) {
	if strings.Contains(err.Error(), "stack overflow") {
		c.RecursionTooDeep()
	} else {
		c.Crash(err)
	}
}

func (t *thread) suspend() {
	if !t.yield(false) {
		t.unwinding = true
		panic(errUnwind)
	}
}

func (t *thread) close() {
	t.stop()
	if t.stack != nil {
		t.stack.Close()
		t.stack = nil
	}
}

// host serves a call of the host from generated code.
func (t *thread) host(id uint32) {
	c := t.core
	if site := c.Job.Image.Sites[id]; site.Kind == exe.SiteTick && t.engine.tiers != nil && t.sample(site) {
		return
	}
	if c.Host(id) {
		t.suspend()
	}
}

// sampleCycles is the virtual time between two samples of where a core is. A CPE that is found in compiled code
// is looked at less and less often, since that may be only a microsecond of real time.
const (
	sampleCycles    = 1 << 18
	longestInterval = 1 << 22
)

// beginTurn brings the core's deadline forward to its next sample.
func (t *thread) beginTurn() {
	t.turnEnd = t.core.Deadline()
	if t.core.IsMPE() { // its samples choose tiers, and so must be the same in every run
		t.interval = sampleCycles
	}
	t.awaitSample()
}

func (t *thread) awaitSample() { t.core.SetDeadline(min(t.turnEnd, t.core.Cycles()|(t.interval-1))) }

// sample follows the passing of a deadline, and reports whether that was only a sample's.
// The machine sees nothing of those.
func (t *thread) sample(site *exe.Site) bool {
	c := t.core
	deadline := c.Deadline()
	if deadline < 0 { // the run must end
		return false
	}
	samples := (c.Cycles() - deadline + t.interval) / sampleCycles
	if !c.IsMPE() && t.engine.tiers.funcs[site.Owner].compiled.Load() != nil {
		t.interval = min(2*t.interval, longestInterval)
	} else {
		t.interval = sampleCycles
	}
	t.guarded(func() { t.engine.tiers.addSamples(c, site.Owner, samples) })
	if c.Cycles() > t.turnEnd {
		return false
	}
	t.awaitSample()
	return true
}

// guarded runs f, which may end the job, and does not return if that is so.
func (t *thread) guarded(f func()) {
	ended := true
	t.core.Guarded(func() {
		f()
		ended = false
	})
	for ended {
		t.suspend()
	}
}

// callThunk calls the thunk in a slot of the table.
func (t *thread) callThunk(slot, argument uint32) {
	if tiers := t.engine.tiers; tiers != nil && int(slot) < tiers.lazy.Funcs() {
		if code := tiers.funcs[slot].compiled.Load(); code != nil && t.callForeign(code.thunk, argument) {
			return
		}
	}
	t.callWasm(slot, argument)
}

func (t *thread) callWasm(slot, argument uint32) {
	if t.depth == len(t.enters) {
		t.enters = append(t.enters, t.instance.ExportedFunction(codegen.Enter))
	}
	t.depth++
	t.args = [...]uint64{uint64(t.core.Control), uint64(argument), uint64(slot)}
	if err := t.enters[t.depth-1].CallWithStack(t, t.args[:]); err != nil {
		panic(err)
	}
	t.depth--
}

// callForeign reports false if there is no such function, or no room for its stack.
func (t *thread) callForeign(f foreign.Function, argument uint32) bool {
	if f != 0 && t.stack == nil {
		t.stack, _ = foreign.NewStack(t.engine.tiers.table)
	}
	if f == 0 || t.stack == nil {
		return false
	}
	t.stack.Call(f, t.core.Memory.Bytes, t.core.Control, argument, t.serve)
	return true
}

func (t *thread) serveRequest(r *foreign.Request) uint64 {
	switch r.Kind {
	case int64(codegen.ImportHost):
		t.host(uint32(r.Args[1]))
	case int64(codegen.ImportMath):
		return applyMath(r.Args[0], r.Args[1], r.Args[2])
	case int64(codegen.ImportCross):
		t.engine.tiers.noteCallFromCompiled(int(r.Args[1]))
		t.cross(int(r.Args[1]))
	case cgen.CallSlot:
		if slot := int(r.Args[2]); slot < t.engine.tiers.lazy.Funcs() {
			t.engine.tiers.noteCallFromCompiled(slot)
		}
		t.callThunk(uint32(r.Args[2]), uint32(r.Args[1]))
	default:
		panic("compiled code has trapped")
	}
	return 0
}

// cross runs a function for a stub.
func (t *thread) cross(i int) {
	tiers := t.engine.tiers
	f := &tiers.funcs[i]
	if tiers.lazy.Tier(i) == codegen.NoCode {
		t.guarded(func() { tiers.firstCall(t.core, i) })
	} else if tiers.lazy.Source(i) != i && !f.hasCode() {
		tiers.installOutlined(i)
	}
	if code := f.compiled.Load(); code != nil && t.callForeign(code.entrance, 0) {
		return
	}
	t.callWasm(tiers.entranceOf(i), tiers.lazy.CodeSlot(i))
}

func (t *thread) crossFromWasm(i int) {
	start := t.core.Cycles()
	t.cross(i)
	t.engine.tiers.noteCallFromWasm(i, t.core.Cycles()-start)
}
