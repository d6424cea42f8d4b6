package depend

import (
	"slices"

	"swsim/internal/analysis/poly"
)

// A matrix is a System in a form that is quick to eliminate from. Each distinct
// product of atoms is a column, and counts as a variable of its own.
type matrix struct {
	columns []poly.Term // with a coefficient of 1
	rows    []vector
}

// A vector says that constant + the sum of factors times columns is >= 0.
type vector struct {
	factors  []int64
	constant int64
	hash     uint64 // of factors
	fault    bool
}

func (s System) matrix() *matrix {
	m := &matrix{rows: make([]vector, 0, 2*len(s))}
	for _, row := range s {
		_, rest := row.P.SplitConst()
		for _, t := range rest {
			t.Coef = 1
			if !slices.Contains(m.columns, t) {
				m.columns = append(m.columns, t)
			}
		}
	}
	width := len(m.columns)
	storage := make([]int64, width*len(s))
	for i, row := range s {
		constant, rest := row.P.SplitConst()
		v := vector{factors: storage[i*width:][:width], constant: constant, fault: row.Fault}
		for _, t := range rest {
			factor := t.Coef
			t.Coef = 1
			v.factors[slices.Index(m.columns, t)] = factor
		}
		m.insert(v)
	}
	return m
}

// insert adds a row, and reports whether it is possible by itself.
func (m *matrix) insert(v vector) bool {
	divisor := int64(0)
	for _, f := range v.factors {
		if max(f, -f, v.constant, -v.constant) > maxCoefficient {
			return true
		} else if f != 0 && divisor != 1 {
			divisor = gcd(divisor, f)
		}
	}
	if divisor == 0 {
		return v.constant >= 0
	}
	v.constant, v.hash = floorDiv(v.constant, divisor), 0
	for i := range v.factors {
		if divisor > 1 {
			v.factors[i] /= divisor
		}
		v.hash = v.hash*0x9e3779b1 + uint64(v.factors[i])
	}
	for i := range m.rows {
		if other := &m.rows[i]; other.hash == v.hash && slices.Equal(other.factors, v.factors) {
			if v.constant < other.constant || v.constant == other.constant && !v.fault {
				*other = v
			}
			return true
		}
	}
	if len(m.rows) < maxRows {
		m.rows = append(m.rows, v)
	}
	return true
}

// eliminate replaces the rows that use a column by what they imply for the others.
func (m *matrix) eliminate(column int) bool {
	var lower, upper []vector
	m.rows = slices.DeleteFunc(m.rows, func(v vector) bool {
		switch f := v.factors[column]; {
		case f > 0 && f <= maxMultiplier:
			lower = append(lower, v)
		case f < 0 && f >= -maxMultiplier:
			upper = append(upper, v)
		}
		return v.factors[column] != 0
	})
	for _, lo := range lower {
		for _, hi := range upper {
			a, b := -hi.factors[column], lo.factors[column]
			v := vector{factors: make([]int64, len(m.columns)), constant: a*lo.constant + b*hi.constant, fault: lo.fault || hi.fault}
			for i := range v.factors {
				v.factors[i] = a*lo.factors[i] + b*hi.factors[i]
			}
			if !m.insert(v) {
				return false
			}
		}
	}
	return true
}

// cost estimates how many rows eliminating a column adds.
func (m *matrix) cost(column int) int {
	lower, upper, penalty := 0, 0, 0
	for i := range m.rows {
		f := m.rows[i].factors[column]
		if f > 0 {
			lower++
		} else if f < 0 {
			upper++
		}
		if f > 1 || f < -1 {
			penalty = maxRows // last, since rounding is lost with it
		}
	}
	return lower*upper - lower - upper + penalty
}

// reduce eliminates the columns that have an atom which keep does not accept.
func (m *matrix) reduce(keep func(poly.Atom) bool) bool {
	var pending []int
	for i := range m.columns {
		if poly.Poly(m.columns[i : i+1]).Has(func(x poly.Atom) bool { return !keep(x) }) {
			pending = append(pending, i)
		}
	}
	for len(pending) > 0 && len(m.rows) > 0 {
		best, least := 0, m.cost(pending[0])
		for i := 1; i < len(pending) && least > 0; i++ {
			if cost := m.cost(pending[i]); cost < least {
				best, least = i, cost
			}
		}
		if !m.eliminate(pending[best]) {
			return false
		}
		pending = slices.Delete(pending, best, best+1)
	}
	return true
}

// Project returns what s implies for the atoms that keep accepts, or false if it
// shows that s has no solution.
func (s System) Project(keep func(poly.Atom) bool) (System, bool) {
	m := s.matrix()
	if !m.reduce(keep) {
		return nil, false
	}
	result := make(System, len(m.rows))
	for i, v := range m.rows {
		var terms poly.Poly
		for column, t := range m.columns {
			t.Coef = v.factors[column]
			if t.Coef != 0 {
				terms = append(terms, t)
			}
		}
		result[i] = Row{terms.Add(poly.Const(v.constant)), v.fault}
	}
	return result, true
}

// Feasible reports whether s may have a solution.
func (s System) Feasible() bool { return s.matrix().reduce(func(poly.Atom) bool { return false }) }
