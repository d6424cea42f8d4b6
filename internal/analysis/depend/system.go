package depend

import (
	"slices"

	"swsim/internal/analysis/poly"
)

const (
	// Past these, inequalities are dropped, which only loses proofs.
	maxRows        = 200
	maxCoefficient = 1 << 40
	maxMultiplier  = 1 << 20
)

// A Row says that P >= 0.
type Row struct {
	P poly.Poly
	// Fault marks a row that stems from the fault in question, rather than from
	// the conditions under which the code runs at all.
	Fault bool
}

// A System is a conjunction of Rows over the integers. Its methods leave it unchanged.
type System []Row

// Negate returns the polynomial that is >= 0 exactly when p is not.
func Negate(p poly.Poly) poly.Poly { return poly.Const(-1).Sub(p) }

// With returns s and the given rows, or false if they plainly contradict it.
func (s System) With(rows ...poly.Poly) (System, bool) {
	s, ok := slices.Clone(s), true
	for _, p := range rows {
		s, ok = s.insert(Row{P: p})
		if !ok {
			return nil, false
		}
	}
	return s, true
}

// insert changes s in place. Of parallel rows it keeps the tighter.
func (s System) insert(row Row) (System, bool) {
	n, rest := row.P.SplitConst()
	if len(rest) == 0 {
		return s, n >= 0
	}
	divisor := int64(0)
	for _, t := range rest {
		if max(t.Coef, -t.Coef, n, -n) > maxCoefficient {
			return s, true
		}
		divisor = gcd(divisor, t.Coef)
	}
	if divisor > 1 {
		rest, n = divided(rest, divisor), floorDiv(n, divisor)
		row.P = rest.Add(poly.Const(n))
	}
	for i, other := range s {
		if m, otherRest := other.P.SplitConst(); rest.Equal(otherRest) {
			if n < m || n == m && !row.Fault {
				s[i] = row
			}
			return s, true
		}
	}
	if len(s) < maxRows {
		s = append(s, row)
	}
	return s, true
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

func floorDiv(a, b int64) int64 {
	q := a / b
	if a%b != 0 && (a < 0) != (b < 0) {
		q--
	}
	return q
}

func divided(p poly.Poly, divisor int64) poly.Poly {
	p = slices.Clone(p)
	for i := range p {
		p[i].Coef /= divisor
	}
	return p
}

func mentions(p poly.Poly, x poly.Atom) bool {
	return p.Has(func(a poly.Atom) bool { return a == x })
}

// coefficient returns the factor of x in p, if that is a constant.
func coefficient(p poly.Poly, x poly.Atom) (c int64, isConst bool) {
	alone := x.Poly()[0]
	for i, t := range p {
		alone.Coef = t.Coef
		if t == alone {
			c = t.Coef
		} else if mentions(p[i:i+1], x) {
			return 0, false
		}
	}
	return c, true
}

// Around returns the rows of s that are linked to p by shared atoms.
func (s System) Around(p poly.Poly) System {
	var linked []poly.Atom
	note := func(x poly.Atom) bool {
		if !slices.Contains(linked, x) {
			linked = append(linked, x)
		}
		return false
	}
	isLinked := func(x poly.Atom) bool { return slices.Contains(linked, x) }
	p.Has(note)
	var part System
	taken := make([]bool, len(s))
	for grew := true; grew; {
		grew = false
		for i, row := range s {
			if !taken[i] && row.P.Has(isLinked) {
				row.P.Has(note)
				taken[i], grew, part = true, true, append(part, row)
			}
		}
	}
	return part
}

// States reports whether one row of s says p >= 0, or more.
func (s System) States(p poly.Poly) bool {
	n, rest := p.SplitConst()
	return slices.ContainsFunc(s, func(row Row) bool { m, other := row.P.SplitConst(); return m <= n && other.Equal(rest) })
}

// Allows reports whether p >= 0 may hold together with s, which must be feasible.
func (s System) Allows(p poly.Poly) bool {
	part, ok := s.Around(p).insert(Row{P: p})
	return ok && part.Feasible()
}

// Nearest returns the value of x that s allows and that is nearest to wanted.
func (s System) Nearest(x poly.Atom, wanted int64) int64 {
	alone, _ := s.Around(x.Poly()).Project(func(a poly.Atom) bool { return a == x })
	for _, row := range alone {
		n, _ := row.P.SplitConst()
		switch c, _ := coefficient(row.P, x); {
		case c > 0:
			wanted = max(wanted, -n)
		case c < 0:
			wanted = min(wanted, n)
		}
	}
	return wanted
}

// Assign returns s with a value in place of x. Rows that this breaks are dropped.
func (s System) Assign(x poly.Atom, value int64) System {
	result := make(System, 0, len(s))
	var changed []Row
	for _, row := range s {
		if mentions(row.P, x) {
			changed = append(changed, Row{row.P.Substitute(x, poly.Const(value)), row.Fault})
		} else {
			result = append(result, row)
		}
	}
	for _, row := range changed {
		result, _ = result.insert(row)
	}
	return result
}

// Values gives each input a value.
type Values map[poly.Atom]int64

// Of evaluates p.
func (v Values) Of(p poly.Poly) (sum int64) {
	for i, t := range p {
		product := t.Coef
		p[i : i+1].Has(func(x poly.Atom) bool { product *= v[x]; return false })
		sum += product
	}
	return sum
}

// Satisfy reports whether all rows of s hold.
func (v Values) Satisfy(s System) bool {
	return !slices.ContainsFunc(s, func(row Row) bool { return v.Of(row.P) < 0 })
}

// Key returns a string that is equal for equal Systems.
func (s System) Key() string {
	rows := make([]poly.Poly, len(s))
	for i, row := range s {
		rows[i] = row.P
	}
	return keyOf(rows...)
}
