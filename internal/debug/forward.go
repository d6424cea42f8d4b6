package debug

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/debug/expr"
	"swsim/internal/driver/launch"
	"swsim/internal/ir"
)

// A Motion is how far a step goes.
type Motion uint8

const (
	Line        Motion = iota // to the next line, into calls, spawns and regions
	Over                      // to the next line of this function or of a caller
	Instruction               // to the next IR statement
	Out                       // until this function returns
	Past                      // as Over, but not back to an earlier line
)

// ErrOver is the error of a forward command at the end of the program.
var ErrOver = errors.New("the program has ended or cannot go on: go back with reverse-step or reverse-continue, or start again with run")

// A stride is a step that was taken, so that the step back returns to its start.
type stride struct {
	motion        Motion
	from, to      int64
	before, after *cpe.Core // the focus
}

func everyCore(*cpe.Core) bool { return true }

func (s *Session) forwardPursuit() *pursuit {
	return &pursuit{breakpoints: everyCore, watches: s.watches(), findings: true, start: s.state.now}
}

// advance runs a pursuit, past the hits that are to be ignored.
func (s *Session) advance(ctx context.Context, p *pursuit) Stop {
	stop := s.advanceToStop(ctx, p)
	for s.countHit(stop) {
		if stop.Finding != nil {
			p.others = append(p.others, stop.Finding)
		}
		p.start, p.suspect = s.state.now, nil
		stop = s.advanceToStop(ctx, p)
	}
	return stop
}

// advanceToStop runs a pursuit. A finding, or a wait that is cut, takes the program back to
// just before the statement that caused it.
func (s *Session) advanceToStop(ctx context.Context, p *pursuit) Stop {
	for s.pursue(ctx, p); p.redo; s.pursue(ctx, p) {
		s.travel(p.stop.moment)
		p.redo, p.pending = false, nil
	}
	stop := p.stop
	if p.halted && (stop.Reason == Found || p.cut) && stop.moment != 0 && s.canReach(stop.moment) {
		s.travel(stop.moment)
	} else if !p.halted {
		stop = s.ending()
	}
	stop.Others = p.others
	return stop
}

func (s *Session) ending() Stop {
	stop := Stop{Reason: Exited, Core: s.focus.Group.Cores[cpe.MPE], fault: s.Job.Fault}
	if fault := s.Job.Fault; fault != nil {
		stop.Reason, stop.Core = Faulted, s.Job.Ranks[fault.Rank].Cores[fault.Number]
	}
	return stop
}

// Status returns the exit status of a program that has ended.
func (s *Session) Status() (status int) {
	for _, m := range s.Job.Ranks {
		status = cmp.Or(status, m.Status)
	}
	return status
}

// settle ends a command at a stop.
func (s *Session) settle(stop Stop) (Stop, error) {
	stop.moment, s.focus = s.state.now, stop.Core
	s.last = stop
	if s.history.isEmpty() && !s.state.over {
		s.checkpoint()
	}
	if err := errors.Join(s.debuggee.Failure(), s.world.failure); err != nil {
		return stop, fmt.Errorf("%w: %w", launch.ErrSimulator, err)
	}
	return stop, nil
}

// Continue runs all cores until something stops them.
func (s *Session) Continue(ctx context.Context) (Stop, error) {
	if s.state.over {
		return Stop{}, ErrOver
	}
	stop := s.advance(ctx, s.forwardPursuit())
	return s.settle(stop)
}

// Start runs a program that has not started to its first line.
func (s *Session) Start(ctx context.Context) (Stop, error) {
	p := s.forwardPursuit()
	p.goal = s.anyLine(everyCore)
	return s.settle(s.advance(ctx, p))
}

func (s *Session) anyLine(wants func(*cpe.Core) bool) *goal {
	return &goal{points: s.symbols.lineStarts, wants: wants, reached: s.startsLine}
}

// startsLine reports whether a core that has come to a point comes from another line.
func (s *Session) startsLine(c *cpe.Core, point *exe.Point) bool {
	if point.Quiet {
		return false
	}
	last := s.pointIn(c, c.Debug().Frame)
	return last.Quiet || !sameLine(last.Site.Pos, point.Site.Pos)
}

// Step moves the core in focus. For Out, frame is how many calls to leave besides
// the innermost.
func (s *Session) Step(ctx context.Context, motion Motion, frame int) (Stop, error) {
	if !s.Started() {
		return s.Start(ctx)
	}
	c, from := s.focus, s.state.now
	if err := s.checkSteppable(c); err != nil {
		return Stop{}, err
	}
	g, err := s.goalOf(c, motion, frame)
	if err != nil {
		return Stop{}, err
	}
	stop := s.stepCore(ctx, g, motion == Line || motion == Instruction, c)
	if stop.Reason == Stepped && !IsLive(c) {
		stop.Left = c
	}
	if s.state.now > from {
		s.trail = append(s.trail, stride{motion, from, s.state.now, c, stop.Core})
	}
	return s.settle(stop)
}

