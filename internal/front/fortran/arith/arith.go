// Package arith defines Fortran's numeric operators and elemental intrinsics as
// pure IR expressions.
//
// Each is written once and serves twice: lowering emits the expression, and
// constant folding builds it from constants and hands it to package fold. The formulas
// are gfortran's, so that results agree to the last bit.
package arith

import (
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A Num is an integer, real, logical or complex value. Im is nil unless it is complex.
type Num struct{ Re, Im ir.Expr }

// Of wraps a value that is not complex.
func Of(x ir.Expr) Num { return Num{Re: x} }

// A Builder makes expressions.
type Builder struct {
	// Save returns a cheap expression with the value of its argument. It is
	// applied to whatever a formula uses twice, so that trees stay linear.
	Save func(ir.Expr) ir.Expr
}

// SaveNum applies Save to both parts of x.
func (b Builder) SaveNum(x Num) Num {
	if x.Im == nil {
		return Of(b.Save(x.Re))
	}
	return Num{b.Save(x.Re), b.Save(x.Im)}
}

// Literal returns the constant n of type s.
func Literal(s ir.Scalar, n float64) ir.Expr {
	if s.IsFloat() {
		return ir.Float(s, n)
	}
	return ir.IntOf(s, int64(n))
}

// Choose returns then if cond holds, and otherwise other.
func Choose(cond, then, other ir.Expr) ir.Expr {
	if n, ok := ir.IntValue(cond); ok {
		if n != 0 {
			return then
		}
		return other
	}
	return &ir.Cond{If: cond, Then: then, Else: other}
}

// Not negates a truth value.
func Not(x ir.Expr) ir.Expr {
	if _, ok := ir.IntValue(x); ok {
		return ir.Bin(ir.Eq, x, like(x, 0))
	}
	return unary(ir.Not, x)
}

func like(x ir.Expr, n float64) ir.Expr { return Literal(x.Type(), n) }
func add(x, y ir.Expr) ir.Expr          { return ir.Bin(ir.Add, x, y) }
func sub(x, y ir.Expr) ir.Expr          { return ir.Bin(ir.Sub, x, y) }
func mul(x, y ir.Expr) ir.Expr          { return ir.Bin(ir.Mul, x, y) }
func div(x, y ir.Expr) ir.Expr          { return ir.Bin(ir.Div, x, y) }
func unary(op ir.Op, x ir.Expr) ir.Expr { return &ir.Unary{Op: op, X: x} }
func isNegative(x ir.Expr) ir.Expr      { return ir.Bin(ir.Lt, x, like(x, 0)) }
func isZero(x ir.Expr) ir.Expr          { return ir.Bin(ir.Eq, x, like(x, 0)) }

func libm(name string, args ...ir.Expr) ir.Expr { return &ir.Math{Name: name, Args: args} }

func negate(x ir.Expr) ir.Expr {
	if x.Type().IsFloat() {
		return unary(ir.Neg, x)
	}
	return sub(like(x, 0), x)
}

// Negate returns -x.
func Negate(x Num) Num {
	if x.Im == nil {
		return Of(negate(x.Re))
	}
	return Num{negate(x.Re), negate(x.Im)}
}

// Convert changes the type of x; to is the type of each part.
func Convert(x Num, to ir.Scalar, isComplex bool) Num {
	result := Of(ir.Conv(to, x.Re))
	switch {
	case isComplex && x.Im != nil:
		result.Im = ir.Conv(to, x.Im)
	case isComplex:
		result.Im = ir.Zero(to)
	}
	return result
}

var operators = map[syntax.Op]ir.Op{
	syntax.Add: ir.Add, syntax.Sub: ir.Sub, syntax.Mul: ir.Mul, syntax.Div: ir.Div,
	syntax.Eq: ir.Eq, syntax.Ne: ir.Ne, syntax.Lt: ir.Lt, syntax.Le: ir.Le, syntax.Gt: ir.Gt, syntax.Ge: ir.Ge,
	syntax.And: ir.And, syntax.Or: ir.Or, syntax.Eqv: ir.Eq, syntax.Neqv: ir.Ne,
}

// Binary applies an operator to operands of one type. Pow takes only reals.
func (b Builder) Binary(op syntax.Op, x, y Num) Num {
	switch {
	case op == syntax.Pow:
		return Of(libm("pow", x.Re, y.Re))
	case x.Im == nil:
		return Of(ir.Bin(operators[op], x.Re, y.Re))
	case op == syntax.Mul:
		x, y = b.SaveNum(x), b.SaveNum(y)
		return Num{sub(mul(x.Re, y.Re), mul(x.Im, y.Im)), add(mul(x.Re, y.Im), mul(x.Im, y.Re))}
	case op == syntax.Div:
		return b.divide(b.SaveNum(x), b.SaveNum(y))
	}
	re, im := ir.Bin(operators[op], x.Re, y.Re), ir.Bin(operators[op], x.Im, y.Im)
	switch op {
	case syntax.Eq:
		return Of(ir.Bin(ir.And, re, im))
	case syntax.Ne:
		return Of(ir.Bin(ir.Or, re, im))
	}
	return Num{re, im}
}

// divide is Smith's complex division.
func (b Builder) divide(x, y Num) Num {
	steep := b.Save(ir.Bin(ir.Lt, unary(ir.Abs, y.Re), unary(ir.Abs, y.Im)))
	small, large := b.Save(Choose(steep, y.Re, y.Im)), b.Save(Choose(steep, y.Im, y.Re))
	ratio := b.Save(div(small, large))
	scale := b.Save(add(mul(small, ratio), large))
	re := Choose(steep, add(mul(x.Re, ratio), x.Im), add(mul(x.Im, ratio), x.Re))
	im := Choose(steep, sub(mul(x.Im, ratio), x.Re), sub(x.Im, mul(x.Re, ratio)))
	return Num{div(re, scale), div(im, scale)}
}

// One returns 1 with the type of x.
func One(x Num) Num { return Convert(Of(like(x.Re, 1)), x.Re.Type(), x.Im != nil) }

// Power returns x**n by repeated squaring.
func (b Builder) Power(x Num, n int64) Num {
	x = b.SaveNum(x)
	result, started := One(x), false
	if n < 0 && x.Im != nil {
		x = b.SaveNum(b.Binary(syntax.Div, One(x), x))
	}
	if n < 0 && !x.Re.Type().IsFloat() {
		return Of(NegativePower(x.Re, ir.Int32(n&1)))
	}
	for bits := uint64(max(n, -n)); bits != 0; bits >>= 1 {
		if bits&1 != 0 && started {
			result = b.Binary(syntax.Mul, result, x)
		} else if bits&1 != 0 {
			result, started = x, true
		}
		if bits > 1 {
			x = b.Binary(syntax.Mul, x, x)
		}
		if bits > 3 {
			x = b.SaveNum(x)
		}
	}
	if n < 0 && x.Im == nil {
		return b.Binary(syntax.Div, One(x), result)
	}
	return result
}

// NegativePower raises the integer x to a negative power, which is odd or not.
func NegativePower(x, odd ir.Expr) ir.Expr {
	isUnit := ir.Bin(ir.Eq, unary(ir.Abs, x), like(x, 1))
	return Choose(isUnit, Choose(odd, x, like(x, 1)), like(x, 0))
}
