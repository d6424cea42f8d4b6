package debug

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

// firstWindow is how many of a core's points a step back examines at first. Each
// further window is windowGrowth times as long.
const (
	firstWindow  = 1 << 10
	windowGrowth = 1 << 6
)

// ErrNotStarted is the error of a command that needs a running program.
var ErrNotStarted = errors.New("the program has not started: use run or step")

// limit returns the first moment that is not in the past.
func (s *Session) limit() int64 {
	if s.state.over {
		return s.state.now + 1
	}
	return s.state.now
}

// scan replays from where the program is up to the moment until, and returns the
// last stop before the moment limit.
func (s *Session) scan(ctx context.Context, p pursuit, until, limit int64) (last Stop, found bool) {
	p.until = until
	p.record = func(stop Stop) {
		if stop.moment < limit && stop.moment >= max(last.moment, 1) {
			last, found = stop, true
		}
	}
	s.pursue(ctx, &p)
	return last, found
}

// A search looks at one window first, since replay is slow where it looks. A window is a launch, or
// else so many moments. Each further look takes searchGrowth times as many.
const (
	windowMoments   = 1 << 22
	searchGrowth    = 4
	maxSearchWindow = 1 << 30
)

// windowStart returns the moment that is some windows before another, or 0 if no checkpoint is needed there.
func (h *history) windowStart(end, windows int64) int64 {
	from := h.before(end).moment
	first, _ := h.findLaunch(from + 1)
	last, _ := h.findLaunch(end)
	switch {
	case int64(last-first) > windows:
		return h.launches[last-int(windows)].start
	case last == first && end-from > 2*windows*windowMoments && end-from < launchMoments/2:
		return end - windows*windowMoments
	}
	return 0
}

// checkpointAt makes one at a moment in the past, unless that is 0.
func (s *Session) checkpointAt(ctx context.Context, moment int64) {
	if moment == 0 {
		return
	}
	s.restore(s.history.before(moment))
	p := &pursuit{until: moment}
	s.pursue(ctx, p)
	if ctx.Err() == nil && !s.state.over {
		s.checkpoint()
	}
}

// search returns the last stop of p before a moment, looking at one interval
// between checkpoints after another.
func (s *Session) search(ctx context.Context, p pursuit, limit int64) (Stop, bool) {
	for end, window := limit, int64(1); end > s.history.start() && ctx.Err() == nil; window = min(window*searchGrowth, maxSearchWindow) {
		s.checkpointAt(ctx, s.history.windowStart(end, window))
		from := s.history.before(end)
		s.restore(from)
		// A checkpoint may lie inside the statement that follows its moment.
		stop, found := s.scan(ctx, p, min(end+1, limit), limit)
		if found && stop.since != 0 && stop.since <= from.moment {
			s.restore(s.history.before(stop.since))
			stop, found = s.scan(ctx, p, min(end+1, limit), limit)
		}
		if found {
			return stop, ctx.Err() == nil
		}
		end = from.moment
	}
	return Stop{}, false
}

// searchCore is search for a goal of one core, since the moment floor of its
// spawn. It looks at the latest few first, since replay is slow where it looks.
func (s *Session) searchCore(ctx context.Context, c *cpe.Core, g *goal, limit, floor int64) (Stop, bool) {
	g.wants = func(other *cpe.Core) bool { return other == c }
	end, steps, window := limit-1, s.stateOf(c).steps, int64(firstWindow)
	for end > s.history.start() && steps > floor && ctx.Err() == nil {
		from := s.history.before(end)
		nextEnd, nextSteps := from.moment, from.states[indexOf(c)].steps
		if nextSteps < steps {
			s.restore(from)
			if start := max(steps-window, floor); start > nextSteps {
				skip := &pursuit{until: end, counted: c, untilSteps: start}
				if start == floor {
					skip = &pursuit{until: floor}
				}
				s.pursue(ctx, skip)
				if nextEnd, nextSteps = s.state.now, s.stateOf(c).steps; s.history.unsaved > s.history.cost && !s.state.over {
					s.checkpoint()
				}
				window *= windowGrowth
			}
			if s.state.now < end && ctx.Err() == nil {
				if stop, found := s.scan(ctx, pursuit{goal: g}, end, limit); found {
					return stop, ctx.Err() == nil
				}
			}
		}
		if nextEnd == from.moment { // the core rests from its last point on
			nextEnd = from.states[indexOf(c)].arrival
		}
		end, steps, window = nextEnd, nextSteps, min(window, 1<<40)
	}
	return Stop{}, false
}

