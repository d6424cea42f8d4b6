package race

// A team is the work-items of an OpenCL work-group, which one core runs in turn from barrier to barrier.
// Each such stretch of a work-item is an iteration, and so a tick. With three work-items, the ticks
// first, first+3, first+6 and so on are those of work-item 0.
type team struct {
	first, size uint64 // size is 0 outside a work-group
	// The team's accesses before these ticks are ordered before those to come, by a barrier that fences their memory.
	globalFence, localFence uint64
	inLocal                 bool // the access in progress is to local memory
}

// BeginTeam says that t's current iteration is the first of a work-group of some size.
func (t *Thread) BeginTeam(size int64) {
	t.team = team{first: t.Now(), size: uint64(size), localFence: t.Now()}
}

// FenceTeam says that t's current iteration is the first after a barrier.
func (t *Thread) FenceTeam(global, local bool) {
	if global {
		t.team.globalFence = t.Now()
	}
	if local {
		t.team.localFence = t.Now()
	}
}

// orders reports whether an earlier tick of the core comes before the tick now. Earlier
// work-groups had local memory of their own, but nothing orders their use of global memory.
func (m *team) orders(time, now uint64) bool {
	switch {
	case m.size == 0:
		return false
	case m.inLocal && time < m.localFence:
		return true
	}
	return time >= m.first && (!m.inLocal && time < m.globalFence || (now-time)%m.size == 0)
}

// together reports whether the ticks belong to the team, and lie between the same two barriers.
func (m *team) together(a, b uint64) bool {
	return m.size != 0 && min(a, b) >= m.first && (a-m.first)/m.size == (b-m.first)/m.size
}

// standFor reports whether two older reads make it needless to keep the read me. They do if they are from two
// work-items beside it: whichever work-item writes next, one of them is another's.
func (d *Detector) standFor(first, second, me cell) bool {
	m := &d.Threads[me.actor()].team
	return first.actor() == me.actor() && second.actor() == me.actor() && first.time() != second.time() &&
		m.together(first.time(), me.time()) && m.together(second.time(), me.time())
}
