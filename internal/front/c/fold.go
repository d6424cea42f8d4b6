package c

import (
	"swsim/internal/front/fold"
	"swsim/internal/ir"
)

// These build IR expressions and fold every constant one, as C requires of its
// constant expressions. An integer division by zero is left for the run.

func isZero(e ir.Expr) (zero, isConst bool) {
	k, isConst := e.(*ir.Const)
	return isConst && (k.Bits == 0 || k.Scalar.IsFloat() && k.Float() == 0), isConst
}

func binary(op ir.Op, x, y ir.Expr) ir.Expr {
	a, xConst := x.(*ir.Const)
	b, yConst := y.(*ir.Const)
	if xConst && yConst {
		if folded := fold.Binary(op, a, b); folded != nil {
			return folded
		}
	}
	return ir.Bin(op, x, y)
}

// unary leaves a square root for the run, where it may raise an exception.
func unary(op ir.Op, x ir.Expr) ir.Expr {
	if k, isConst := x.(*ir.Const); isConst && op != ir.Sqrt {
		return fold.Unary(op, k)
	}
	return &ir.Unary{Op: op, X: x}
}

func choose(test, then, otherwise ir.Expr) ir.Expr {
	switch zero, isConst := isZero(test); {
	case zero:
		return otherwise
	case isConst:
		return then
	}
	return &ir.Cond{If: test, Then: then, Else: otherwise}
}

// resize converts between machine types; unsigned describes the integer side.
func resize(to ir.Scalar, x ir.Expr, unsigned bool) ir.Expr {
	from := x.Type()
	switch narrow := to.Value() != to; {
	case from == to:
		return x
	case narrow && from != ir.I32:
		return resize(to, resize(ir.I32, x, false), false)
	case (from == ir.Ptr || to == ir.Ptr) && from != ir.I64 && to != ir.I64:
		return resize(to, resize(ir.I64, x, unsigned), unsigned)
	}
	unsigned = unsigned && (from.IsFloat() != to.IsFloat() || from == ir.I32 && to == ir.I64)
	if k, isConst := x.(*ir.Const); isConst {
		return fold.Convert(to, k, unsigned)
	}
	return &ir.Convert{To: to, X: x, Unsigned: unsigned}
}

func bitcast(to ir.Scalar, x ir.Expr) ir.Expr {
	if k, isConst := x.(*ir.Const); isConst {
		return fold.Bitcast(to, k)
	}
	return &ir.Bitcast{To: to, X: x}
}

// toBits returns the I64 that holds the bits of a value in its low bytes.
func toBits(x ir.Expr) ir.Expr {
	switch x.Type() {
	case ir.F32:
		x = bitcast(ir.I32, x)
	case ir.F64:
		x = bitcast(ir.I64, x)
	}
	return resize(ir.I64, x, false)
}

// fromBits returns the value of type to that the low bytes of an I64 hold.
func fromBits(to ir.Scalar, x ir.Expr) ir.Expr {
	switch to {
	case ir.F32:
		return bitcast(to, resize(ir.I32, x, false))
	case ir.F64:
		return bitcast(to, x)
	}
	return resize(to, x, false)
}

// lowBits keeps the low n bits of an I64.
func lowBits(x ir.Expr, n int64) ir.Expr {
	if n >= 64 {
		return x
	}
	return binary(ir.And, x, ir.Int64(1<<n-1))
}

// extendBits returns the number that the low n bits of an I64 hold.
func extendBits(x ir.Expr, n int64, unsigned bool) ir.Expr {
	if unsigned {
		return lowBits(x, n)
	}
	return binary(ir.Shr, shiftBits(x, 64-n), ir.Int64(64-n))
}

// shiftBits shifts an I64 left by n, or logically right if n is negative.
func shiftBits(x ir.Expr, n int64) ir.Expr {
	if n < 0 {
		return binary(ir.ShrU, x, ir.Int64(-n))
	}
	return binary(ir.Shl, x, ir.Int64(n))
}
