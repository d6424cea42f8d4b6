package depend

import (
	"cmp"
	"slices"

	"swsim/internal/analysis/poly"
)

// maxCases bounds the splitting of a question over min, max, division and branches.
const maxCases = 32

// A Hazard is a set of inputs on which a fault may happen.
type Hazard struct {
	// When holds for all those inputs. To break a row that is marked Fault avoids
	// the fault; to break another keeps the code from running.
	When System
	// Exact says that nothing unknown has a say, so the inputs alone decide.
	Exact bool
	// Regular says that an unknown has a say only in whether the code runs.
	Regular bool
	// Extent is the extent that an unknown subscript may pass, or nil.
	Extent poly.Poly
	// Dimension is the declared extent of the dimension that a subscript leaves, or nil.
	Dimension poly.Poly

	detail  System // When, before the counters were eliminated
	escapes []poly.Poly
}

// Escapes returns the conditions, each a polynomial >= 0, that avoid the fault.
func (h *Hazard) Escapes() []poly.Poly {
	if h.escapes == nil {
		h.escapes = []poly.Poly{}
		for _, row := range h.When {
			if row.Fault {
				h.escapes = append(h.escapes, Negate(row.P))
			}
		}
	}
	return h.escapes
}

// Running returns the part of When under which the code runs at all.
func (h *Hazard) Running() System {
	return slices.DeleteFunc(slices.Clone(h.When), func(row Row) bool { return row.Fault })
}

// Index returns the least index of a loop at which the fault may happen for some
// inputs, if the loop goes up by 1 and has a say in that.
func (h *Hazard) Index(loop *Loop, inputs Values) (index int64, matters bool) {
	x := loop.counter.Atom
	if step, _ := loop.Step.Value(); step != 1 || !slices.ContainsFunc(h.detail, func(row Row) bool { return mentions(row.P, x) }) {
		return 0, false
	}
	system := h.detail
	for _, input := range loop.analysis.Inputs {
		system = system.Assign(input.Atom, inputs[input.Atom])
	}
	return system.Nearest(x, -maxCoefficient), true
}

// A question puts inequalities to the Analysis.
type question struct {
	*Analysis
	hasFault  bool
	twinDepth int // symbols of this depth or more have twins
}

// A branch is one case of a question. It holds the facts of a symbol only once it
// mentions the symbol, since those are true only on paths that compute it.
type branch struct {
	system    System
	met       []poly.Atom
	pending   []mention // symbols whose cases are still to be told apart
	vague     bool      // an unknown has a say
	irregular bool      // in the fault itself
}

type mention struct {
	atom    poly.Atom
	matters bool // to the fault itself, rather than to whether the code runs
}

// twin returns p as it is in another iteration of the loop at twinDepth.
func (q *question) twin(p poly.Poly) poly.Poly {
	result := p
	q.each(p, func(s *Symbol) {
		if s.depth >= q.twinDepth {
			result = result.Substitute(s.Atom, (s.Atom + twinOffset).Poly())
		}
	})
	return result
}

// about returns a fact about a symbol for the symbol or twin x.
func (q *question) about(x poly.Atom, fact poly.Poly) poly.Poly {
	if x >= firstAtom+twinOffset {
		return q.twin(fact)
	}
	return fact
}

// add puts a row into a branch, and reports whether that is still possible.
func (q *question) add(b *branch, row Row, matters bool) (ok bool) {
	b.system, ok = b.system.insert(row)
	return ok && q.meet(b, row.P, matters)
}

// meet takes in what is known of the symbols of p.
func (q *question) meet(b *branch, p poly.Poly, matters bool) bool {
	return !p.Has(func(x poly.Atom) bool {
		s := q.Symbol(x)
		if s.IsInput() || slices.Contains(b.met, x) {
			return false
		}
		b.met = append(b.met, x)
		// An unknown that no loop changes only decides whether the code runs.
		b.vague = b.vague || s.Kind > defined && (matters || s.depth > 0)
		b.irregular = b.irregular || s.Kind > defined && matters
		if len(s.cases) > 0 {
			b.pending = append(b.pending, mention{x, matters})
		}
		return slices.ContainsFunc(s.facts, func(fact poly.Poly) bool { return !q.add(b, Row{P: q.about(x, fact)}, matters) }) ||
			matters && (!q.meet(b, q.about(x, s.first), true) || !q.meet(b, q.about(x, s.last), true))
	})
}

// hazards returns the inputs on which all of fault and facts may be >= 0.
func (a *Analysis) hazards(fault, facts []poly.Poly) []*Hazard {
	return (&question{Analysis: a}).ask(fault, facts)
}

