package harness

import (
	"slices"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/poly"
)

// A hazard often has an escape that no real caller takes: an array of one element, a
// loop that runs once. Those do not count. The escapes that are left are its provisos.

func (s *Subject) findProvisos() {
	s.provisos = map[*depend.Hazard][]poly.Poly{}
	for _, h := range s.boundsHazards {
		s.provisos[h] = slices.DeleteFunc(slices.Clone(h.Escapes()), func(p poly.Poly) bool { return s.capsDimension(p, h) })
	}
	for _, h := range s.raceHazards {
		s.provisos[h] = slices.DeleteFunc(slices.Clone(h.Escapes()), s.defeatsLoops)
	}
}

// provisoOn returns the simplest proviso of a hazard that some inputs meet, or nil.
func (s *Subject) provisoOn(h *depend.Hazard, values depend.Values) (best poly.Poly) {
	for _, p := range s.provisos[h] {
		if values.Of(p) >= 0 && (best == nil || len(p) < len(best)) {
			best = p
		}
	}
	return best
}

// rulesOut reports whether p >= 0 keeps a quantity that inputs decide from reaching n.
func (s *Subject) rulesOut(p, quantity poly.Poly, n int64) bool {
	_, isConst := quantity.Value()
	return !isConst && s.analysis.OfInputs(quantity) && !(depend.System{{P: p}}).Allows(atLeast(quantity, n))
}

// capsDimension reports whether an escape limits the very extent that the caller is free
// to choose, as n <= 5 does for a(2*i-5) in a(n).
func (s *Subject) capsDimension(p poly.Poly, h *depend.Hazard) bool {
	return s.rulesOut(p, h.Dimension, huge)
}

// defeatsLoops reports whether an escape from a race leaves a loop of the region with one
// iteration or an array with one element, or keeps a spread loop short.
func (s *Subject) defeatsLoops(p poly.Poly) bool {
	for _, loop := range s.analysis.Loops {
		isSpread := slices.Contains(s.spreadLoops, loop)
		if s.inRegion[loop] && s.rulesOut(p, loop.Distance, 1) || isSpread && (s.rulesOut(p, loop.Distance, huge) && !s.isCapped(loop) || s.eatsInto(p, loop)) {
			return true
		}
	}
	return slices.ContainsFunc(s.extents, func(extent poly.Poly) bool { return s.rulesOut(p, extent, 2) })
}

// isCapped reports whether an array of fixed size keeps a loop short in any case.
func (s *Subject) isCapped(loop *depend.Loop) bool {
	return slices.ContainsFunc(s.boundsHazards, func(h *depend.Hazard) bool {
		return len(s.provisos[h]) == 1 && s.rulesOut(s.provisos[h][0], loop.Distance, huge)
	})
}

// eatsInto reports whether an escape needs a shift to grow at the cost of the loop, as
// 2*k >= n does for a(i) = a(i+k) with i up to n-k.
func (s *Subject) eatsInto(p poly.Poly, loop *depend.Loop) bool {
	return len(p) > 1 && loop.Distance.Has(func(x poly.Atom) bool {
		inReach, _ := loop.Distance.Split(x)
		inEscape, _ := p.Split(x)
		shortens, _ := inReach.Value()
		grows, _ := inEscape.Value()
		isShift := slices.ContainsFunc(s.shifts, func(shift poly.Poly) bool {
			return len(shift) == 1 && shift.Has(func(y poly.Atom) bool { return y == x })
		})
		return shortens < 0 && grows > 1 && isShift
	})
}

// forcedToZero returns an offset that the provisos in a system leave no other value than 0,
// as for a(i+k) with a(n) and i = 1, n; or nil. A caller with such an argument passes others.
func (s *solver) forcedToZero(system depend.System) poly.Poly {
	for _, h := range s.raceHazards {
		if p := s.provisoOn(h, s.values); p != nil && len(s.shifts) > 0 && !system.States(p) {
			system, _ = system.With(p)
		}
	}
	offsets := slices.Clone(s.shifts)
	for _, input := range s.analysis.Inputs {
		if x := input.Atom.Poly(); input.Kind == depend.Scalar && isNameable(input) && system.States(x) && system.States(x.Scale(-1)) {
			offsets = append(offsets, x)
		}
	}
	mayVary := func(system depend.System, p poly.Poly) bool {
		return system.Allows(atLeast(p, 1)) || system.Allows(atMost(p, -1))
	}
	for _, p := range offsets {
		if s.values.Of(p) == 0 && !mayVary(system, p) && mayVary(s.sensible, p) {
			return p
		}
	}
	return nil
}