func (s *Session) checkSteppable(c *cpe.Core) error {
	switch {
	case s.state.over:
		return ErrOver
	case !IsLive(c):
		return fmt.Errorf("%s is not running: choose another core, or go back into its last kernel with reverse-step", s.Name(c))
	}
	return nil
}

// goalOf returns where a step of c ends.
func (s *Session) goalOf(c *cpe.Core, motion Motion, frame int) (*goal, error) {
	stack := s.ownStack(c)
	switch {
	case motion == Instruction:
		return &goal{points: s.symbols.visible, reached: func(*cpe.Core, *exe.Point) bool { return true }}, nil
	case motion == Line || len(stack) == 0:
		return s.anyLine(nil), nil
	case motion == Out && c.IsMPE() && s.returnsToHost(c, frame):
		return nil, errors.New("the caller is native code, in which swsim cannot stop: use step or continue")
	case motion == Out && c.IsMPE() && frame+1 >= len(stack):
		return nil, errors.New("this is the main program, which has no caller: use continue")
	}
	depth, line := stack[0].place, stack[0].Pos
	if motion == Out {
		frame = min(frame, len(stack)-1)
		depth, stack = stack[frame].place-1, stack[frame+1:]
	}
	points := linesOf(stack, motion == Out)
	if motion != Out && c.IsMPE() && s.returnsToHost(c, 0) { // the host may call any function next
		points = append(points, slices.DeleteFunc(slices.Clone(s.symbols.lineStarts), func(p *exe.Point) bool { return p.Frame == stack[0].layout })...)
	}
	if motion == Past {
		points = slices.DeleteFunc(points, func(p *exe.Point) bool {
			return p.Frame == stack[0].layout && p.Site.Pos.File == line.File && p.Site.Pos.Line <= line.Line &&
				!slices.ContainsFunc(stack[1:], func(f *Frame) bool { return f.layout == p.Frame })
		})
	}
	return &goal{points: points, reached: func(c *cpe.Core, point *exe.Point) bool {
		return c.Debug().Frame <= depth && (motion == Out || s.startsLine(c, point))
	}}, nil
}

// linesOf returns the points of some frames' functions at which a line can start.
func linesOf(stack []*Frame, alsoInner bool) (points []*exe.Point) {
	seen := map[*exe.FrameLayout]bool{}
	for _, f := range stack {
		if !seen[f.layout] {
			seen[f.layout] = true
			for _, p := range f.layout.Points {
				if !p.Quiet && (alsoInner || !p.Inner) {
					points = append(points, p)
				}
			}
		}
	}
	return points
}

// stepCore moves one core alone to a goal. If it returns from its kernel first,
// the goal is the next line of its MPE.
func (s *Session) stepCore(ctx context.Context, g *goal, follows bool, c *cpe.Core) Stop {
	st, mpe := s.state, c.Group.Cores[cpe.MPE]
	p := s.forwardPursuit()
	s.steer(follows && c.IsMPE(), c)
	p.goal = &goal{
		points: g.points,
		wants: func(other *cpe.Core) bool {
			return slices.Contains(st.cores, other) || len(st.cores) == 0 && other == mpe
		},
		reached: func(other *cpe.Core, point *exe.Point) bool {
			if other == mpe && c != mpe {
				return s.startsLine(other, point)
			}
			return g.reached(other, point)
		},
	}
	if c != mpe {
		p.goal.points = append(linesOf(s.ownStack(mpe), false), g.points...)
	}
	// While a CPE waits in a step, the others pass their breakpoints.
	p.breakpoints = func(other *cpe.Core) bool {
		return len(st.cores) == 0 || st.cores[0] == other || st.cores[0].IsMPE() && other.Process.Rank == c.Process.Rank
	}
	stop := s.advance(ctx, p)
	if !st.over {
		s.steer(false)
	}
	return stop
}

// Until moves the core in focus until it comes to a location, or its function returns.
func (s *Session) Until(ctx context.Context, location string) (Stop, error) {
	points, err := s.locate(location)
	if err != nil {
		return Stop{}, err
	}
	if !s.Started() {
		if stop, err := s.Start(ctx); stop.Reason != Stepped || err != nil {
			return stop, err
		}
	}
	c := s.focus
	if err := s.checkSteppable(c); err != nil {
		return Stop{}, err
	}
	g := &goal{points: points, reached: s.entersLine}
	if stack := s.ownStack(c); len(stack) > 1 {
		g.points = append(linesOf(stack[1:], true), points...)
		g.reached = func(c *cpe.Core, point *exe.Point) bool {
			return c.Debug().Frame < stack[0].place || slices.Contains(points, point) && s.entersLine(c, point)
		}
	}
	// A line of CPE code is reached by whichever CPE comes first.
	if c.IsMPE() && !slices.ContainsFunc(points, func(p *exe.Point) bool { return p.Frame.Func.Side == ir.MPE }) {
		p := s.forwardPursuit()
		p.goal = &goal{points, func(other *cpe.Core) bool { return other.Group == c.Group }, s.entersLine}
		return s.settle(s.advance(ctx, p))
	}
	stop := s.stepCore(ctx, g, false, c)
	if stop.Reason == Stepped && !IsLive(c) {
		stop.Left = c
	}
	return s.settle(stop)
}

