package depend

import (
	"slices"
	"sync"

	"swsim/internal/analysis/poly"
)

// A matrix is a System in a form that is quick to eliminate from. Each distinct
// product of atoms is a column, and counts as a variable of its own.
type matrix struct {
	columns []poly.Term // with a coefficient of 1
	rows    []vector

	// The rest only spares allocations and searches.
	columnOf     map[poly.Term]int
	termColumns  []int
	storage      []int64 // of the factors
	lower, upper []vector
}

var matrices = sync.Pool{New: func() any { return &matrix{columnOf: map[poly.Term]int{}} }}

func (m *matrix) release() {
	for _, t := range m.columns {
		delete(m.columnOf, t)
	}
	m.columns = m.columns[:0]
	m.rows = m.rows[:0]
	m.termColumns = m.termColumns[:0]
	m.storage = m.storage[:0]
	matrices.Put(m)
}

// newFactors returns a 0 for each column.
func (m *matrix) newFactors() []int64 {
	const largestBlock = 1 << 17
	width := len(m.columns)
	if cap(m.storage)-len(m.storage) < width {
		m.storage = make([]int64, 0, width+min(2*cap(m.storage), largestBlock))
	}
	used := len(m.storage)
	m.storage = m.storage[:used+width]
	clear(m.storage[used:])
	return m.storage[used:]
}

// A vector says that constant + the sum of factors times columns is >= 0.
type vector struct {
	factors  []int64
	constant int64
	hash     uint64 // of factors
	fault    bool
}

// matrix returns one that the caller must release.
func (s System) matrix() *matrix {
	m := matrices.Get().(*matrix)
	for _, row := range s {
		_, rest := row.P.SplitConst()
		for _, t := range rest {
			t.Coef = 1
			column, isKnown := m.columnOf[t]
			if !isKnown {
				column = len(m.columns)
				m.columnOf[t] = column
				m.columns = append(m.columns, t)
			}
			m.termColumns = append(m.termColumns, column)
		}
	}
	columns := m.termColumns
	for _, row := range s {
		constant, rest := row.P.SplitConst()
		v := vector{factors: m.newFactors(), constant: constant, fault: row.Fault}
		for i, t := range rest {
			v.factors[columns[i]] = t.Coef
		}
		columns = columns[len(rest):]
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
	m.lower = m.lower[:0]
	m.upper = m.upper[:0]
	m.rows = slices.DeleteFunc(m.rows, func(v vector) bool {
		switch f := v.factors[column]; {
		case f > 0 && f <= maxMultiplier:
			m.lower = append(m.lower, v)
		case f < 0 && f >= -maxMultiplier:
			m.upper = append(m.upper, v)
		}
		return v.factors[column] != 0
	})
	for _, lo := range m.lower {
		for _, hi := range m.upper {
			a, b := -hi.factors[column], lo.factors[column]
			v := vector{factors: m.newFactors(), constant: a*lo.constant + b*hi.constant, fault: lo.fault || hi.fault}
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
	defer m.release()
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
func (s System) Feasible() bool {
	m := s.matrix()
	defer m.release()
	return m.reduce(func(poly.Atom) bool { return false })
}
