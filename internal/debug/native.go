package debug

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"time"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/debug/snapshot"
	"swsim/internal/host/bridge"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/sim"
)

// A native host cannot go back, so the history starts again each time that one has run. That takes a
// checkpoint, which a host that makes many short calls cannot afford. Then the history stays empty until
// something stops the program, and code runs with a check on each access, since nothing can be repeated.

// HorizonText explains a stop whose Reason is Horizon.
const HorizonText = "Going back ends here: native code ran before this, and cannot be undone."

var errNoHistory = errors.New("going back ends here: native code has just run, and cannot be undone")

// freeRestartCost is the time that such checkpoints may take, besides a share of the whole.
const (
	freeRestartCost = 2 * time.Second
	restartShare    = 4
)

// HasNativeCode reports whether the program has a host, which Digest does not cover.
func (s *Session) HasNativeCode() bool { return s.hosts != nil }

func (h *history) isEmpty() bool { return len(h.checkpoints) == 0 }

// start returns the moment after which the history begins.
func (h *history) start() int64 { return h.checkpoints[0].moment }

// mayCheckpoint reports false while a host may be changing memory, and where one has ended the job.
func (s *Session) mayCheckpoint() bool {
	return s.hosts == nil || !s.hosts.IsBusy() && !(s.history.isEmpty() && s.Job.Done())
}

// canReach reports whether the history holds a moment.
func (s *Session) canReach(moment int64) bool {
	return s.hosts == nil || !s.history.isEmpty() && moment > s.history.start()
}

func (s *Session) prepareHosts(config *sim.Config) (err error) {
	if config.Native == nil {
		return nil
	}
	s.hosts, config.Stdout, config.Stderr, err = config.Native.NewRun(config.Host, cmp.Or(config.Stdout, io.Discard), cmp.Or(config.Stderr, io.Discard))
	if err != nil {
		return err
	}
	s.hosts.Interrupted = func() bool { return s.world.guard.Context.Err() != nil }
	s.hosts.Flush = func() { s.world.flush() }
	s.hosts.Resumed = s.restartHistory
	s.hosts.Met = s.adopt
	return nil
}

func (s *Session) restartHistory() {
	h, p := &s.history, s.pursuit
	h.checkpoints = nil
	h.interventions = nil
	h.launches = nil
	h.unsaved = 0
	mayStop := p.goal != nil || len(p.watches) > 0 || len(s.breakpoints) > 0 && s.mayHitBreakpoint()
	h.wanted = mayStop || h.restartCost < freeRestartCost+time.Since(h.begun)/restartShare
}

// mayHitBreakpoint reports whether the call that the host is about to make can reach one.
func (s *Session) mayHitBreakpoint() bool {
	reached := s.symbols.reach(s.Program, bridge.Callee(s.running))
	isReached := func(p *exe.Point) bool {
		return reached[p.Frame.Func] || p.Frame.Func.Side == ir.CPE && s.running.Group.Started() != 0
	}
	return slices.ContainsFunc(s.breakpoints, func(b *Breakpoint) bool { return slices.ContainsFunc(b.points, isReached) })
}

// adopt adds memory of the host to the checkpoints that were taken before simulated code knew of it.
func (s *Session) adopt(bytes []byte) {
	var taken []*snapshot.Snapshot
	for _, c := range s.history.checkpoints {
		taken = append(taken, c.data)
	}
	if len(taken) > 0 {
		snapshot.Adopt(bytes, taken...)
	}
}

// besideHost describes the memory of a process whose host has threads that may be using the rest.
func besideHost(p *cpe.Process) snapshot.Memory {
	end := p.Job.Image.Native.End
	used := func(visit func(from, to int64)) {
		p.Group.UsedMemory(func(from, to int64) {
			if from == memory.StaticStart {
				from = end - memory.SharedSegment
			}
			visit(from, to)
		})
	}
	lent := func(visit func(from, to int64)) {
		p.Memory.NativeObjects(end, func(o *memory.Object) {
			place := int64(uint32(o.Start))
			visit(place, place+o.Size)
		})
	}
	return snapshot.Memory{Bytes: p.Memory.Bytes, Used: used, Lent: lent}
}

// restartHosts starts a new job, in new processes.
func (s *Session) restartHosts() error {
	if !s.Started() {
		return nil
	}
	if s.state.comparison != nil {
		return errors.New("with native code and --compare the program cannot start again: quit, and debug it anew")
	}
	s.state.over = true
	s.history.checkpoints = nil
	if err := s.closeWorld(); err != nil {
		return err
	}
	config, err := s.openWorld()
	if err == nil {
		err = s.debuggee.Restart(config, s.hosts)
	}
	if err != nil {
		return err
	}
	for _, w := range s.watches() {
		w.core = s.debuggee.Job.Ranks[w.core.Process.Rank].Cores[w.core.Number]
	}
	s.pursuit = new(pursuit)
	s.begin(nil)
	return nil
}

// withNativeFrames returns the simulated frames of an MPE with those of its host among them.
func (s *Session) withNativeFrames(mpe *cpe.Core, own []*Frame) (stack []*Frame) {
	if s.hosts == nil {
		return own
	}
	for _, crossing := range bridge.Crossings(mpe) {
		for len(own) > 0 && own[0].place != crossing.Below {
			stack = append(stack, own[0])
			own = own[1:]
		}
		for _, f := range crossing.Frames {
			stack = append(stack, &Frame{Core: mpe, Func: &ir.Func{Display: f.Function, Language: ir.C}, Pos: f.Pos, IsNative: true, session: s})
		}
	}
	return append(stack, own...)
}

// returnsToHost reports whether the caller of one of an MPE's frames is native code.
func (s *Session) returnsToHost(mpe *cpe.Core, frame int) bool {
	stack := s.Stack(mpe)
	return frame+1 < len(stack) && stack[frame+1].IsNative
}