func (q *question) ask(fault, facts []poly.Poly) (found []*Hazard) {
	first := &branch{}
	q.hasFault = len(fault) > 0
	for i, p := range slices.Concat(fault, facts) {
		if !q.add(first, Row{p, i < len(fault)}, i < len(fault)) {
			return nil
		}
	}
	isInput := func(x poly.Atom) bool { return q.Symbol(x).IsInput() }
	budget := maxCases
	for work := []*branch{first}; len(work) > 0; work = work[1:] {
		b := work[0]
		if len(b.pending) > 0 && budget > 0 {
			if b.system.Feasible() {
				parts := q.split(b)
				work, budget = append(work, parts...), budget-max(len(parts)-1, 0)
			}
			continue
		}
		if when, ok := b.system.Project(isInput); ok && when.Feasible() {
			linear := !slices.ContainsFunc(b.system, func(row Row) bool { return q.productOf(row.P, func(s *Symbol) bool { return !s.IsInput() }) != 0 })
			found = append(found, &Hazard{When: when, detail: b.system, Exact: !b.vague && len(b.pending) == 0 && linear, Regular: !b.irregular && len(b.pending) == 0 && linear})
		}
	}
	return found
}

// split divides a branch by the cases of its first pending symbol.
func (q *question) split(b *branch) (parts []*branch) {
	next := b.pending[0]
	s := q.Symbol(next.atom)
	for i, facts := range s.cases {
		part := &branch{slices.Clone(b.system), slices.Clip(b.met), slices.Clip(b.pending[1:]), b.vague, b.irregular}
		if !slices.ContainsFunc(facts, func(fact poly.Poly) bool {
			// A caller may well keep a dividend from being negative.
			isSign := s.isQuotient && i == 1 && fact.Equal(facts[0])
			return !q.add(part, Row{q.about(next.atom, fact), isSign && q.hasFault}, next.matters)
		}) {
			parts = append(parts, part)
		}
	}
	return parts
}

// productOf returns the deepest symbol of p that is multiplied by another and that is accepts, or 0.
func (a *Analysis) productOf(p poly.Poly, is func(*Symbol) bool) (deepest poly.Atom) {
	for i := range p {
		factors := 0
		if p[i : i+1].Has(func(poly.Atom) bool { factors++; return factors > 1 }) {
			for _, x := range p[i].Atoms() {
				if s := a.Symbol(x); is(s) && (deepest == 0 || s.depth > a.Symbol(deepest).depth) {
					deepest = x
				}
			}
		}
	}
	return deepest
}

// greatest replaces the counters that p multiplies by the values that make it
// greatest. sure is false if it had to guess that a factor is positive.
func (q *question) greatest(p poly.Poly, facts []poly.Poly) (_ poly.Poly, sure bool) {
	sure = true
	for range maxTerms {
		x := q.productOf(p, func(s *Symbol) bool {
			return s.Kind == counter && (s.first != nil || s.last != nil) || s.Kind == element
		})
		if x == 0 {
			break
		}
		s := q.Symbol(x)
		first, last := s.first, s.last
		if s.Kind == element {
			first, last = s.poly().Sub(s.facts[0]), s.facts[1].Add(s.poly())
		}
		factor, _ := p.Split(x)
		end := last
		if factor[len(factor)-1].Coef < 0 {
			end, factor = first, factor.Scale(-1)
		}
		sure = sure && !mentions(factor, x) && q.isPositive(factor, facts)
		p = p.Substitute(x, q.about(x, end))
	}
	return p, sure
}

// isPositive reports whether facts prove p >= 0, for a product factor by factor.
func (q *question) isPositive(p poly.Poly, facts []poly.Poly) bool {
	if len(p) == 1 && p[0].Coef > 0 {
		return !p.Has(func(x poly.Atom) bool { return len(q.ask([]poly.Poly{Negate(x.Poly())}, facts)) > 0 })
	}
	return len(q.ask([]poly.Poly{Negate(p)}, facts)) == 0
}

// exceeds returns the inputs on which p may be >= 0. Its products are taken at their worst.
func (q *question) exceeds(p poly.Poly, facts []poly.Poly) []*Hazard {
	worst, sure := q.greatest(p, facts)
	found := q.ask([]poly.Poly{worst}, facts)
	if !sure && len(found) == 0 {
		return []*Hazard{{When: System{{P: poly.Const(-1)}}}} // no proof, and no input known to fail
	}
	for _, h := range found {
		h.Exact, h.Regular = h.Exact && sure, h.Regular && sure
	}
	return found
}

type boundsKey struct {
	margin   string
	facts    *poly.Poly
	count    int
	declared bool
}

// Bounds returns the inputs on which an access may leave its array, its object
// or the section that a clause copies. Accesses share equal Hazards.
func (a *Analysis) Bounds(access *Access) (found []*Hazard) {
	for _, l := range access.limits {
		if n, isConst := l.margin.Value(); isConst && n >= 0 {
			continue
		}
		key := boundsKey{margin: keyOf(l.margin, l.dimension), count: len(access.facts), declared: l.declared}
		if key.count > 0 {
			key.facts = &access.facts[0]
		}
		hazards, known := a.bounds[key]
		if !known {
			q := &question{Analysis: a}
			hazards = q.exceeds(Negate(l.margin), access.facts)
			always := slices.ContainsFunc(hazards, func(h *Hazard) bool { return !h.Exact }) && len(q.ask([]poly.Poly{l.margin}, access.facts)) == 0
			for _, h := range hazards {
				h.Dimension = l.dimension
				h.Exact = (h.Exact || always) && l.declared
				if !h.Exact && a.OfInputs(l.extent) {
					h.Extent = l.extent
				}
			}
			a.bounds[key] = hazards
		}
		found = append(found, hazards...)
	}
	return found
}

