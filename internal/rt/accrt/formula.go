package accrt

import (
	"slices"

	"swsim/internal/acc/abi"
)

// maxValue bounds every number in a footprint. Below it, the program's 32-bit
// arithmetic agrees with the Formulas.
const maxValue = 1<<31 - 1

func isSmall(n int64) bool { return n >= -maxValue && n <= maxValue }

// A result is a Value, once it has been asked for.
type result struct {
	n         int64
	asked, ok bool
}

func (s *inspector) formula(f abi.Formula) (sum int64, ok bool) {
	for _, term := range f {
		product := term.N
		for _, i := range term.Of {
			factor, ok := s.value(i)
			if !ok || !isSmall(product) {
				return 0, false
			}
			product *= factor
		}
		sum += product
		if !isSmall(product) {
			return 0, false
		}
	}
	return sum, isSmall(sum)
}

func (s *inspector) value(i int) (int64, bool) {
	if i < 0 || i >= len(s.results) {
		return 0, false
	}
	r := &s.results[i]
	if !r.asked {
		r.asked = true
		r.n, r.ok = s.compute(&s.Values[i])
		r.ok = r.ok && isSmall(r.n)
	}
	return r.n, r.ok
}

func (s *inspector) compute(v *abi.Value) (n int64, ok bool) {
	var operands [3]int64
	for i, f := range v.Of[:min(len(v.Of), len(operands))] {
		operands[i], ok = s.formula(f)
		if !ok {
			return 0, false
		}
	}
	x, y := operands[0], operands[1]
	switch v.Op {
	case abi.Argument:
		if s.hasArguments(v.From, 1) {
			return s.core.Int(firstArgument + v.From), true
		}
	case abi.Load:
		return s.lastAscending(v, x, sweep{})
	case abi.Ascending:
		return s.lastAscending(v, x, sweep{y, operands[2] - 1})
	case abi.Natural:
		return x, x >= 0
	case abi.Min:
		return min(x, y), true
	case abi.Max:
		return max(x, y), true
	case abi.And:
		return x & y, true
	case abi.Div:
		if y != 0 {
			return x / y, true
		}
		return 0, true
	}
	return 0, false
}

// lastAscending reads integers that v says where to find, and returns the last unless they ever fall.
func (s *inspector) lastAscending(v *abi.Value, offset int64, items sweep) (n int64, ok bool) {
	rows := s.rowsOf(v.From)
	if len(rows) != 1 || items.last < 0 || v.ItemSize != 4 && v.ItemSize != 8 {
		return 0, false
	}
	reach := items.span()
	bytes := s.hold(rows[0], span{offset + reach.lo, offset + reach.hi + v.ItemSize - 1})
	if bytes == nil {
		return 0, false
	}
	for i := range items.last + 1 {
		next := getInt(bytes[i*items.step-reach.lo:][:v.ItemSize])
		if v.ItemSize == 4 {
			next = int64(int32(next))
		}
		if i > 0 && next < n {
			return 0, false
		}
		n = next
	}
	return n, true
}

// hold returns bytes of a row, or nil if they do not exist, and notes that the region must not change them.
func (s *inspector) hold(r row, bytes span) []byte {
	start := r.pointer.Add(bytes.lo)
	if r.object.Freed || !r.object.Contains(start, bytes.count()) {
		return nil
	}
	held := span{r.object.Offset(start), r.object.Offset(start) + bytes.count() - 1}
	if n := len(s.held) - 1; n >= 0 && s.held[n].object == r.object && s.held[n].hi+1 == held.lo {
		s.held[n].hi = held.hi
	} else {
		s.held = append(s.held, extent{row: r, span: held})
	}
	return s.core.Raw(start, bytes.count())
}

// footprint puts the numbers into f. If one fails, the access may be anywhere.
func (s *inspector) footprint(f *abi.Footprint) *footprint {
	if f == nil {
		return nil
	}
	known := true
	number := func(f abi.Formula) int64 {
		n, ok := s.formula(f)
		known = known && ok
		return n
	}
	sweeps := func(list []abi.Sweep) []sweep {
		numbered := make([]sweep, len(list))
		for i, x := range list {
			numbered[i] = sweep{number(x.Step), number(x.Count) - 1}
		}
		return numbered
	}
	numbered := &footprint{f.Write, f.Anywhere, f.Loop, number(f.Start), number(f.Size), sweeps(f.Axes), sweeps(f.Sweeps), s.footprint(f.Slot)}
	isLarge := func(x sweep) bool { return !isSmall(x.step * x.last) }
	if hull := numbered.hull(); !known || slices.ContainsFunc(numbered.axes, isLarge) || slices.ContainsFunc(numbered.sweeps, isLarge) || !isSmall(hull.lo) || !isSmall(hull.hi) {
		return &footprint{write: f.Write, anywhere: true, loop: f.Loop, axes: make([]sweep, len(f.Axes)), slot: numbered.slot}
	}
	return numbered
}
