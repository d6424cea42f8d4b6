package machine

import (
	"math/bits"
	"slices"

	"swsim/internal/race"
)

// manyPieces is the number whose footprints are worth several host cores.
const manyPieces = 10_000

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
	for i := range m.cleared {
		if m.cleared[i].covers(cores) {
			return false
		}
	}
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
	if race.Clash(m.crew.footprints) {
		return true
	}
	m.cleared[m.clashTests%maxCleared].keep(m)
	return false
}

// A clearedPhase holds the lists of the CPEs in a phase without a clash. The steps of
// a program mostly repeat a few phases to the byte.
type clearedPhase [CPEs][]listed

// The limits on the phases that are kept, and on the entries of each list.
const (
	maxCleared        = 16
	maxClearedEntries = 256
)

// covers reports whether each core's list is the start of the one that p has for it.
func (p *clearedPhase) covers(cores []*Core) bool {
	return !slices.ContainsFunc(cores, func(c *Core) bool {
		known := p[c.ID]
		return len(known) < len(c.listed) || !slices.Equal(known[:len(c.listed)], c.listed)
	})
}

func (p *clearedPhase) keep(m *Machine) {
	for id := range p {
		if p[id] = p[id][:0]; len(m.Cores[id].listed) <= maxClearedEntries {
			p[id] = append(p[id], m.Cores[id].listed...)
		}
	}
}
