package depend

import (
	"cmp"
	"slices"

	"swsim/internal/poly"
)

// maxCases bounds the splitting of a question over min, max, division and branches.
const maxCases = 24

// A Hazard is a set of inputs on which a fault may happen.
type Hazard struct {
	// When holds for all those inputs. To break a row that is marked Fault avoids
	// the fault; to break another keeps the code from running.
	When System
	// Exact says that nothing unknown has a say, so the inputs alone decide.
	Exact bool
	// Extent is the extent that an unknown subscript may pass, or nil.
	Extent poly.Poly
}

// Escapes returns the conditions, each a polynomial >= 0, that avoid the fault.
func (h *Hazard) Escapes() (escapes []poly.Poly) {
	for _, row := range h.When {
		if row.Fault {
			escapes = append(escapes, Negate(row.P))
		}
	}
	return escapes
}

// A question is a System under construction, with the symbols it has met.
type question struct {
	*Analysis
	twinDepth int // symbols of this depth or more have twins
	seen      map[poly.Atom]bool
	rows      []Row
	splits    []poly.Atom
	vague     bool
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

// meet takes in what is known of the symbols of p.
func (q *question) meet(p poly.Poly, matters bool) {
	p.Has(func(x poly.Atom) bool {
		s := q.Symbol(x)
		if q.seen[x] || s.IsInput() {
			return false
		}
		q.seen[x] = true
		// An unknown that no loop changes only decides whether the code runs.
		q.vague = q.vague || s.Kind > defined && (matters || s.depth > 0)
		for _, fact := range s.facts {
			fact = q.about(x, fact)
			q.rows = append(q.rows, Row{P: fact})
			q.meet(fact, matters)
		}
		if len(s.cases) > 0 {
			q.splits = append(q.splits, x)
			for _, fact := range slices.Concat(s.cases...) {
				q.meet(q.about(x, fact), matters)
			}
		}
		if s.Kind == counter && matters {
			q.meet(q.about(x, s.first), true)
			q.meet(q.about(x, s.last), true)
		}
		return false
	})
}

// hazards returns the inputs on which all of fault and facts may be >= 0.
func (a *Analysis) hazards(fault, facts []poly.Poly) []*Hazard {
	return (&question{Analysis: a}).ask(fault, facts)
}

func (q question) ask(fault, facts []poly.Poly) (found []*Hazard) {
	q.seen = map[poly.Atom]bool{}
	for _, p := range fault {
		q.rows = append(q.rows, Row{p, true})
		q.meet(p, true)
	}
	for _, p := range facts {
		q.rows = append(q.rows, Row{P: p})
		q.meet(p, false)
	}
	var system System
	for _, row := range q.rows {
		var ok bool
		if system, ok = system.insert(row); !ok {
			return nil
		}
	}
	systems := []System{system}
	for _, x := range q.splits {
		cases := q.Symbol(x).cases
		if len(systems)*len(cases) > maxCases {
			q.vague = true
			break
		}
		var next []System
		for _, s := range systems {
			for _, facts := range cases {
				var rows []poly.Poly
				for _, fact := range facts {
					rows = append(rows, q.about(x, fact))
				}
				if narrowed, ok := s.With(rows...); ok && narrowed.Feasible() {
					next = append(next, narrowed)
				}
			}
		}
		systems = next
	}
	isInput := func(x poly.Atom) bool { return q.Symbol(x).IsInput() }
	for _, s := range systems {
		if when, ok := s.Project(isInput); ok && when.Feasible() {
			linear := !slices.ContainsFunc(s, func(row Row) bool { return q.productOf(row.P, func(s *Symbol) bool { return !s.IsInput() }) != 0 })
			found = append(found, &Hazard{When: when, Exact: !q.vague && linear})
		}
	}
	return found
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
		h.Exact = h.Exact && sure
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
		key := boundsKey{margin: keyOf(l.margin), count: len(access.facts), declared: l.declared}
		if key.count > 0 {
			key.facts = &access.facts[0]
		}
		hazards, known := a.bounds[key]
		if !known {
			q := &question{Analysis: a}
			hazards = q.exceeds(Negate(l.margin), access.facts)
			always := slices.ContainsFunc(hazards, func(h *Hazard) bool { return !h.Exact }) && len(q.ask([]poly.Poly{l.margin}, access.facts)) == 0
			for _, h := range hazards {
				if h.Exact = (h.Exact || always) && l.declared; !h.Exact && a.OfInputs(l.extent) {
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
// whose shape is declared where it is used.
func (a *Analysis) Measurable(access *Access) bool {
	root := access.Node.Root()
	return a.tangled == nil && !access.blurred && !root.aliased && (root.holder == nil || root.holder.InDescriptor()) && !access.foreign &&
		!slices.ContainsFunc(access.subs, func(s subscript) bool { return !s.bounded })
}

// sources visits the symbols of an access's subscripts, and of the limits of their loops.
func (a *Analysis) sources(access *Access, visit func(*Symbol)) {
	var follow func(s *Symbol)
	follow = func(s *Symbol) {
		visit(s)
		a.each(s.first, follow)
		a.each(s.last, follow)
	}
	for _, sub := range access.subs {
		a.each(sub.value, follow)
	}
}

// Table returns the input array that decides which element an access goes to, or nil.
func (a *Analysis) Table(access *Access) (table *Table) {
	a.sources(access, func(s *Symbol) { table = cmp.Or(table, s.table) })
	return table
}

// FollowsData reports whether the contents of arrays, or real numbers, may decide
// which element an access goes to.
func (a *Analysis) FollowsData(access *Access) (follows bool) {
	a.sources(access, func(s *Symbol) { follows = follows || s.data })
	root := access.Node.Root()
	return follows || root.aliased && (root.holder == nil || access.blurred)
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
