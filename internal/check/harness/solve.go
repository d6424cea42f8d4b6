package harness

import (
	"cmp"
	"slices"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

const (
	// maxRounds bounds the search for inputs that avoid every hazard.
	maxRounds = 8
	// maxFill is the largest fixed extent that a loop is made to fill.
	maxFill = 512
	huge    = 1 << 24
)

// roomy is the extent of an array whose subscripts are not understood, by its rank.
var roomy = [...]int64{2000, 200, 60, 20}

// A shape says what sizes a trial would like.
type shape struct {
	spread int64    // iterations of a spread loop
	inner  [3]int64 // of other loops, in turn
	lower  int64    // where index ranges start
	free   int64    // the value of an integer that nothing constrains
	varied bool     // each such integer gets a value of its own
	fill   bool     // loops cover arrays of fixed size
	padded bool     // a leading dimension is longer than it need be
	even   bool     // a loop with a step ends on a whole step
	work   int64    // the most iterations of a nest
}

var (
	large  = shape{spread: 67, inner: [3]int64{5, 3, 4}, lower: 1, free: 1, fill: true, work: 400_000}
	uneven = shape{spread: 7, inner: [3]int64{9, 6, 5}, lower: -2, free: 2, varied: true, fill: true, work: 30_000}
	padded = shape{spread: 5, inner: [3]int64{4, 3, 3}, lower: 1, free: 1, padded: true, fill: true, work: 30_000}
	// Unrolled loops and multigrid transfers need sizes like these.
	even     = shape{spread: 8, inner: [3]int64{8, 8, 8}, lower: 1, free: 1, even: true, work: 30_000}
	odd      = shape{spread: 9, inner: [3]int64{9, 9, 9}, lower: 1, free: 0, work: 30_000}
	smallest = shape{spread: 2, inner: [3]int64{2, 2, 2}, lower: 0, free: 1, work: 30_000}
	// Leading dimensions and offsets are far larger than the loops are long.
	spacious = shape{spread: 70, inner: [3]int64{3, 3, 3}, lower: 1, free: 40, work: 30_000}
	// remainders give a loop with a step of 1 or 2 each size modulo 4. With a step of
	// 2, a(2*i) meets a(n) at only one of them.
	remainders = []shape{even, odd,
		{spread: 10, inner: [3]int64{10, 10, 10}, lower: 1, free: 1, work: 30_000},
		{spread: 11, inner: [3]int64{11, 11, 11}, lower: 1, free: 1, even: true, work: 30_000}}
)

// A solution is values for the inputs, and the hazards that they could not avoid.
type solution struct {
	values   depend.Values
	isPadded bool
	// unavoidable holds the hazards that no sensible input avoids.
	unavoidable map[*depend.Hazard]bool
	// assumed holds the condition that avoids each other hazard.
	assumed map[*depend.Hazard]poly.Poly
}

// A solver chooses what a sensible caller would pass. In order of importance that
// is: what the user has set, reaching the code in question, subscripts in bounds,
// many iterations, and no dependence between them.
type solver struct {
	*Subject
	shape
	system depend.System
	// sensible is what holds before any hazard is avoided.
	sensible depend.System
	// necessary adds the provisos to that.
	necessary depend.System
	solution
}

// require adds rows to the system if they are possible.
func (s *solver) require(rows ...poly.Poly) bool {
	system := s.system
	for _, p := range rows {
		if system.States(p) {
			continue
		} else if !system.Allows(p) {
			return false
		}
		system, _ = system.With(p)
	}
	s.system = system
	return true
}

func rowsOf(system depend.System) (rows []poly.Poly) {
	for _, row := range system {
		rows = append(rows, row.P)
	}
	return rows
}

// requireAny takes the first of several ways that is possible, starting at turn.
func (s *solver) requireAny(ways []depend.System, turn int) bool {
	for i := range ways {
		if s.require(rowsOf(ways[(i+turn)%len(ways)])...) {
			return true
		}
	}
	return false
}

// requireWay is requireAny, but prefers a way on which no array is empty.
func (s *solver) requireWay(ways []depend.System, turn int) {
	before := s.system
	s.requireElements()
	for i := range ways {
		way := rowsOf(ways[(i+turn)%len(ways)])
		if s.require(way...) {
			s.system = before
			s.require(way...)
			return
		}
	}
	s.system = before
	s.requireAny(ways, turn)
}

func (s *solver) requireElements() {
	for _, extent := range s.extents {
		s.require(atLeast(extent, 1))
	}
}

func atLeast(p poly.Poly, n int64) poly.Poly { return p.Sub(poly.Const(n)) }
func atMost(p poly.Poly, n int64) poly.Poly  { return poly.Const(n).Sub(p) }

// solve returns inputs of a shape that reach one of goal, if that is not empty.
func (sub *Subject) solve(want shape, goal []depend.System, turn int) solution {
	for {
		s := sub.solveWith(want, goal, turn, nil)
		switch work := sub.work(s.values); {
		case work <= want.work:
			return s.solution
		case want.spread > 4:
			want.spread, want.inner = want.spread/3+2, smallest.inner
		case want.fill:
			want.fill = false
		default:
			return s.solution
		}
	}
}

// solveWith solves with some offsets that are not 0, and again for each other that comes out so.
func (sub *Subject) solveWith(want shape, goal []depend.System, turn int, nonzero []poly.Poly) *solver {
	attempt := func(more ...poly.Poly) *solver {
		s := &solver{Subject: sub, shape: want, solution: solution{isPadded: want.padded, unavoidable: map[*depend.Hazard]bool{}, assumed: map[*depend.Hazard]poly.Poly{}}}
		s.solve(goal, turn, slices.Concat(nonzero, more))
		return s
	}
	s := attempt()
	for range maxRounds {
		offset := s.forcedToZero(s.necessary)
		if offset == nil {
			break
		}
		if offset[len(offset)-1].Coef < 0 {
			offset = offset.Scale(-1)
		}
		sign, other := atLeast(offset, 1), atMost(offset, -1)
		s = attempt(sign)
		if mirrored := attempt(other); s.values.Of(offset) == 0 || len(mirrored.unavoidable) < len(s.unavoidable) {
			s, sign = mirrored, other
		}
		nonzero = append(slices.Clip(nonzero), sign)
	}
	return s
}

// work estimates the iterations of the largest loop nest.
func (s *Subject) work(values depend.Values) (most int64) {
	total := map[*depend.Loop]int64{nil: 1}
	for _, loop := range s.analysis.Loops {
		trips := int64(4)
		if s.analysis.OfInputs(loop.Distance) {
			trips = max(values.Of(loop.Distance)/max(loop.Stride, 1)+1, 1)
		}
		total[loop] = min(total[loop.Outer]*min(trips, huge), huge*huge>>16)
		most = max(most, total[loop])
	}
	return most
}

func (s *solver) solve(goal []depend.System, turn int, nonzero []poly.Poly) {
	s.requireBasics()
	s.requireWay(goal, turn)
	for _, r := range s.regions {
		s.requireWay(r.reaching, 0)
	}
	s.requireElements()
	for _, p := range nonzero {
		s.require(p)
	}
	for _, loop := range s.spreadLoops {
		s.requireAny(s.running(loop, 1), 0)
	}
	s.respectFixedExtents()
	for _, loop := range s.spreadLoops {
		s.requireAny(s.running(loop, 2), 0)
	}
	s.sensible, s.necessary = s.system, s.system
	for range maxRounds {
		s.system = s.necessary
		s.wish()
		s.values = s.choose()
		wished := s.system
		s.system = s.necessary
		changed := s.avoid(s.boundsHazards, false)
		s.necessary = s.system
		if changed {
			continue
		}
		s.system = wished
		s.require(rowsOf(s.necessary)...)
		changed = s.avoid(s.raceHazards, true)
		s.necessary = s.withAssumed(s.necessary)
		if !changed {
			return
		}
	}
}

// withAssumed adds to a system the conditions that avoid races.
func (s *solver) withAssumed(system depend.System) depend.System {
	for _, h := range s.raceHazards {
		if escape := s.assumed[h]; escape != nil {
			system, _ = system.With(escape)
		}
	}
	return system
}

// respectFixedExtents keeps a size within an array of fixed extent, as every caller must,
// even if a loop is then left with one iteration.
func (s *solver) respectFixedExtents() {
	for _, h := range s.boundsHazards {
		extent, isFixed := h.Dimension.Value()
		if !isFixed || extent < 2 || len(s.provisos[h]) != 1 || !isCap(s.provisos[h][0]) {
			continue
		}
		if most, _ := s.provisos[h][0].SplitConst(); most == extent {
			s.require(s.provisos[h][0])
		}
	}
}

func (s *solver) requireBasics() {
	for _, input := range s.analysis.Inputs {
		x := input.Atom.Poly()
		if value, pinned := s.pinned[input]; pinned {
			s.require(atLeast(x, value), atMost(x, value))
		}
		switch _, word := depend.DescriptorWord(input.Node.Offset); {
		case input.Kind == depend.Size, input.Node.InDescriptor() && word == ir.DescriptorExtent:
			s.require(atLeast(x, 1))
		case input.Node.Type.Kind == ir.Logical:
			s.require(x, atMost(x, 1))
		}
	}
	for _, t := range s.tables {
		spread := t.Greatest.Atom.Poly().Sub(t.Least.Atom.Poly())
		if s.require(spread); t.Least.Node.InDescriptor() {
			s.require(atMost(spread, 0))
		}
	}
}

func (s *solver) running(loop *depend.Loop, trips int64) []depend.System {
	key := reachKey{loop, (trips - 1) * max(loop.Stride, 1)}
	if s.even {
		key.reach += max(loop.Stride-1, 0)
	}
	if _, known := s.ways[key]; !known {
		s.ways[key] = loop.Running(key.reach)
	}
	return s.ways[key]
}

type reachKey struct {
	loop  *depend.Loop
	reach int64
}

// wish asks for the iterations of the shape, or for as many as are possible.
func (s *solver) wish() {
	iterate := func(loop *depend.Loop, trips int64) {
		for ; trips > 0 && !s.requireAny(s.running(loop, trips), 0); trips = trips * 2 / 3 {
		}
	}
	for _, loop := range s.spreadLoops {
		iterate(loop, s.spread)
	}
	seen := map[string]bool{}
	for _, loop := range s.analysis.Loops {
		_, reach := loop.Distance.SplitConst()
		if key := reach.Key(); len(reach) > 0 && !seen[key] {
			trips := s.inner[len(seen)%len(s.inner)]
			if seen[key] = true; !s.inRegion[loop] {
				trips = 2
			}
			iterate(loop, trips)
		}
	}
	// A dependence over a long distance shows only in a loop that is longer still.
	for _, h := range s.raceHazards {
		if s.fill && !s.varied && h.Regular && !slices.ContainsFunc(h.Escapes(), func(p poly.Poly) bool { return !s.limitsLoops(p) }) && len(h.Escapes()) > 0 {
			s.require(rowsOf(h.When)...)
		}
	}
	for _, t := range s.tables {
		if s.indexes[t] {
			s.require(atLeast(t.Greatest.Atom.Poly().Sub(t.Least.Atom.Poly()), 4))
		}
	}
	for _, h := range s.boundsHazards {
		if s.fill && h.Extent != nil && len(h.Escapes()) == 0 && !s.pacesLoop(h.Extent) {
			s.require(atLeast(h.Extent, roomy[min(max(s.rankOf[h], 1), len(roomy))-1]))
		}
	}
}

// pacesLoop reports whether a greater p would make a loop longer.
func (s *Subject) pacesLoop(p poly.Poly) bool {
	return p.Has(func(x poly.Atom) bool { return s.roles[x] == upperLimit })
}

// A role is what an input is to the loops.
type role uint8

const (
	plain role = iota
	lowerLimit
	upperLimit
)

// choose gives each input the value nearest to its preferred one that the system allows.
func (s *solver) choose() depend.Values {
	values := depend.Values{}
	order := slices.Clone(s.analysis.Inputs)
	rank := func(input *depend.Symbol) int {
		switch {
		case input.Kind == depend.Size:
			return 6
		case input.Kind == depend.Greatest:
			return 5
		case input.Kind == depend.Least:
			return 4
		}
		return [...]int{lowerLimit: 0, upperLimit: 1, plain: 2}[s.roles[input.Atom]]
	}
	slices.SortStableFunc(order, func(a, b *depend.Symbol) int { return cmp.Compare(rank(a), rank(b)) })
	system := s.system
	for i, input := range order {
		x := input.Atom
		value := system.Nearest(x, s.preferred(input, i))
		if s.fill && s.roles[x] == upperLimit {
			if most := system.Nearest(x, huge); most <= maxFill {
				value = most
			}
		}
		if s.padded && s.roles[x] == plain && input.Kind == depend.Scalar && value > s.preferred(input, i) {
			value = system.Nearest(x, value+1)
		}
		values[x], system = value, system.Assign(x, value)
	}
	return values
}

func (s *solver) preferred(input *depend.Symbol, number int) int64 {
	n := input.Node
	if initial, has := initialValue(input); has {
		return initial
	}
	switch {
	case input.Kind == depend.Size, n.InDescriptor():
		return 1
	case input.Kind == depend.Least && s.chains[n] && s.fn.Language == ir.C:
		return -1
	case input.Kind == depend.Least && (s.chains[n] || s.varied || n.Type.Kind == ir.Logical):
		return 0
	case input.Kind == depend.Least:
		return 1
	case input.Kind == depend.Greatest && slices.ContainsFunc(n.Tables, func(t *depend.Table) bool { return t.Greatest == input && s.indexes[t] }):
		return 5 * s.spread
	case input.Kind == depend.Greatest:
		return 3
	case n.Type.Kind == ir.Logical && s.varied:
		return 0
	case s.roles[input.Atom] == lowerLimit:
		return s.lower
	case s.varied:
		return s.free + int64(number%2)
	}
	return s.free
}

// avoid adds a condition for each hazard that the values come near, and reports
// whether the values must change. If keepLoops is set, no condition may limit
// the iterations of a spread loop.
func (s *solver) avoid(hazards []*depend.Hazard, keepLoops bool) (changed bool) {
	for _, forced := range []bool{true, false} {
		for _, h := range hazards {
			escapes := s.provisos[h]
			if _, failed := s.unavoidable[h]; failed || s.assumed[h] != nil || forced != (len(escapes) <= 1) {
				continue
			}
			happens := s.values.Satisfy(h.When)
			runs := !slices.ContainsFunc(h.When, func(row depend.Row) bool { return !row.Fault && s.values.Of(row.P) < 0 })
			if !happens && (!runs || !forced || keepLoops) {
				continue
			}
			// The condition that needs the least change comes first.
			escapes = slices.SortedStableFunc(slices.Values(escapes), func(a, b poly.Poly) int { return cmp.Compare(s.values.Of(b), s.values.Of(a)) })
			take := func(p poly.Poly) bool { return !(keepLoops && s.limitsLoops(p)) && s.require(p) }
			i := slices.IndexFunc(escapes, take)
			if i < 0 && keepLoops { // a condition counts for more than the wish for long inner loops
				wished := s.system
				s.system = s.withAssumed(s.necessary)
				i = slices.IndexFunc(escapes, take)
				if i < 0 {
					s.system = wished
				}
			}
			if i >= 0 {
				s.assumed[h] = escapes[i]
				changed = changed || happens || s.fill && escapes[i].Has(func(x poly.Atom) bool { return s.roles[x] == upperLimit }) && isCap(escapes[i])
			} else if happens {
				// Where two accesses ask for different inputs, it is not known which is wrong.
				s.unavoidable[h] = keepLoops || !slices.ContainsFunc(escapes, s.sensible.Allows)
			}
		}
	}
	return changed
}

// isCap reports whether p >= 0 limits an input by a constant.
func isCap(p poly.Poly) bool {
	_, rest := p.SplitConst()
	return len(rest) == 1 && rest[0].Coef < 0
}

func (s *solver) limitsLoops(p poly.Poly) bool {
	narrowed, ok := s.system.With(p)
	return !ok || slices.ContainsFunc(s.spreadLoops, func(loop *depend.Loop) bool {
		long := atLeast(loop.Distance, huge)
		return s.analysis.OfInputs(long) && s.system.Allows(long) && !narrowed.Allows(long)
	})
}
