package depend

import (
	"fmt"
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// conflicts reports the pairs of a write among writes and any of others that two iterations may share.
func (t *tester) conflicts(writes, others []*Access) {
	writes, others = distinct(writes), distinct(others)
	rivals := map[string][]*Access{} // by the subscripts of the write
	for _, write := range writes {
		if !write.Write {
			continue
		}
		if _, known := rivals[write.placeKey()]; !known {
			rivals[write.placeKey()] = slices.DeleteFunc(slices.Clone(others), func(other *Access) bool {
				differences, known := t.differences(write, other)
				return known && slices.ContainsFunc(differences, t.counter.poly().Sub(t.twin(t.counter.poly())).Equal)
			})
		}
		for _, other := range rivals[write.placeKey()] {
			hazards := t.meetings(write, other)
			if len(hazards) == 0 {
				continue
			}
			reason := "one iteration may write at line %[2]d the element of %[1]s that another reads at line %[3]d"
			if other.Write {
				reason = "two iterations may write the same element of %[1]s, at lines %[2]d and %[3]d"
			}
			if other.Write && other.Pos().Line == write.Pos().Line {
				reason = "two iterations may write the same element of %[1]s at line %[3]d"
			}
			o := t.block(Conflict, write, other, reason, write.Name(), write.Pos().Line, other.Pos().Line)
			o.Hazards = hazards
			o.Shifts = t.shifts(write, other)
			if t.pairs > maxPairs {
				return // that obstacle holds for all inputs
			}
		}
	}
}

// distinct drops the accesses that repeat another on the same line.
func distinct(list []*Access) (kept []*Access) {
	seen := map[string]bool{}
	for _, a := range list {
		if key := fmt.Sprint(a.Write, a.Pos().Line, a.Ref.Name(), a.key()); !seen[key] {
			seen[key], kept = true, append(kept, a)
		}
	}
	return kept
}

// placeKey is equal for accesses with the same subscripts.
func (a *Access) placeKey() string {
	var parts []poly.Poly
	for _, sub := range a.subs {
		parts = append(parts, sub.value, sub.lower, sub.stride, sub.extent)
	}
	if a.blurred || a.partial {
		parts = append(parts, a.bytes.address(), poly.Const(a.bytes.size))
	}
	return fmt.Sprint(a.Node.serial, a.blurred, a.bytes.adrift, keyOf(parts...))
}

// key is equal for accesses to the same elements.
func (a *Access) key() string {
	if a.cachedKey == "" {
		a.cachedKey = a.placeKey() + "if" + keyOf(a.facts...)
	}
	return a.cachedKey
}

// differences returns how far each subscript of a is from that of b in another iteration.
func (t *tester) differences(a, b *Access) (differences []poly.Poly, known bool) {
	if !sameView(a, b) || t.moves(a) || a.Node == b.Node && len(a.subs) != len(b.subs) {
		return nil, false
	}
	for i := range min(len(a.subs), len(b.subs)) {
		x, y := a.subs[i], b.subs[i]
		if !x.stride.Equal(y.stride) || len(a.subs) != len(b.subs) && !x.extent.Equal(y.extent) {
			return nil, false
		}
		if t.depthOf(x.stride) >= t.depth || t.depthOf(x.lower) >= t.depth {
			break // the array is not the same one in each iteration
		}
		differences = append(differences, x.offset().Sub(t.twin(y.offset())))
	}
	return differences, true
}

// moves reports whether an access goes through a pointer that differs between iterations.
func (t *tester) moves(a *Access) bool {
	pointer := a.Node.Root().pointer
	return pointer != nil && pointer.depth >= t.depth
}

// shifts returns the inputs by which a is ahead of b, in the dimensions that the loop moves along.
func (t *tester) shifts(a, b *Access) (list []poly.Poly) {
	if !sameView(a, b) || len(a.subs) != len(b.subs) {
		return nil
	}
	for i, sub := range a.subs {
		shift := sub.offset().Sub(b.subs[i].offset())
		if _, isConst := shift.Value(); !isConst && t.OfInputs(shift) && mentions(sub.value, t.counter.Atom) {
			list = append(list, shift)
		}
	}
	return list
}

// meetings returns the inputs on which two iterations may make a and b at one element.
func (t *tester) meetings(a, b *Access) []*Hazard {
	differences, known := t.differences(a, b)
	byBytes := !known && a.bytes.isKnown() && b.bytes.isKnown() && !t.moves(a)
	t.pairs++
	if !known && !byBytes || t.pairs > maxPairs {
		return []*Hazard{{}}
	}
	own, twin := t.counter.poly(), t.twin(t.counter.poly())
	key := a.key() + "|" + b.key()
	if known, ok := t.answers[key]; ok {
		return known
	}
	facts := t.factsOfBoth(a, b)
	var found []*Hazard
	var fault []poly.Poly
	for _, d := range differences {
		fault = append(fault, t.separate(d, facts, &found)...)
	}
	if byBytes {
		fault = t.overlap(a, b, facts, &found)
	}
	gaps := []poly.Poly{one}
	if _, isConst := t.Step.Value(); !isConst {
		gaps = []poly.Poly{t.Step, t.Step.Scale(-1)}
	}
	for _, gap := range gaps {
		for _, order := range []poly.Poly{own.Sub(twin), twin.Sub(own)} {
			found = append(found, t.ask(fault, slices.Concat(facts, []poly.Poly{atLeast(order, gap), above(gap, nil)}))...)
		}
	}
	t.answers[key] = found
	return found
}

// separate returns rows which say that d is 0. Where d is stride*q + r, as for
// i + n*j, they say that q and r are; found gets the inputs on which r can reach the stride.
func (t *tester) separate(d poly.Poly, facts []poly.Poly, found *[]*Hazard) []poly.Poly {
	x := t.productOf(d, func(s *Symbol) bool { return s.depth > 0 && s.Kind != defined || s.depth >= t.depth })
	if x == 0 {
		return equal(d, nil)
	}
	// The smallest stride comes first, since the others are multiples of it.
	var stride poly.Poly
	d.Has(func(x poly.Atom) bool {
		factor, _ := d.Split(x)
		if _, isConst := factor.Value(); !isConst && t.Symbol(x).depth >= t.depth && t.depthOf(factor) < t.depth && (stride == nil || degree(factor) < degree(stride)) {
			stride = factor
		}
		return false
	})
	if stride == nil {
		return equal(d, nil)
	}
	if stride[len(stride)-1].Coef < 0 {
		stride = stride.Scale(-1)
	}
	q, r := quotient(d, stride)
	if len(q) == 0 {
		return equal(d, nil)
	}
	*found = slices.Concat(*found, t.exceeds(atLeast(r, stride), facts), t.exceeds(atLeast(r.Scale(-1), stride), facts))
	return append(t.separate(q, facts, found), equal(r, nil)...)
}

func degree(p poly.Poly) (n int) {
	for _, t := range p {
		n = max(n, len(t.Atoms()))
	}
	return n
}

// quotient returns q and r such that p = divisor*q + r, dividing by the divisor's
// highest term for as long as that is exact.
func quotient(p, divisor poly.Poly) (q, r poly.Poly) {
	lead := divisor[len(divisor)-1]
	for _, t := range divisor {
		if len(t.Atoms()) > len(lead.Atoms()) {
			lead = t
		}
	}
	r = p
	for range maxTerms {
		part := r
		for _, x := range lead.Atoms() {
			part, _ = part.Split(x)
		}
		part = slices.DeleteFunc(part, func(t poly.Term) bool { return t.Coef%lead.Coef != 0 || len(t.Atoms()) == 0 })
		if len(part) == 0 {
			break
		}
		part = divided(part, lead.Coef)
		q, r = q.Add(part), r.Sub(part.Mul(divisor))
	}
	return q, r
}

// Renamings returns where one iteration may write an element under one name, and use
// it under another.
func (l *Loop) Renamings() []*Obstacle {
	t := l.newTester(new(Outcome))
	t.twinDepth++
	byRoot := map[*Node][]*Access{}
	accesses := distinct(l.Accesses())
	for _, a := range accesses {
		byRoot[a.Node.Root()] = append(byRoot[a.Node.Root()], a)
	}
	for _, a := range accesses {
		if !a.Write || a.Node.frame >= l.depth {
			continue
		}
		for _, b := range byRoot[a.Node.Root()] {
			if a.Ref.Var == b.Ref.Var && a.Ref.Name() == b.Ref.Name() || !a.Node.Overlaps(b.Node) || l.alwaysPrecedes(b, a) {
				continue
			}
			if hazards := t.sameElement(a, b); len(hazards) > 0 {
				t.block(Alias, a, b, "%s and %s are the same memory", a.Ref.Name(), b.Ref.Name()).Hazards = hazards
			}
		}
	}
	return t.outcome.Obstacles
}

// alwaysPrecedes reports whether an iteration of l can read an element only before the store changes it,
// as in b(i, j) = 2 * a(i, j): they are one statement, and the loops around that carry nothing.
func (l *Loop) alwaysPrecedes(read, store *Access) bool {
	_, isAssignment := store.Stmt.(*ir.Assign)
	if read.Write || !isAssignment || read.Stmt != store.Stmt || store.Stmt != store.Origin || !store.IsElement() {
		return false
	}
	if body := l.For.Body; ir.Contains[*ir.Loop](body) || ir.Contains[*ir.Goto](body) || ir.Contains[*ir.Switch](body) {
		return false // the statement may be repeated
	}
	isStored := func(n *Node) bool { return n.Overlaps(store.Node) }
	for inner := store.loop; inner != l; inner = inner.Outer {
		if store.Accumulates() {
			return false
		}
		outcome := inner.Test()
		isInTheWay := func(o *Obstacle) bool { return o.Write == nil || isStored(o.Write.Node) }
		if slices.ContainsFunc(outcome.Obstacles, isInTheWay) || slices.ContainsFunc(outcome.Private, isStored) {
			return false
		}
	}
	return true
}

func (t *tester) sameElement(a, b *Access) (hazards []*Hazard) {
	t.pairs++
	if !a.bytes.isKnown() || !b.bytes.isKnown() || t.pairs > maxPairs {
		return []*Hazard{{}}
	}
	facts := t.factsOfBoth(a, b)
	fault := t.overlap(a, b, facts, &hazards)
	return append(hazards, t.ask(fault, facts)...)
}

func (t *tester) factsOfBoth(a, b *Access) []poly.Poly {
	facts := slices.Clone(a.facts)
	for _, fact := range b.facts {
		facts = append(facts, t.twin(fact))
	}
	return facts
}