// StepAll moves every running CPE of the rank in focus by Line or Over. If location
// is not empty, it brings each one there instead, unless it is there already.
func (s *Session) StepAll(ctx context.Context, motion Motion, location string) (Stop, error) {
	if s.state.over {
		return Stop{}, ErrOver
	}
	var target *goal
	if location != "" {
		points, err := s.locate(location)
		if err != nil {
			return Stop{}, err
		}
		target = &goal{points: points, reached: s.entersLine}
	}
	if s.focus.Group.Running() == 0 {
		return Stop{}, errors.New("no CPE is running: step into a spawn or a region first")
	}
	var left []*cpe.Core
	var points []*exe.Point
	goals := map[*cpe.Core]*goal{}
	for _, c := range s.focus.Group.Cores[:cpe.CPEs] {
		if !IsLive(c) || target != nil && s.isAt(c, target.points) {
			continue
		}
		if goals[c] = target; target == nil {
			goals[c], _ = s.goalOf(c, motion, 0) // only Out can fail
		}
		if len(left) == 0 || !slices.Equal(goals[c].points, goals[left[len(left)-1]].points) {
			points = append(points, goals[c].points...)
		}
		left = append(left, c)
	}
	from, focus := s.state.now, s.focus
	stop := s.stepEach(ctx, left, goals, points)
	if stop.Reason == Stepped && IsLive(focus) && focus.Group.Running() != 0 {
		stop.Core = focus
	}
	if s.state.now > from {
		s.trail = append(s.trail, stride{motion, from, s.state.now, focus, stop.Core})
	}
	return s.settle(stop)
}

// isAt reports whether a core is on the line of some points.
func (s *Session) isAt(c *cpe.Core, points []*exe.Point) bool {
	top := s.Top(c)
	return slices.ContainsFunc(points, func(p *exe.Point) bool { return p.Frame == top.layout && sameLine(p.Site.Pos, top.Pos) })
}

// stepEach steers the cores that are left, and drops each as it reaches its goal.
func (s *Session) stepEach(ctx context.Context, left []*cpe.Core, goals map[*cpe.Core]*goal, points []*exe.Point) Stop {
	st, mpe := s.state, s.focus.Group.Cores[cpe.MPE]
	stop, p := Stop{Core: s.focus}, s.forwardPursuit()
	p.breakpoints = nil
	p.goal = &goal{
		points: append(points, s.symbols.lineStarts...),
		// If the last ones return instead, the program can rest only at another core's next line.
		wants: func(c *cpe.Core) bool {
			return slices.Contains(st.cores, c) || len(st.cores) == 0 && c.Group == mpe.Group
		},
		reached: func(c *cpe.Core, point *exe.Point) bool {
			if len(st.cores) == 0 {
				return s.startsLine(c, point)
			}
			return slices.Contains(goals[c].points, point) && goals[c].reached(c, point)
		},
	}
	for len(left) > 0 && stop.Reason == Stepped {
		s.steer(false, left...)
		stop = s.advance(ctx, p)
		left = slices.DeleteFunc(left, func(c *cpe.Core) bool { return c == stop.Core || !IsLive(c) })
	}
	if !st.over {
		s.steer(false)
	}
	return stop
}

// Enter brings a CPE that has been spawned but has not run to its first line, so
// that it has a frame. It reports whether c was such a CPE.
func (s *Session) Enter(ctx context.Context, c *cpe.Core) (stop Stop, entered bool, err error) {
	if s.state.over || !s.Started() || !IsLive(c) || len(s.ownStack(c)) > 0 {
		return Stop{}, false, nil
	}
	last := s.last
	s.focus = c
	stop, err = s.settle(s.stepCore(ctx, s.anyLine(nil), false, c))
	if stop.Reason == Stepped {
		s.last.conflict, s.last.fault = last.conflict, last.fault
	}
	return stop, true, err
}

// Result returns what a function that has just returned on c gave back.
func (s *Session) Result(c *cpe.Core, f *ir.Func) (expr.Value, bool) {
	// Code of swsim's headers, such as qsort, may have called it again since.
	if callee := s.pointIn(c, c.Debug().Frame).Callee; len(f.Results) != 1 || callee != f.Name && callee != "" {
		return expr.Value{}, false
	}
	return expr.InFrame(c, c.Control+uint32(cpe.CoreResult), ir.TypeOf(f.Results[0].Value())), true
}
