package depend

import (
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// maxTerms bounds the growth of products.
const maxTerms = 64

// value returns the polynomial of an integer or a pointer. Of a real number it
// returns something that varies when the number does, and is otherwise meaningless.
func (w *walker) value(e ir.Expr) poly.Poly {
	switch e := e.(type) {
	case *ir.Const:
		if n, isInt := ir.IntValue(e); isInt && (n > maxCoefficient || n < -maxCoefficient) {
			return w.derive().poly()
		} else if isInt {
			return poly.Const(n)
		}
		return nil
	case *ir.Load:
		return w.load(e.Ref)
	case *ir.Addr:
		p, limits := w.locate(e.Ref, 0, true)
		if root := p.node.Root(); !root.exposed {
			_, isArgument := w.stmt.(*ir.Call)
			root.exposed = !isArgument || w.language == ir.C
		}
		// An address is not checked, but a sensible caller keeps it in bounds.
		for i := range limits {
			limits[i].declared = false
		}
		if len(limits) > 0 && w.language == ir.Fortran {
			w.record(e.Ref, place{node: w.newNode(&Node{Type: ir.TypeOf(ir.Void)})}, limits, false)
		}
		return w.pointerTo(p)
	case *ir.Cond:
		return w.choose(e)
	}
	if e.Type().IsFloat() {
		return w.mostVarying(w.operands(e))
	}
	switch e := e.(type) {
	case *ir.Convert:
		if from := e.X.Type(); !from.IsFloat() && e.To.Size() >= 4 && !(e.Unsigned && from == ir.I32) {
			return w.value(e.X)
		}
	case *ir.Bitcast:
		if !e.X.Type().IsFloat() {
			return w.value(e.X)
		}
	case *ir.Unary:
		switch e.Op {
		case ir.Neg:
			return w.value(e.X).Scale(-1)
		case ir.Abs:
			x := w.value(e.X)
			return w.extremum(ir.Max, x, x.Scale(-1))
		case ir.Not:
			return w.truth(e)
		}
	case *ir.Binary:
		if isTruth(e) {
			return w.truth(e)
		}
		return w.arithmetic(e.Op, w.value(e.X), w.value(e.Y))
	}
	return w.derive(w.operands(e)...).poly()
}

// peek is value for an expression that the statement does not evaluate itself.
func (w *walker) peek(e ir.Expr) poly.Poly {
	defer func(quiet bool) { w.quiet = quiet }(w.quiet)
	w.quiet = true
	return w.value(e)
}

func (w *walker) operands(e ir.Expr) (values []poly.Poly) {
	if b, ok := e.(*ir.Binary); ok {
		return []poly.Poly{w.value(b.X), w.value(b.Y)}
	}
	ir.Inspect(e, func(inner ir.Expr) bool {
		if inner != e {
			values = append(values, w.value(inner))
		}
		return inner == e
	})
	return values
}

func (w *walker) mostVarying(values []poly.Poly) (most poly.Poly) {
	best := -1
	for _, p := range values {
		w.each(p, func(s *Symbol) {
			rank := 2 * s.depth
			if s.data {
				rank++
			}
			if rank > best {
				best, most = rank, p
			}
		})
	}
	return most
}

// derive returns an unknown that varies only with its operands.
func (w *walker) derive(operands ...poly.Poly) *Symbol { return w.newSymbol(unknown, operands...) }

// once returns the same symbol for the same operation on the same operands.
func (w *walker) once(op ir.Op, x, y poly.Poly, describe func(s *Symbol)) poly.Poly {
	key := memoKey{text: op.String() + keyOf(x, y)}
	if w.memo[key] == nil {
		s := w.derive(x, y)
		describe(s)
		w.memo[key] = s.poly()
	}
	return w.memo[key]
}

func isSmall(p poly.Poly) bool {
	return !slices.ContainsFunc(p, func(t poly.Term) bool { return t.Coef > 1<<30 || t.Coef < -1<<30 })
}

func (w *walker) arithmetic(op ir.Op, x, y poly.Poly) poly.Poly {
	a, xConst := x.Value()
	b, yConst := y.Value()
	if xConst && yConst && isSmall(x) && isSmall(y) {
		if n, folded := ir.IntValue(ir.Bin(op, ir.Int64(a), ir.Int64(b))); folded {
			return poly.Const(n)
		}
	}
	switch {
	case op == ir.Add:
		return x.Add(y)
	case op == ir.Sub:
		return x.Sub(y)
	case op == ir.Mul && len(x)*len(y) <= maxTerms && isSmall(x) && isSmall(y):
		return x.Mul(y)
	case op == ir.Shl && yConst && b >= 0 && b < 31 && isSmall(x):
		return x.Scale(1 << b)
	case op == ir.Min || op == ir.Max:
		return w.extremum(op, x, y)
	case op == ir.Div && yConst && (b == 1 || b == -1):
		return x.Scale(b)
	case op == ir.Div && yConst && b > 0 && b < maxMultiplier:
		return w.once(op, x, y, func(s *Symbol) {
			rest := x.Sub(s.poly().Scale(b))
			s.isQuotient = true
			s.Kind, s.cases = defined, [][]poly.Poly{{x, rest, above(y, rest)}, {Negate(x), rest.Scale(-1), above(rest, y.Scale(-1))}}
		})
	case op == ir.Rem && yConst && b > 0 && b < maxMultiplier:
		return x.Sub(w.arithmetic(ir.Div, x, y).Scale(b))
	case op == ir.Rem:
		return w.once(op, x, y, func(s *Symbol) {
			// It is exact within one period of 0, which is where a periodic subscript lies.
			r, vague := s.poly(), equal(s.poly(), w.derive(x, y).poly())
			s.Kind = defined
			s.cases = [][]poly.Poly{
				append(equal(r, x), above(y, x), above(x, y.Scale(-1))),
				append(equal(r, x.Sub(y)), atLeast(x, y), above(y.Scale(2), x)),
				append(vague, above(y, nil), atLeast(x, y.Scale(2)), r, above(y, r)),
				append(slices.Clip(vague), above(y, nil), atLeast(y.Scale(-1), x), r.Scale(-1)),
				append(slices.Clip(vague), y.Scale(-1))}
		})
	}
	return w.once(op, x, y, func(*Symbol) {})
}

func (w *walker) extremum(op ir.Op, x, y poly.Poly) poly.Poly {
	order := x.Sub(y) // >= 0 where x is the result
	if op == ir.Min {
		order = order.Scale(-1)
	}
	if n, isConst := order.Value(); isConst && n >= 0 {
		return x
	} else if isConst {
		return y
	}
	return w.once(op, x, y, func(s *Symbol) {
		m := s.poly()
		s.Kind, s.cases = defined, [][]poly.Poly{append(equal(m, x), order), append(equal(m, y), Negate(order))}
		s.facts = []poly.Poly{atLeast(x, m), atLeast(y, m)}
		if op == ir.Max {
			s.facts = []poly.Poly{atLeast(m, x), atLeast(m, y)}
			if len(x) == 0 || len(y) == 0 {
				s.plain = x.Add(y)
			}
		}
	})
}

// under evaluates something that runs only where facts hold.
func (w *walker) under(facts []poly.Poly, evaluate func()) {
	outer := w.facts
	w.facts = slices.Concat(outer, facts)
	evaluate()
	w.facts = outer
}

func (w *walker) choose(e *ir.Cond) poly.Poly {
	holds, fails := w.condition(e.If)
	var x, y poly.Poly
	w.under(holds, func() { x = w.value(e.Then) })
	w.under(fails, func() { y = w.value(e.Else) })
	if e.Type().IsFloat() {
		return w.mostVarying(slices.Concat(holds, []poly.Poly{x, y}))
	}
	return w.oneOf(holds, fails, x, y)
}

func (w *walker) oneOf(holds, fails []poly.Poly, x, y poly.Poly) poly.Poly {
	if isFalse(fails) {
		return x
	} else if isFalse(holds) {
		return y
	}
	s := w.newSymbol(defined, slices.Concat(holds, fails, []poly.Poly{x, y})...)
	s.cases = [][]poly.Poly{slices.Concat(equal(s.poly(), x), holds), slices.Concat(equal(s.poly(), y), fails)}
	return s.poly()
}

func (w *walker) truth(e ir.Expr) poly.Poly {
	holds, fails := w.condition(e)
	return w.oneOf(holds, fails, one, nil)
}

// isTruth reports whether e is certainly 0 or 1.
func isTruth(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Unary:
		return e.Op == ir.Not
	case *ir.Binary:
		return e.Op.IsComparison() || (e.Op == ir.And || e.Op == ir.Or) && isTruth(e.X) && isTruth(e.Y)
	case *ir.Cond:
		return isTruth(e.Then) && isTruth(e.Else)
	case *ir.Const:
		return e.Scalar == ir.I32 && e.Bits <= 1
	case *ir.Load:
		return e.Ref.Var != nil && e.Ref.Var.Type.Kind == ir.Logical
	}
	return false
}

