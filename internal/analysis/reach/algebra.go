package reach

import (
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// A kind says what is known of a symbol.
type kind uint8

const (
	fixed   kind = iota // the runtime can compute it when the region starts
	counter             // it is at least 0, and less than a fixed count
	varying             // it has at most some bounds
)

// A symbol is an atom of the polynomials. A polynomial is affine if it is a
// fixed value plus fixed multiples of counters.
type symbol struct {
	kind kind

	// Of a fixed symbol.
	operation abi.Value
	operands  []poly.Poly
	argument  ir.Expr

	// Of a counter.
	count   poly.Poly
	of      *ir.For
	isAxis  bool // it tells the iterations of a spread loop apart
	segment int  // the loop that it stands for, if it comes from segmentIndex

	// Of a varying symbol.
	bounds [2][]poly.Poly // affine, by side
	item   *item          // the place that it was loaded from, or nil
	parity poly.Poly      // what it is the lowest bit of
	exact  poly.Poly      // a remainder, in terms of its quotient
}

type side int

const (
	lower side = iota
	upper
)

const (
	firstAtom  = 0xe000 // past the runes that a string cannot hold
	maxSymbols = 500_000
	maxTerms   = 64 // of a product
	maxBounds  = 4  // on one side of a value
)

var one = poly.Const(1)

type algebra struct {
	symbols []*symbol
	known   map[operationKey]poly.Poly
}

type operationKey struct {
	op       abi.Op
	from     int
	itemSize int64
	operands string
}

func (a *algebra) symbol(x poly.Atom) *symbol { return a.symbols[x-firstAtom] }

// add returns a new symbol. Past the limit they all share a varying one, which
// is wrong: the walker gives up there.
func (a *algebra) add(s *symbol) poly.Poly {
	if len(a.symbols) == maxSymbols {
		s = &symbol{kind: varying}
	}
	if len(a.symbols) <= maxSymbols {
		a.symbols = append(a.symbols, s)
	}
	return poly.Atom(firstAtom + len(a.symbols) - 1).Poly()
}

func (a *algebra) unknown() poly.Poly { return a.add(&symbol{kind: varying}) }

func (a *algebra) within(lows, highs []poly.Poly) poly.Poly {
	return a.add(&symbol{kind: varying, bounds: [2][]poly.Poly{lows, highs}})
}

func (a *algebra) counter(count poly.Poly) poly.Poly {
	return a.add(&symbol{kind: counter, count: count})
}

func (a *algebra) once(key operationKey, s *symbol) poly.Poly {
	if a.known[key] == nil {
		a.known[key] = a.add(s)
	}
	return a.known[key]
}

// argument returns the value of an expression that the host computes.
func (a *algebra) argument(e ir.Expr) poly.Poly {
	return a.once(operationKey{operands: poly.Key(e)}, &symbol{argument: e})
}

// compute returns the result of an operation on fixed values.
func (a *algebra) compute(v abi.Value, operands ...poly.Poly) poly.Poly {
	return a.once(operationKey{v.Op, v.From, v.ItemSize, keyOf(operands...)}, &symbol{operation: v, operands: operands})
}

func keyOf(list ...poly.Poly) (key string) {
	for _, p := range list {
		key += p.Key() + ";"
	}
	return key
}

func (a *algebra) isFixed(list ...poly.Poly) bool {
	return !slices.ContainsFunc(list, func(p poly.Poly) bool {
		return p.Has(func(x poly.Atom) bool { return a.symbol(x).kind != fixed })
	})
}

func (a *algebra) followsIteration(p poly.Poly) bool {
	return p.Has(func(x poly.Atom) bool { return a.symbol(x).isAxis })
}

// first returns the first symbol of p that is of a kind, or 0.
func (a *algebra) first(p poly.Poly, k kind) (found poly.Atom) {
	p.Has(func(x poly.Atom) bool {
		if a.symbol(x).kind == k {
			found = x
		}
		return found != 0
	})
	return found
}

// A stride is a fixed multiple of a counter.
type stride struct {
	counter poly.Atom
	step    poly.Poly
}

// split takes an affine polynomial apart.
func (a *algebra) split(p poly.Poly) (start poly.Poly, strides []stride, isAffine bool) {
	for x := a.first(p, counter); x != 0; x = a.first(p, counter) {
		var step poly.Poly
		step, p = p.Split(x)
		if !a.isFixed(step) {
			return nil, nil, false
		}
		strides = append(strides, stride{x, step})
	}
	return p, strides, a.isFixed(p)
}

func (a *algebra) multiply(x, y poly.Poly) poly.Poly {
	if len(x)*len(y) > maxTerms {
		return a.unknown()
	}
	return x.Mul(y)
}

// natural returns the fixed value x, and has the runtime make sure that it is not negative.
func (a *algebra) natural(x poly.Poly) poly.Poly {
	if n, isConst := x.Value(); isConst && n >= 0 {
		return x
	}
	return a.compute(abi.Value{Op: abi.Natural}, x)
}

func (a *algebra) positive(x poly.Poly) poly.Poly { return a.natural(x.Sub(one)).Add(one) }

// extremum returns the lower or the upper of x and y.
func (a *algebra) extremum(s side, x, y poly.Poly) poly.Poly {
	if n, isConst := x.Sub(y).Value(); isConst && (n > 0) == (s == upper) {
		return x
	} else if isConst {
		return y
	}
	if a.isFixed(x, y) {
		return a.compute(abi.Value{Op: [...]abi.Op{lower: abi.Min, upper: abi.Max}[s]}, x, y)
	}
	var bounds [2][]poly.Poly
	bounds[s], bounds[1-s] = a.boundOfBoth(x, y, s), slices.Concat(a.boundsOf(x, 1-s), a.boundsOf(y, 1-s))
	return a.within(bounds[lower], bounds[upper])
}

// boundsOf returns affine bounds on one side of p.
func (a *algebra) boundsOf(p poly.Poly, s side) (found []poly.Poly) {
	x := a.first(p, varying)
	if x == 0 {
		if _, _, isAffine := a.split(p); isAffine {
			return []poly.Poly{p}
		}
		return nil
	}
	factor, rest := p.Split(x)
	n, isConst := factor.Value()
	if !isConst {
		if boxed, ok := a.box(p); ok {
			return a.boundsOf(boxed, s)
		}
		return nil
	}
	own := s
	if n < 0 {
		own = 1 - s
	}
	for _, other := range a.boundsOf(rest, s) {
		for _, bound := range a.symbol(x).bounds[own] {
			found = append(found, other.Add(bound.Scale(n)))
		}
	}
	return found[:min(len(found), maxBounds)]
}

// end returns the tightest fixed bound that follows from affine ones on one side.
func (a *algebra) end(bounds []poly.Poly, s side) (tightest poly.Poly, known bool) {
	for i, p := range bounds {
		end, strides, _ := a.split(p)
		for _, x := range strides {
			end = end.Add(a.extremum(s, nil, x.step).Mul(a.symbol(x.counter).count.Sub(one)))
		}
		if i > 0 {
			end = a.extremum(1-s, end, tightest)
		}
		tightest = end
	}
	return tightest, len(bounds) > 0
}

// between returns an affine polynomial that takes every value within the bounds.
func (a *algebra) between(lows, highs []poly.Poly) (_ poly.Poly, ok bool) {
	for _, low := range lows {
		for _, high := range highs {
			if width := high.Sub(low); a.followsIteration(low) && a.isFixed(width) {
				return low.Add(a.counter(width.Add(one))), true
			}
		}
	}
	if len(lows) == 0 || len(highs) == 0 {
		return nil, false
	}
	least, _ := a.end(lows, lower)
	greatest, _ := a.end(highs, upper)
	return least.Add(a.counter(greatest.Sub(least).Add(one))), true
}

// box replaces the varying symbols of p by counters.
func (a *algebra) box(p poly.Poly) (_ poly.Poly, ok bool) {
	for x := a.first(p, varying); x != 0; x = a.first(p, varying) {
		boxed, ok := a.between(a.symbol(x).bounds[lower], a.symbol(x).bounds[upper])
		if !ok || len(p)*len(boxed) > maxTerms || len(a.symbols) > maxSymbols {
			return nil, false
		}
		p = p.Substitute(x, boxed)
	}
	return p, true
}

// confine returns what is known of a subscript, counted from 0, that the run
// checks against an extent.
func (a *algebra) confine(sub, extent poly.Poly) poly.Poly {
	_, strides, isAffine := a.split(sub)
	isDense := slices.ContainsFunc(strides, func(x stride) bool { n, _ := x.step.Value(); return n != 2 && n != -2 })
	if !a.isFixed(extent) || isAffine && (!isDense || a.followsIteration(sub)) {
		return sub
	}
	confined, _ := a.between(append(a.boundsOf(sub, lower), nil), append(a.boundsOf(sub, upper), extent.Sub(one)))
	return confined
}

// quotient returns x / y, truncated.
func (a *algebra) quotient(x, y poly.Poly) poly.Poly {
	divisor, yConst := y.Value()
	if n, xConst := x.Value(); xConst && yConst && divisor > 0 && n == int64(int32(n)) {
		return poly.Const(n / divisor)
	}
	switch {
	case yConst && divisor == 1:
		return x
	case a.isFixed(x, y):
		return a.compute(abi.Value{Op: abi.Div}, x, y)
	case !a.isFixed(y):
		return a.unknown()
	}
	var bounds [2][]poly.Poly
	for s := range bounds {
		if end, known := a.end(a.boundsOf(x, side(s)), side(s)); known {
			bounds[s] = []poly.Poly{a.quotient(end, a.positive(y))}
		}
	}
	return a.once(operationKey{op: abi.Div, operands: keyOf(x, y)}, &symbol{kind: varying, bounds: bounds})
}

// remainder returns x % y, which has the sign of x.
func (a *algebra) remainder(x, y poly.Poly) poly.Poly {
	if a.isFixed(x, y) {
		return x.Sub(a.multiply(a.quotient(x, y), y))
	}
	if !a.isFixed(y) {
		return a.unknown()
	}
	if y.Equal(poly.Const(2)) && a.hasEvenSteps(x) {
		start, _, _ := a.split(a.unsigned(x))
		return a.mask(start, one)
	}
	high := a.positive(y).Sub(one)
	lows := []poly.Poly{high.Scale(-1)}
	least, bounded := a.end(a.boundsOf(x, lower), lower)
	if greatest, fits := a.end(a.boundsOf(x, upper), upper); bounded && fits {
		// Computing with the greatest value too shows that x does not overflow.
		lows = append(lows, a.extremum(lower, nil, a.extremum(lower, least, greatest)))
	}
	s := &symbol{kind: varying, bounds: [2][]poly.Poly{lows, {high}}, exact: x.Sub(a.multiply(a.quotient(x, y), y))}
	if y.Equal(poly.Const(2)) {
		s.parity = x
	}
	return a.add(s)
}

func (a *algebra) hasEvenSteps(p poly.Poly) bool {
	_, strides, isAffine := a.split(p)
	return isAffine && !slices.ContainsFunc(strides, func(x stride) bool {
		return slices.ContainsFunc(x.step, func(t poly.Term) bool { return t.Coef%2 != 0 })
	})
}

// recombine returns p without the quotients and remainders that cancel, as
// where one index is split in two; or else false.
func (a *algebra) recombine(p poly.Poly) (_ poly.Poly, ok bool) {
	for range maxBounds {
		var remainder poly.Atom
		if !p.Has(func(x poly.Atom) bool { remainder = x; return a.symbol(x).exact != nil }) || len(p) > maxTerms {
			break
		}
		p, ok = p.Substitute(remainder, a.symbol(remainder).exact), true
	}
	return p, ok && a.first(p, varying) == 0
}

// mask returns the bitwise and of x and y.
func (a *algebra) mask(x, y poly.Poly) poly.Poly {
	switch {
	case a.isFixed(x, y):
		return a.compute(abi.Value{Op: abi.And}, x, y)
	case y.Equal(one) && a.hasEvenSteps(x):
		start, _, _ := a.split(x)
		return a.mask(start, one)
	case y.Equal(one):
		return a.add(&symbol{kind: varying, bounds: [2][]poly.Poly{{nil}, {one}}, parity: x})
	case a.isFixed(y):
		return a.within([]poly.Poly{nil}, []poly.Poly{a.natural(y)})
	}
	return a.unknown()
}

// unsigned returns x as an unsigned number, where that changes nothing.
func (a *algebra) unsigned(x poly.Poly) poly.Poly {
	least, known := a.end(a.boundsOf(x, lower), lower)
	if !known {
		return a.unknown()
	}
	return x.Sub(least).Add(a.natural(least))
}

// either returns a value that may be x or y.
func (a *algebra) either(x, y poly.Poly) poly.Poly {
	return a.within(a.boundOfBoth(x, y, lower), a.boundOfBoth(x, y, upper))
}

// boundOfBoth returns a bound on one side of both x and y, if there is one.
func (a *algebra) boundOfBoth(x, y poly.Poly, s side) []poly.Poly {
	xEnd, xKnown := a.end(a.boundsOf(x, s), s)
	if yEnd, yKnown := a.end(a.boundsOf(y, s), s); xKnown && yKnown {
		return []poly.Poly{a.extremum(s, xEnd, yEnd)}
	}
	return nil
}
