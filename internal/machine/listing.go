package machine

import (
	"math/bits"

	"swsim/internal/race"
)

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

const (
	// maxListed is the length of list that a core may have.
	maxListed = 8192
	// manyPieces is the number whose footprints are worth several host cores.
	manyPieces = 10_000
)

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

// ListBlocks is Record for count blocks of a transfer, step bytes from one to the
// next, if they can be listed as one. It reports whether they could.
func (c *Core) ListBlocks(first *Access, step, count int64) bool {
	if !c.lists() || first.Ptr.IsLocal() || len(first.Object.watchers) > 0 || step < first.Size {
		return false
	}
	c.list(first.Object, race.Span{Offset: first.Offset(), Size: first.Size, Stride: step, Count: count}, first.Site, first.Write)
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

// A listedUse sums up the listed accesses to one object.
type listedUse struct {
	test    uint64 // see Machine.clashTests
	bits    int64  // of every offset, size and stride
	written bool
}

func (u *listedUse) add(a *listed, test uint64) {
	if u.test != test {
		*u = listedUse{test: test}
	}
	u.bits, u.written = u.bits|a.span.Offset|a.span.Size|a.span.Stride, u.written || a.write
}

// shrink scales a span so that a bit of a footprint covers as much as it can.
func (u *listedUse) shrink(s race.Span) race.Span {
	shift := max(bits.TrailingZeros64(uint64(u.bits))-race.BitShift, 0)
	return race.Span{Offset: s.Offset >> shift, Size: s.Size >> shift, Stride: s.Stride >> shift, Count: s.Count}
}

// mayClash reports whether two CPEs may have listed accesses that race.
func (m *Machine) mayClash() bool {
	cores := m.inOrder(0, func(c *Core) bool { return len(c.listed) > 0 })
	m.clashTests++
	var pieces int64
	for _, c := range cores {
		for i := range c.listed {
			if a := &c.listed[i]; a.object != nil {
				a.object.use.add(a, m.clashTests)
				pieces += a.span.Count
			}
		}
	}
	trace := func(c *Core) {
		for _, pass := range [...]race.Pass{race.Test, race.Mark} {
			for i := range c.listed {
				if a := &c.listed[i]; a.object != nil && a.object.use.written {
					c.footprint().Add(uint32(a.object.Start), a.object.use.shrink(a.span), useOf(a.write), pass)
				}
			}
		}
	}
	if m.makeFootprints(); pieces >= manyPieces {
		m.share(cores, onTrial, true, trace)
	} else {
		for _, c := range cores {
			trace(c)
		}
	}
	return race.Clash(m.crew.footprints)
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