// either returns facts which say that all of a or all of b hold.
func (w *walker) either(a, b []poly.Poly) []poly.Poly {
	switch {
	case isFalse(a):
		return b
	case isFalse(b):
		return a
	case len(a) == 0 || len(b) == 0 || len(a) == 1 && len(b) == 1 && a[0].Equal(Negate(b[0])):
		return nil
	}
	s := w.newSymbol(defined, slices.Concat(a, b)...)
	s.cases = [][]poly.Poly{a, b}
	return []poly.Poly{s.poly()}
}

// condition returns the facts that hold where e is true, and where it is false.
func (w *walker) condition(e ir.Expr) (holds, fails []poly.Poly) {
	switch e := e.(type) {
	case *ir.Unary:
		if e.Op == ir.Not {
			fails, holds = w.condition(e.X)
			return holds, fails
		}
	case *ir.Cond:
		yes, no := w.condition(e.If)
		var thenHolds, thenFails, elseHolds, elseFails []poly.Poly
		w.under(yes, func() { thenHolds, thenFails = w.condition(e.Then) })
		w.under(no, func() { elseHolds, elseFails = w.condition(e.Else) })
		return w.either(slices.Concat(yes, thenHolds), slices.Concat(no, elseHolds)), w.either(slices.Concat(yes, thenFails), slices.Concat(no, elseFails))
	case *ir.Binary:
		if e.Op.IsComparison() {
			return w.compare(e.Op, e.X.Type(), w.value(e.X), w.value(e.Y))
		}
		if isTruth(e) {
			xHolds, xFails := w.condition(e.X)
			yHolds, yFails := w.condition(e.Y)
			if e.Op == ir.And {
				return slices.Concat(xHolds, yHolds), w.either(xFails, yFails)
			}
			return w.either(xHolds, yHolds), slices.Concat(xFails, yFails)
		}
	}
	if value := w.value(e); isTruth(e) {
		return []poly.Poly{above(value, nil)}, []poly.Poly{value.Scale(-1)}
	} else {
		return w.compare(ir.Ne, e.Type(), value, nil)
	}
}

func (w *walker) compare(op ir.Op, t ir.Scalar, x, y poly.Poly) (holds, fails []poly.Poly) {
	var p poly.Poly
	switch {
	case t.IsFloat() || t == ir.Ptr || op >= ir.LtU:
		p = w.derive(x, y).poly()
	case op == ir.Eq:
		return equal(x, y), w.either([]poly.Poly{above(x, y)}, []poly.Poly{above(y, x)})
	case op == ir.Ne:
		fails, holds = w.compare(ir.Eq, t, x, y)
		return holds, fails
	case op == ir.Lt:
		p = above(y, x)
	case op == ir.Le:
		p = atLeast(y, x)
	case op == ir.Gt:
		p = above(x, y)
	default:
		p = atLeast(x, y)
	}
	return []poly.Poly{p}, []poly.Poly{Negate(p)}
}
