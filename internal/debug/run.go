package debug

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"time"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/diag/report"
)

// The marks of a point. A core's mask selects those that bring it to the host.
const (
	markAll   = 1 << iota // of breakpoints on every core, and of watchpoints
	markGoal              // where a step may end
	markSome              // the first of the marks of breakpoints on some cores
	someMarks = 6
)

// A pursuit is one run forwards, and what ends it.
type pursuit struct {
	until int64 // it halts at the first moment from this one on, unless that is 0
	// counted halts at its point number untilSteps.
	counted    *cpe.Core
	untilSteps int64

	goal        *goal
	breakpoints func(*cpe.Core) bool // says whose breakpoints count; nil for nobody's
	watches     []*watch
	findings    bool  // new errors end it
	start       int64 // the moment at which the user's command began
	// suspect is an error that has been seen once. Hoisted checks and the access log
	// find one late, so the pursuit is repeated without them until it is seen again.
	suspect *diag.Finding
	redo    bool
	// record, if set, is given each stop, and the pursuit goes on.
	record func(Stop)

	byPoint map[*exe.Point][]*Breakpoint
	pending *Stop // takes effect at the next point
	halted  bool
	cut     bool // it has halted inside a wait, and must go back to before that
	stop    Stop
	others  []*diag.Finding
}

// A goal is where a stepping command ends.
type goal struct {
	points  []*exe.Point
	wants   func(*cpe.Core) bool
	reached func(*cpe.Core, *exe.Point) bool
}

// A steering says which cores run ahead of the scheduler.
type steering struct {
	cores []*cpe.Core
	// follows hands over from the MPE to the first CPE that it starts.
	follows bool

	next   int  // in cores
	moved  bool // one of them got further in this pass
	yields bool
	ticks  int
	owed   int // turns of the scheduler, before they run again
}

// maxSoloTicks is how many time slices stepped cores get before the others have
// one, in case they wait in a way that is not recognised.
const maxSoloTicks = 64

// pursue runs until p halts or the program ends.
func (s *Session) pursue(ctx context.Context, p *pursuit) {
	s.pursuit, p.halted, p.cut, s.world.guard.Context = p, false, false, ctx
	s.markPoints()
	s.armWatches()
	st, clock := s.state, time.Now()
	for !p.halted && !st.over {
		if c := s.nextCore(); c != nil {
			s.turn(c)
		} else {
			s.finish()
		}
		if s.Meanwhile != nil && s.Meanwhile() {
			s.markPoints()
		}
		now := time.Now()
		s.history.unsaved, clock = s.history.unsaved+now.Sub(clock), now
		switch {
		case ctx.Err() == nil || p.halted:
		case st.launch.quick && p.findings:
			s.abandonQuick()
		case st.launch.quick: // a search, whose caller goes elsewhere
			p.halted = true
		case p.pending == nil:
			p.pending = &Stop{Reason: Interrupted}
		}
		if !p.halted && !st.over && !st.launch.quick && s.history.isDue() {
			s.world.flush()
			s.checkpoint()
			clock = time.Now()
		}
	}
	s.disarmWatches()
	s.world.flush()
}

func (s *Session) nextCore() *cpe.Core {
	st := s.state
	if isGone := func(c *cpe.Core) bool { return !IsLive(c) }; slices.ContainsFunc(st.cores, isGone) {
		st.steering = steering{cores: slices.DeleteFunc(slices.Clone(st.cores), isGone)}
	}
	if len(st.cores) > 0 && st.owed == 0 && !s.Job.Done() {
		return st.cores[st.next]
	}
	return st.scheduler.Next()
}

func (s *Session) turn(c *cpe.Core) {
	st, steps := s.state, s.stateOf(c).steps
	steered := len(st.cores) > 0 && st.owed == 0
	s.running, s.paused = c, false
	ended := st.scheduler.Turn(c, (*executor)(s))
	s.notice(c)
	st.moved = st.moved || steered && s.stateOf(c).steps > steps && c.State != cpe.Spinning
	switch {
	case !ended:
	case !steered:
		st.owed = max(st.owed-1, 0)
	case len(st.cores) > 0 && st.cores[st.next] == c:
		s.afterSteeredTurn(c)
	}
}

// afterSteeredTurn lets the other cores run if the steered ones wait for them.
func (s *Session) afterSteeredTurn(c *cpe.Core) {
	st := s.state
	if c.State == cpe.Ready {
		st.ticks++
		st.yields = st.yields || c.Site.Kind != exe.SiteTick || st.ticks%maxSoloTicks == 0
	}
	if st.next++; st.next < len(st.cores) {
		return
	}
	if st.yields {
		for _, m := range s.Job.Ranks {
			st.owed += m.TurnsPerRound()
		}
	} else if !st.moved {
		st.owed = 1
	}
	st.next, st.moved, st.yields = 0, false, false
}

