package reach

import (
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// value notes the accesses of e, and returns what is known of its result. Sums
// and products wrap as the program's do, so they are right whenever the result
// is small; the runtime refuses values that are not.
func (w *walker) value(e ir.Expr) value {
	switch e := e.(type) {
	case *ir.Const:
		if e.Scalar == ir.Ptr && e.Bits == 0 {
			return value{object: w.scratch}
		} else if n, isInt := ir.IntValue(e); isInt {
			return value{number: poly.Const(n)}
		}
	case *ir.FuncAddr:
		return value{object: w.scratch}
	case *ir.Load:
		return w.load(e.Ref)
	case *ir.Addr:
		at, _ := w.locate(e.Ref, false)
		return at
	case *ir.Cond:
		margin := w.condition(e.If)
		then, otherwise := w.value(e.Then), w.value(e.Else)
		return w.orUnknown(w.choose(margin, &then, &otherwise), e.Type())
	case *ir.Convert:
		return w.convert(e)
	case *ir.Bitcast:
		w.value(e.X)
		return w.opaque(e)
	case *ir.Unary:
		if x := w.value(e.X); e.Op == ir.Neg {
			return value{number: x.number.Scale(-1)}
		}
	case *ir.Binary:
		return w.binary(e)
	case *ir.Math:
		for _, arg := range e.Args {
			w.value(arg)
		}
	}
	return w.orUnknown(nil, e.Type())
}

func (w *walker) orUnknown(v *value, s ir.Scalar) value {
	switch {
	case s.IsFloat():
		return value{}
	case v == nil:
		return value{number: w.unknown()}
	}
	return *v
}

// opaque returns the value of an expression that is not followed.
func (w *walker) opaque(e ir.Expr) value {
	if w.frame.fn == nil && e.Type() == ir.Ptr {
		if early := w.OnEntry(e); early != nil {
			return w.given(early)
		}
	}
	return w.orUnknown(nil, e.Type())
}

// given returns the value of an expression that the host computes.
func (w *walker) given(e ir.Expr) value {
	if e.Type() == ir.Ptr {
		return value{area: w.areaAt(e)}
	}
	return value{number: w.argument(e)}
}

func isInteger(s ir.Scalar) bool { return s == ir.I32 || s == ir.I64 }

func (w *walker) convert(e *ir.Convert) value {
	x := w.value(e.X)
	switch from := e.X.Type(); {
	case !isInteger(from) || !isInteger(e.To):
		return w.opaque(e)
	case e.Unsigned && from == ir.I32 && e.To == ir.I64:
		return value{number: w.unsigned(x.number)}
	}
	return value{number: x.number}
}

func (w *walker) binary(e *ir.Binary) value {
	left, y := w.value(e.X), w.value(e.Y).number
	t, x := e.Y.Type(), left.number
	switch {
	case t.IsFloat() && !e.Op.IsComparison():
		return value{}
	case e.Op == ir.Add:
		left.number = x.Add(y)
		return left
	case !isInteger(t):
		return value{number: w.unknown()}
	}
	return value{number: w.arithmetic(e.Op, x, y)}
}

func (w *walker) arithmetic(op ir.Op, x, y poly.Poly) poly.Poly {
	shift, isShift := y.Value()
	isShift = isShift && shift >= 0 && shift < 31
	switch {
	case op == ir.Sub:
		return x.Sub(y)
	case op == ir.Mul:
		return w.multiply(x, y)
	case op == ir.Shl && isShift:
		return x.Scale(1 << shift)
	case (op == ir.Shr || op == ir.ShrU) && isShift:
		return w.quotient(w.unsigned(x), poly.Const(1<<shift))
	case op == ir.Div:
		return w.quotient(x, y)
	case op == ir.DivU:
		return w.quotient(w.unsigned(x), w.unsigned(y))
	case op == ir.Rem:
		return w.remainder(x, y)
	case op == ir.RemU:
		return w.remainder(w.unsigned(x), w.unsigned(y))
	case op == ir.And:
		return w.mask(x, y)
	case op == ir.Min:
		return w.extremum(lower, x, y)
	case op == ir.Max:
		return w.extremum(upper, x, y)
	}
	return w.unknown()
}

// condition notes the accesses of e. If e compares the order of two integers, it
// returns what is not negative exactly when e holds; otherwise an unknown.
func (w *walker) condition(e ir.Expr) (margin poly.Poly) {
	b, ok := e.(*ir.Binary)
	if !ok || b.Op < ir.Lt || b.Op > ir.Ge || !isInteger(b.Y.Type()) {
		w.value(e)
		return w.unknown()
	}
	margin = w.value(b.X).number.Sub(w.value(b.Y).number)
	if b.Op == ir.Lt || b.Op == ir.Le {
		margin = margin.Scale(-1)
	}
	if b.Op == ir.Lt || b.Op == ir.Gt {
		margin = margin.Sub(one)
	}
	return margin
}

// choose returns x where margin is not negative, and y elsewhere. That is how C spells min and max.
func (w *walker) choose(margin poly.Poly, x, y *value) *value {
	if x == nil || y == nil || x.isPointer() || y.isPointer() || x.number.Equal(y.number) {
		return w.join(x, y)
	}
	for s, excess := range [...]poly.Poly{lower: y.number.Sub(x.number), upper: x.number.Sub(y.number)} {
		if margin.Equal(excess) || margin.Equal(excess.Sub(one)) {
			return &value{number: w.extremum(side(s), x.number, y.number)}
		}
	}
	return &value{number: w.either(x.number, y.number)}
}