// goBack makes a search, and goes to what it finds. Without a find it goes to the
// beginning or, if it was interrupted, to where it started.
func (s *Session) goBack(ctx context.Context, search func() (Stop, bool)) (Stop, error) {
	if !s.Started() {
		return Stop{}, ErrNotStarted
	}
	if s.history.isEmpty() {
		return Stop{}, errNoHistory
	}
	origin, focus := s.limit(), s.focus
	stop, found := search()
	switch {
	case found:
		s.travel(stop.moment)
	case ctx.Err() != nil:
		s.travel(origin)
		stop = Stop{Reason: Interrupted, Core: focus}
	default:
		s.restore(s.history.checkpoints[0])
		p := &pursuit{goal: s.anyLine(everyCore)}
		if s.hosts != nil {
			p.until = origin // going further might run the host
		}
		if s.pursue(context.Background(), p); !p.halted {
			return s.settle(s.ending())
		}
		stop = Stop{Reason: Beginning, Core: p.stop.Core}
		if s.hosts != nil {
			stop.Reason = Horizon
		}
	}
	s.undoAssignments()
	s.trail = slices.DeleteFunc(s.trail, func(step stride) bool { return step.to > s.state.now })
	return s.settle(stop)
}

// ReverseContinue goes back to the last hit of a breakpoint or watchpoint. For a
// watchpoint that is just before the access.
func (s *Session) ReverseContinue(ctx context.Context) (Stop, error) {
	return s.goBack(ctx, func() (Stop, bool) {
		if len(s.enabled()) == 0 {
			return Stop{}, false
		}
		return s.search(ctx, pursuit{breakpoints: everyCore, watches: s.watches()}, s.limit())
	})
}

// ReverseStep takes the core in focus back by a Line, Over or an Instruction. The
// other cores go back to where they were then.
func (s *Session) ReverseStep(ctx context.Context, motion Motion) (Stop, error) {
	return s.goBack(ctx, func() (Stop, bool) {
		c, limit := s.focus, s.limit()
		if n := len(s.trail); n > 0 && !s.state.over {
			if step := s.trail[n-1]; step.motion == motion && step.to == limit && step.after == c && s.canReach(step.from) {
				return Stop{Core: step.before, moment: step.from}, true
			}
		}
		core, mpe := *s.stateOf(c), c.Group.Cores[cpe.MPE]
		if core.at != nil {
			limit = core.arrival
		}
		g, _ := s.goalOf(c, motion, 0) // only Out can fail
		if !IsLive(c) && !c.IsMPE() {  // a quick kernel has left no count of its points
			g.wants = func(other *cpe.Core) bool { return other == c }
			return s.search(ctx, pursuit{goal: g}, limit)
		}
		outer, _ := s.goalOf(mpe, motion, 0)
		if stop, found := s.searchCore(ctx, c, g, limit, core.spawned); found || core.spawned <= s.history.start() || ctx.Err() != nil {
			return stop, found
		}
		s.travel(core.spawned)
		return s.searchCore(ctx, mpe, outer, core.spawned+1, 0)
	})
}

// A conflict is the earlier access of a race.
type conflict struct {
	core  *cpe.Core
	site  *exe.Site
	write bool
	// The object and the byte in it, if it lies in main memory.
	object *memory.Object
	at     memory.Pointer

	later Stop // at the other access
}

func (s *Session) noteConflict(c *cpe.Core, f *diag.Finding, a *cpe.Access) bool {
	if f.Code == diag.Race && a != nil && a.Conflict.Site != 0 {
		other := a.Conflict
		s.conflict = &conflict{core: c.Process.Cores[other.Actor], site: c.Job.Image.Sites[other.Site], write: other.Write}
		if !a.Ptr.IsLocal() {
			object := *a.Object
			s.conflict.object, s.conflict.at = &object, object.Start.Add(other.Offset)
		}
	}
	return true
}

// OtherAccess goes from a race to its other access, and from there back.
func (s *Session) OtherAccess(ctx context.Context) (Stop, error) {
	other := s.last.conflict
	switch {
	case other == nil && s.last.Finding != nil && s.last.Finding.Code == diag.Race:
		return Stop{}, errors.New("this race was not found as a pair of accesses: its notes name the lines")
	case other == nil:
		return Stop{}, errors.New("the program has not just stopped at a race")
	case s.history.isEmpty() || other.site.IsNative:
		return Stop{}, errNoHistory
	case s.last.Reason != Found && other.later.Core != nil && s.state.now < other.later.moment:
		s.travel(other.later.moment)
		return s.settle(other.later)
	case s.last.Reason == Found:
		other.later = s.last
		other.later.Others = nil
	}
	origin := s.state.now
	stop, found := s.search(ctx, s.pursuitOf(other), origin)
	if !found {
		s.travel(origin)
		return Stop{}, fmt.Errorf("the access by %s at %s was not found again", s.Name(other.core), other.site.Pos.FileLine())
	}
	s.travel(stop.moment)
	return s.settle(Stop{Core: other.core, conflict: other})
}

func (s *Session) pursuitOf(other *conflict) pursuit {
	onLine := func(site *exe.Site) bool { return sameLine(site.Pos, other.site.Pos) }
	if other.object == nil {
		points := slices.DeleteFunc(slices.Clone(s.symbols.visible), func(p *exe.Point) bool { return !onLine(p.Site) })
		return pursuit{goal: &goal{points, func(c *cpe.Core) bool { return c == other.core },
			func(*cpe.Core, *exe.Point) bool { return true }}}
	}
	return pursuit{watches: []*watch{s.accessWatch(other.core, other.object, other.at, func(c *cpe.Core, a *cpe.Access) bool {
		return c == other.core && a.Write == other.write && onLine(a.Site)
	})}}
}