func (s *Session) finish() {
	mpe := s.Job.Ranks[0].Group.Cores[cpe.MPE]
	s.running, s.state.over = mpe, true
	s.notice(mpe)
	if s.Job.Finish(); !s.pursuit.findings {
		return
	}
	s.noticeFindings(mpe, 0)
	// A warning may since have given way to an error.
	standing := slices.Concat(s.built.Findings, s.Job.Findings.Findings)
	s.findings.Findings = slices.DeleteFunc(s.findings.Findings, func(f *diag.Finding) bool {
		return f.Severity == diag.Warning && !slices.ContainsFunc(standing, func(other *diag.Finding) bool {
			return other.Severity == f.Severity && other.Code == f.Code && other.Pos == f.Pos
		})
	})
}

// executor is the Session as the machine's Executor.
type executor Session

func (e *executor) Paused() bool { return e.paused }

func (e *executor) Resume(c *cpe.Core, start bool) bool {
	s := (*Session)(e)
	core := s.stateOf(c)
	if core.at = nil; start {
		core.arrival = 0
	}
	s.notice(c) // a blocked call has just been completed
	s.mask = s.maskOf(c)
	s.refuel(c)
	returned := s.debuggee.Resume(c, start)
	s.count(c)
	return returned
}

// count adds the points that the running core has passed.
func (s *Session) count(c *cpe.Core) {
	if used := s.granted - c.Debug().Fuel; used > 0 && !s.state.launch.quick {
		core := s.stateOf(c)
		s.state.now += used
		core.steps, core.arrival, s.granted = core.steps+used, s.state.now, s.granted-used
	}
}

// refuel makes the core call the host at the next moment that matters.
func (s *Session) refuel(c *cpe.Core) {
	p, now := s.pursuit, s.state.now
	fuel := min(s.history.nextIntervention(now)-now, math.MaxInt32)
	if p.until > 0 {
		fuel = min(fuel, max(p.until-now, 1))
	}
	if steps := s.stateOf(c).steps; c == p.counted && p.untilSteps > steps {
		fuel = min(fuel, p.untilSteps-steps)
	}
	if p.pending != nil || slices.ContainsFunc(p.watches, func(w *watch) bool { return w.storing }) {
		fuel = 1
	}
	d := c.Debug()
	if s.state.launch.quick {
		s.granted, d.Fuel, d.Mask = math.MaxInt64, math.MaxInt64, 0
		return
	}
	s.granted, s.settled, d.Fuel, d.Mask = fuel, now, fuel, s.mask
	if s.isHidden(c) {
		d.Mask = 0
	}
	if p.suspect != nil || s.history.isEmpty() {
		d.Mask |= cpe.MarkNest | cpe.MarkUnlogged
	} else if c.InFlight > 0 {
		d.Mask |= cpe.MarkUnlogged // a hazard moves data, so when it is seen must not vary
	}
}

func (s *Session) maskOf(c *cpe.Core) (mask uint32) {
	p := s.pursuit
	if p.breakpoints != nil && p.breakpoints(c) {
		for _, b := range s.enabled() {
			if b.watch == nil && b.Cores.Has(c) {
				mask |= uint32(b.mark())
			}
		}
	}
	if len(p.watches) > 0 {
		mask |= markAll | cpe.MarkChecked
	}
	if p.goal != nil && p.goal.wants(c) {
		mask |= markGoal
	}
	return mask
}

func (s *Session) markPoints() {
	change := func(points []*exe.Point, keep, add byte) {
		for _, m := range s.Job.Ranks {
			for _, point := range points {
				mark := &m.Memory.Bytes[cpe.PointMarks+point.Site.ID]
				*mark = *mark&keep | add
			}
		}
	}
	change(s.marked, 0, 0)
	s.marked = s.marked[:0]
	mark := func(points []*exe.Point, bit byte) {
		change(points, 0xff, bit)
		s.marked = append(s.marked, points...)
	}
	p := s.pursuit
	p.byPoint = map[*exe.Point][]*Breakpoint{}
	for _, b := range s.enabled() {
		mark(b.points, b.mark())
		for _, point := range b.points {
			p.byPoint[point] = append(p.byPoint[point], b)
		}
	}
	for _, w := range p.watches {
		mark(w.points, markAll)
	}
	if p.goal != nil {
		mark(p.goal.points, markGoal)
	}
}

// host serves every call from generated code.
func (s *Session) host(c *cpe.Core, site uint32) (suspend bool) {
	s.count(c)
	if point := s.Job.Image.Sites[site].Point; point != nil {
		s.paused = s.arrive(c, point)
	} else {
		before := c.Group.Started()
		suspend = c.Host(site)
		handsOver := c.Group.Started()&^before != 0 && s.spawned(c, c.Group.Started()&^before)
		s.notice(c)
		s.paused = !suspend && (handsOver || s.history.wanted || s.pursuit.halted)
	}
	s.refuel(c)
	return suspend || s.paused
}

