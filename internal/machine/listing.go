package machine

import "swsim/internal/race"

// In most phases the CPEs only move and compute their own data, until a barrier or
// the join. Their accesses are then just listed, and footprints show at the end that
// none clash. Anything else that happens first settles the lists: they are replayed to
// the race detector, which takes over. A race among listed accesses loses the bet.

// A listed is a call of Detector.Access that has not been made.
type listed struct {
	object *Object // nil for the core's own LDM
	span   race.Span
	site   uint32
	write  bool
}

// maxListed is the length of list that a core may have.
const maxListed = 8192

func (c *Core) lists() bool { return c.mode == early || c.listing }

// list notes an access, as part of the last from its site if it can.
func (c *Core) list(o *Object, span race.Span, site *Site, write bool) {
	latest := &c.latestListed[site.ID%uint32(len(c.latestListed))]
	if int(*latest) < len(c.listed) {
		last := &c.listed[*latest]
		if last.site == site.ID && last.object == o && last.write == write && last.span.Extend(span) {
			return
		}
	}
	*latest, c.listed = int32(len(c.listed)), append(c.listed, listed{o, span, site.ID, write})
}

// ListBlocks is Record for the count blocks of a transfer, which start at p and have
// a gap between them, if they can be listed as one. It reports whether they could.
func (c *Core) ListBlocks(site *Site, o *Object, p Pointer, size, gap, count int64, write bool) bool {
	if !c.lists() || p.IsLocal() || len(o.watchers) > 0 || gap < 0 {
		return false
	}
	span := race.Bytes(o.Offset(p), size)
	if count > 1 {
		span.Stride, span.Count = size+gap, count
	}
	c.list(o, span, site, write)
	return true
}

// startListing begins a phase in which no CPE has run yet, if that is a good bet.
func (m *Machine) startListing() {
	mpe, k := m.Cores[MPE], m.kernel()
	m.listing = mpe.State == Blocked && mpe.Wait.Joins && !m.mpeTracked && !m.TrackLDM && !m.Region.IsValid() && m.mayBet() &&
		(k.calm+k.wasCalm == 0 && (k.runs > 1 || k.round > 0) || m.Speculation.isCheap())
	m.listingRounds = 0
}

// review follows a round. A race must not stay hidden for long, nor while other ranks go on.
func (m *Machine) review() {
	m.listingRounds++
	n, alone := m.listingRounds, len(m.Ranks) == 1
	if !alone && n > 16 || (!alone || n >= 4 && n&(n-1) == 0) && m.mayClash() {
		m.settle()
	}
}

// conclude ends a phase, and reports whether the job can go on.
func (m *Machine) conclude() bool {
	if !m.listing {
		return true
	}
	if m.mayClash() {
		return m.settle()
	}
	for _, c := range m.Cores {
		c.findGathers()
		c.listed = c.listed[:0]
	}
	m.listing = false
	return true
}

// settle gives the rest of the phase to the race detector, and reports whether the job can go on.
func (m *Machine) settle() bool {
	if m.listing {
		m.listing = false
		m.replay()
	}
	return !m.isSpoiled()
}

func (m *Machine) replay() {
	for _, c := range m.inOrder(m.firstCPE(), func(c *Core) bool { return len(c.listed) > 0 }) {
		m.replayedIn = m.Race.Phase()
		c.findGathers()
		for _, a := range c.listed {
			if a.write && a.object != nil {
				a.object.writtenEarly = m.earlyRound
			}
			if _, found := m.Race.Access(c.Thread, c.shadowOf(a.object), a.span, a.site, a.write, true); found {
				m.spoiled.Store(m.kernel())
				return
			}
		}
		c.listed = c.listed[:0]
	}
}

// hasReplayed reports whether the detector's records are in another order than the canonical one.
func (m *Machine) hasReplayed() bool { return m.started != 0 && m.replayedIn == m.Race.Phase() }