// Measurable reports whether Bounds tells all: the access goes to a variable
// whose shape is declared where it is used, or whose Size is an input.
func (a *Analysis) Measurable(access *Access) bool {
	root := access.Node.Root()
	return a.tangled == nil && !access.blurred && !root.aliased && (root.holder == nil || root.holder.InDescriptor()) && !access.foreign &&
		(root.Size != nil || !slices.ContainsFunc(access.subs, func(s subscript) bool { return !s.bounded }))
}

// IsHandedOver reports whether the analysis does not know which part of its array an access
// uses, as with an argument of a call that it does not follow.
func (a *Access) IsHandedOver() bool { return a.blurred }

// HasDeclaredBounds reports whether an access has subscripts, and an extent for each.
func (a *Access) HasDeclaredBounds() bool {
	return !a.blurred && len(a.subs) > 0 && !slices.ContainsFunc(a.subs, func(s subscript) bool { return !s.bounded })
}

// Tables returns the input arrays whose values are a part of an access's subscripts.
func (a *Analysis) Tables(access *Access) (tables []*Table) {
	visit := func(s *Symbol) {
		if s.table != nil && !slices.Contains(tables, s.table) {
			tables = append(tables, s.table)
		}
	}
	for _, sub := range access.subs {
		a.each(sub.value, func(s *Symbol) {
			visit(s)
			a.each(s.first, func(start *Symbol) {
				if start.Kind == element {
					visit(start)
				}
			})
		})
	}
	return tables
}

// FollowsData reports whether the contents of arrays, or real numbers, may decide
// which element an access goes to.
func (a *Analysis) FollowsData(access *Access) bool {
	root := access.Node.Root()
	isKnownPointer := root.holder != nil || root.swapped
	return a.SubscriptsFollowData(access) || root.aliased && (!isKnownPointer || access.blurred)
}

// SubscriptsFollowData is FollowsData, apart from the question where a pointer leads.
func (a *Analysis) SubscriptsFollowData(access *Access) (follows bool) {
	var follow func(s *Symbol)
	follow = func(s *Symbol) {
		follows = follows || s.data
		a.each(s.first, follow)
		a.each(s.last, follow)
	}
	for _, sub := range access.subs {
		a.each(sub.value, follow)
	}
	if access.blurred {
		for _, term := range access.bytes.terms {
			a.each(term.value, follow)
		}
	}
	return follows
}

// Guard returns whether data decides, iteration by iteration, if an access runs;
// and the integer or logical array that does, if there is one.
func (a *Analysis) Guard(access *Access) (byData bool, table *Table) {
	for _, p := range access.facts {
		if a.has(p, func(s *Symbol) bool { return s.Kind == counter }) {
			continue
		}
		a.each(p, func(s *Symbol) {
			if s.data && s.depth > 0 {
				byData, table = true, cmp.Or(table, s.table)
			}
		})
	}
	return byData, table
}

// IsGuardedByData reports whether real numbers or the contents of arrays have a say in
// whether an access runs.
func (a *Analysis) IsGuardedByData(access *Access) bool {
	return slices.ContainsFunc(access.facts, func(p poly.Poly) bool { return a.has(p, func(s *Symbol) bool { return s.data }) })
}

// InputsOf returns the inputs that have a say in an access's subscripts and in their
// bounds, or false if the analysis has lost sight of a value there.
func (a *Analysis) InputsOf(access *Access) (inputs []*Symbol, complete bool) {
	seen := map[*Symbol]bool{}
	complete = true
	var visit func(s *Symbol)
	visit = func(s *Symbol) {
		if seen[s] {
			return
		}
		seen[s] = true
		if s.IsInput() {
			inputs = append(inputs, s)
		}
		complete = complete && !s.data && (s.Kind != unknown || len(s.operands) > 0)
		for _, p := range s.operands {
			a.each(p, visit)
		}
	}
	for _, l := range access.limits {
		a.each(l.margin, visit)
	}
	for _, fact := range access.facts {
		a.each(fact, visit)
	}
	return inputs, complete
}

// Extents returns the declared extents of the array of an access, where inputs alone decide them.
func (a *Analysis) Extents(access *Access) (extents []poly.Poly) {
	for _, l := range access.limits {
		if _, isConst := l.dimension.Value(); !isConst && a.OfInputs(l.dimension) {
			extents = append(extents, l.dimension)
		}
	}
	return extents
}