// spawned notes the start of some CPEs, and reports whether stepping passes to one.
func (s *Session) spawned(mpe *cpe.Core, cpes uint64) bool {
	st := s.state
	for rest := cpes; rest != 0; rest &= rest - 1 {
		core := s.stateOf(mpe.Group.Cores[bits.TrailingZeros64(rest)])
		core.spawned, core.steps = st.now, st.now
	}
	if !st.follows || st.cores[0] != mpe {
		return false
	}
	st.steering = steering{cores: []*cpe.Core{mpe.Group.Cores[bits.TrailingZeros64(cpes)]}}
	return true
}

// arrive handles a point, and reports whether the core must pause there.
func (s *Session) arrive(c *cpe.Core, point *exe.Point) (pause bool) {
	p, core, now := s.pursuit, s.stateOf(c), s.state.now
	c.CatchUp()
	s.noticeNews(c)
	for _, w := range p.watches {
		w.arrive(c, point)
	}
	if p.pending != nil && !p.halted {
		stop := *p.pending
		p.pending = nil
		s.halt(stop, c)
	}
	if p.breakpoints != nil && !p.halted && !s.isHidden(c) {
		s.tryBreakpoints(c, point)
	}
	if g := p.goal; g != nil && !p.halted && c.Debug().Mask&uint32(c.Memory.Bytes[cpe.PointMarks+point.Site.ID])&markGoal != 0 && g.reached(c, point) {
		s.reach(Stop{Core: c, moment: now})
	}
	if !p.halted && (p.until > 0 && now >= p.until || c == p.counted && core.steps == p.untilSteps) {
		s.halt(Stop{}, c)
	}
	if pause = s.intervene() || p.halted; pause {
		core.at = point
	}
	return pause
}

// reach ends the pursuit with a stop, or only records it.
func (s *Session) reach(stop Stop) {
	if p := s.pursuit; p.record != nil {
		p.record(stop)
	} else {
		s.halt(stop, stop.Core)
	}
}

// halt ends the pursuit. The stop is about c, unless it names a live core.
func (s *Session) halt(stop Stop, c *cpe.Core) {
	if stop.Core == nil || !IsLive(stop.Core) {
		stop.Core = c
	}
	s.pursuit.halted, s.pursuit.stop = true, stop
}

// cutWait ends the pursuit before the statement in which the running core waits
// for the outside world.
func (s *Session) cutWait() {
	p, c := s.pursuit, s.running
	if p.cut = true; s.state.launch.quick {
		s.abandonQuick()
	} else if !p.halted {
		p.halted, p.stop = true, Stop{Reason: Interrupted, Core: c, moment: max(s.stateOf(c).arrival, p.start)}
	}
}

// notice looks for what the machine has done besides running statements.
func (s *Session) notice(c *cpe.Core) {
	for _, w := range s.pursuit.watches {
		w.afterHostCall(c)
	}
	s.noticeNews(c)
}

func (s *Session) noticeNews(c *cpe.Core) {
	if known := s.state.findings; known != len(s.Job.Findings.Findings) {
		if s.state.findings = len(s.Job.Findings.Findings); s.pursuit.findings {
			s.noticeFindings(c, known)
		}
	}
	s.conflict = nil
}

func isSilenced(f *diag.Finding) bool {
	return len(report.New(&diag.List{Findings: []*diag.Finding{f}}, nil).Findings) == 0
}

// noticeFindings halts at the first error among the job's findings from first on,
// unless the command started at that very error.
func (s *Session) noticeFindings(c *cpe.Core, first int) {
	p, arrival := s.pursuit, s.stateOf(c).arrival
	for _, f := range s.Job.Findings.Findings[first:] {
		if p.redo || p.cut || isSilenced(f) {
			continue
		}
		catcher := s.catcherOf(f, c)
		isWanted := f.Severity == diag.Error || catcher != nil
		stops := isWanted && !p.halted && !s.state.over
		if stops && s.state.launch.quick {
			s.abandonQuick()
			return
		}
		if isWanted && s.state.launch.start != 0 {
			s.launchRecord().faithful = true
		}
		if stops && p.suspect == nil && !s.history.isEmpty() {
			suspect := *f
			p.suspect, p.redo, p.halted, p.stop = &suspect, true, true, Stop{moment: max(s.settled, p.start)}
			return
		}
		stored, isNew := s.findings.Add(*f)
		shown := *f // as it is at this moment
		stop := Stop{Reason: Found, Core: c, Breakpoint: catcher, Finding: &shown, moment: max(arrival, p.start), fault: s.Job.Fault}
		if f.Code == diag.Race {
			stop.conflict = s.conflict
		}
		switch {
		case stops && arrival == 0 && !s.Job.Done(): // on entry, before any point
			stop.moment, p.pending = 0, &stop
		case stops && arrival != 0 && (isNew || arrival > p.start):
			p.halted, p.stop = true, stop
		case isNew || f.Code == diag.Deadlock && !slices.Contains(p.others, stored):
			p.others = append(p.others, stored)
		}
		if stops && p.suspect != nil && f.Code == p.suspect.Code && sameLine(f.Pos, p.suspect.Pos) && !p.halted {
			p.suspect = nil
		}
	}
}
