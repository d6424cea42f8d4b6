package accrt

import (
	"cmp"
	"slices"
)

// A footprint is an abi.Footprint with its numbers.
type footprint struct {
	write, anywhere bool
	loop            int
	start, size     int64
	axes, sweeps    []sweep
	slot            *footprint
}

// A sweep is from 0 to last steps of some bytes.
type sweep struct{ step, last int64 }

func (s sweep) span() span { return span{min(0, s.step*s.last), max(0, s.step*s.last)} }

// isEmpty reports whether the access is never made.
func (f *footprint) isEmpty() bool {
	never := func(s sweep) bool { return s.last < 0 }
	return !f.anywhere && f.size <= 0 || slices.ContainsFunc(f.axes, never) || slices.ContainsFunc(f.sweeps, never)
}

// hull returns the first and last byte.
func (f *footprint) hull() span {
	hull := span{f.start, f.start + f.size - 1}
	for _, sweeps := range [...][]sweep{f.axes, f.sweeps} {
		for _, s := range sweeps {
			hull.lo, hull.hi = hull.lo+s.span().lo, hull.hi+s.span().hi
		}
	}
	return hull
}

// starts visits the offset of each access, for as long as visit returns true.
func (f *footprint) starts(visit func(offset int64) bool) bool {
	var walk func(offset int64, sweeps []sweep) bool
	walk = func(offset int64, sweeps []sweep) bool {
		if len(sweeps) == 0 {
			return visit(offset)
		}
		for n := int64(0); n == 0 || n <= sweeps[0].last && sweeps[0].step != 0; n++ {
			if !walk(offset+n*sweeps[0].step, sweeps[1:]) {
				return false
			}
		}
		return true
	}
	return walk(f.start, slices.Concat(f.axes, f.sweeps))
}

// A solver decides whether footprints meet. That is whether a sum of multiples,
// each from 0 to its last, can hit a target: hard in general, but quick where
// each step is about as large as all the smaller ones span, as in arrays.
type solver struct {
	terms  []sweep
	spans  []int64 // the greatest sum of terms[i:]
	gcds   []int64 // of their steps
	target span
	budget int
}

// maxAttempts limits the search for one pair, after which they are taken to meet.
const maxAttempts = 300

const anyAxis = -1

// race reports whether f and g may touch one byte, other than in one iteration
// or only to read it. g's pointer is shift bytes past f's.
func (s *solver) race(f, g *footprint, shift int64) bool {
	if !f.write && !g.write {
		return false
	}
	if !sameLoop(f, g) {
		return s.meet(f, g, shift, anyAxis)
	}
	for axis := range f.axes {
		if s.meet(f, g, shift, axis) || f != g && s.meet(g, f, -shift, axis) {
			return true
		}
	}
	return false
}

func sameLoop(f, g *footprint) bool {
	return f.loop == g.loop && len(f.axes) == len(g.axes) && len(f.axes) > 0
}

// meet reports whether g may touch a byte of f while it is further along an axis.
// Different slots lead to rows that do not overlap, which the caller makes sure of.
func (s *solver) meet(f, g *footprint, shift int64, axis int) bool {
	if f.slot != nil && g.slot != nil && !s.meet(f.slot, g.slot, 0, axis) {
		return false
	}
	if axis >= len(f.axes) || !sameLoop(f, g) {
		axis = anyAxis
	}
	if f.anywhere || g.anywhere {
		return true
	}
	return s.solve(f, g, shift, axis) && (axis == anyAxis || f.axes[axis].step == g.axes[axis].step || s.solve(f, g, shift, anyAxis))
}

// solve asks whether g's offset less f's can be such that the two accesses overlap.
func (s *solver) solve(f, g *footprint, shift int64, axis int) bool {
	gap := g.start + shift - f.start
	s.terms, s.target = s.terms[:0], span{1 - g.size - gap, f.size - 1 - gap}
	for i, x := range f.axes {
		if i != axis {
			s.add(-x.step, x.last)
			continue
		}
		// f has taken t steps, and g t+1+d.
		step := g.axes[i].step
		if x.last < 1 {
			return false
		}
		s.target = span{s.target.lo - step, s.target.hi - step}
		s.add(step-x.step, x.last-1)
		s.add(step, x.last-1)
	}
	for i, x := range g.axes {
		if i != axis {
			s.add(x.step, x.last)
		}
	}
	for _, x := range f.sweeps {
		s.add(-x.step, x.last)
	}
	for _, x := range g.sweeps {
		s.add(x.step, x.last)
	}
	slices.SortFunc(s.terms, func(x, y sweep) int { return cmp.Compare(y.step, x.step) })
	n := len(s.terms)
	s.spans, s.gcds = slices.Grow(s.spans[:0], n+1)[:n+1], slices.Grow(s.gcds[:0], n+1)[:n+1]
	s.spans[n], s.gcds[n], s.budget = 0, 0, maxAttempts
	for i, x := range slices.Backward(s.terms) {
		s.spans[i], s.gcds[i] = s.spans[i+1]+x.step*x.last, gcd(s.gcds[i+1], x.step)
	}
	return s.reaches(0, s.target)
}

// add includes a term, as one with a positive step.
func (s *solver) add(step, last int64) {
	if step < 0 {
		step, s.target = -step, span{s.target.lo - step*last, s.target.hi - step*last}
	}
	if i := slices.IndexFunc(s.terms, func(x sweep) bool { return x.step == step }); i >= 0 {
		s.terms[i].last += last
	} else if step > 0 && last > 0 {
		s.terms = append(s.terms, sweep{step, last})
	}
}

// reaches reports whether terms[i:] may add up to something in target.
func (s *solver) reaches(i int, target span) bool {
	target = target.within(span{0, s.spans[i]})
	if target.count() == 0 || i == len(s.terms) {
		return target.count() > 0
	}
	if target.hi/s.gcds[i]*s.gcds[i] < target.lo {
		return false
	}
	x := s.terms[i]
	for n := min(x.last, target.hi/x.step); n >= 0 && n*x.step+s.spans[i+1] >= target.lo; n-- {
		s.budget--
		if s.budget < 0 || s.reaches(i+1, span{target.lo - n*x.step, target.hi - n*x.step}) {
			return true
		}
	}
	return false
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func (f *footprint) hasSameStarts(g *footprint) bool {
	return f.start == g.start && slices.Equal(f.axes, g.axes) && slices.Equal(f.sweeps, g.sweeps)
}

func (f *footprint) withoutSlot() *footprint {
	if f.slot == nil {
		return f
	}
	plain := *f
	plain.slot = nil
	return &plain
}
