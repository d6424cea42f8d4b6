package debug

import (
	"cmp"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/rt/accrt"
)

// A region has a faithful kernel, with stop points, and mostly a quick one, with
// none, that gives the same results. The quick one runs unless something may stop
// in the region. So that either can stand for the other in a replay, a launch
// always takes launchMoments, and the virtual time that it took the first time.
const (
	launchMoments = 1 << 40
	// lastLaunch is the moment from which there is no room for that.
	lastLaunch = 1 << 62
)

// launching is the launch in progress.
type launching struct {
	start int64 // its first moment, or 0 if there is none
	steps int64 // the MPE's, then
	quick bool
}

// A launchRecord is what the first run of a launch has settled.
type launchRecord struct {
	start    int64
	cycles   int64 // of the MPE at its end, or 0 if that has not been reached
	faithful bool  // it has had an error or been interrupted, so its order matters
}

func (h *history) findLaunch(start int64) (int, bool) {
	return slices.BinarySearchFunc(h.launches, start, func(l launchRecord, start int64) int { return cmp.Compare(l.start, start) })
}

// launchRecord returns the record of the launch in progress.
func (s *Session) launchRecord() *launchRecord {
	h, start := &s.history, s.state.launch.start
	i, known := h.findLaunch(start)
	if !known {
		h.launches = slices.Insert(h.launches, i, launchRecord{start: start})
	}
	return &h.launches[i]
}

func (s *Session) chooseKernel(mpe *cpe.Core) {
	st := s.state
	if mpe.Int(0) == 0 || len(mpe.Job.Ranks) > 1 || len(mpe.Process.Cores) > cpe.CPEs+1 || mpe.Group.Started() != 0 || st.now >= lastLaunch {
		return
	}
	st.launch = launching{start: st.now, steps: s.stateOf(mpe).steps}
	st.launch.quick = !s.launchRecord().faithful && !s.mayStopInRegion(mpe)
	if st.launch.quick {
		s.disarmWatches() // the region leaves their bytes alone, and would check each access to their objects
		mpe.ReturnInt(1)
	}
}

func (s *Session) mayStopInRegion(mpe *cpe.Core) bool {
	p, st := s.pursuit, s.state
	isInside := func(moment int64) bool { return moment > st.now && moment-st.now < launchMoments }
	combines := mpe.Int(1) != 0 // which writes what the inspector does not list
	mayBeHit := func(w *watch) bool { return combines || w.mayBeHitInRegion(mpe) }
	if p.suspect != nil || s.history.isEmpty() || p.pending != nil || slices.ContainsFunc(p.watches, mayBeHit) || st.follows || s.Job.Findings.HasErrors() ||
		isInside(p.until) || isInside(s.history.nextIntervention(st.now)) ||
		p.goal != nil && slices.ContainsFunc(mpe.Group.Cores[:cpe.CPEs], p.goal.wants) {
		return true
	}
	// A function that CPEs call may be called from any region.
	inRegion := func(point *exe.Point) bool {
		f := point.Frame.Func
		return f.Side != mpe.Site.Func.Side && (!isKernel(point.Frame) || f.Pos == mpe.Site.Pos)
	}
	return p.breakpoints != nil && slices.ContainsFunc(s.enabled(), func(b *Breakpoint) bool {
		return b.Kind == Catch || slices.ContainsFunc(b.points, inRegion)
	})
}

// mayBeHitInRegion reports whether the region that has just been inspected may write the watched
// bytes, or do anything else that counts.
func (w *watch) mayBeHitInRegion(mpe *cpe.Core) bool {
	if w.wants != nil || w.storing || w.object == nil || w.start.IsLocal() {
		return true
	}
	o := w.liveObject()
	return o == nil || accrt.MayWrite(mpe.Group, o, o.Offset(w.start), w.size)
}

// rejoin leaves the same state after either kernel.
func (s *Session) rejoin(mpe *cpe.Core) {
	st, l := s.state, s.state.launch
	if l.start == 0 {
		return
	}
	if l.quick {
		s.rearmWatches()
	}
	record := s.launchRecord()
	record.cycles = cmp.Or(record.cycles, mpe.Cycles())
	st.scheduler.Align(mpe, record.cycles)
	st.steering = steering{cores: st.cores, follows: st.follows}
	st.now, st.launch = l.start+launchMoments, launching{}
	core := s.stateOf(mpe)
	core.steps, core.arrival = l.steps, l.start
	// There has been no checkpoint inside a quick kernel. And a replay that is about
	// to end is likely to be followed by more steps back.
	h, until := &s.history, s.pursuit.until
	h.wanted = h.isDue() || until > 0 && until-st.now < launchMoments && h.unsaved > h.cost/2
}

// abandonQuick ends the pursuit, so that it is repeated with the faithful kernel.
func (s *Session) abandonQuick() {
	p := s.pursuit
	s.launchRecord().faithful = true
	p.redo, p.halted, p.stop = true, true, Stop{moment: max(s.state.launch.start, p.start)}
}
