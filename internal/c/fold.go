package c

import (
	"math"
	"math/bits"

	"swsim/internal/ir"
)

// These build IR expressions and fold every constant one, as C requires of its
// constant expressions. An integer division by zero is left for the run.

func isZero(e ir.Expr) (zero, isConst bool) {
	k, isConst := e.(*ir.Const)
	return isConst && (k.Bits == 0 || k.Scalar.IsFloat() && k.Float() == 0), isConst
}

func boolean(holds bool) *ir.Const {
	if holds {
		return ir.Int32(1)
	}
	return ir.Int32(0)
}

func unsignedBits(k *ir.Const) uint64 {
	if k.Scalar == ir.I32 {
		return uint64(uint32(k.Bits))
	}
	return k.Bits
}

func binary(op ir.Op, x, y ir.Expr) ir.Expr {
	a, xConst := x.(*ir.Const)
	b, yConst := y.(*ir.Const)
	if !xConst || !yConst {
		return ir.Bin(op, x, y)
	}
	if a.Scalar.IsFloat() {
		if folded := foldFloat(op, a.Scalar, a.Float(), b.Float()); folded != nil {
			return folded
		}
		return &ir.Binary{Op: op, X: x, Y: y}
	}
	m, n := unsignedBits(a), unsignedBits(b)
	count := n % uint64(8*a.Scalar.Size())
	switch {
	case op == ir.Shl:
		return ir.IntOf(a.Scalar, int64(m<<count))
	case op == ir.Shr:
		return ir.IntOf(a.Scalar, int64(a.Bits)>>count)
	case op == ir.ShrU:
		return ir.IntOf(a.Scalar, int64(m>>count))
	case op == ir.DivU && n != 0:
		return ir.IntOf(a.Scalar, int64(m/n))
	case op == ir.RemU && n != 0:
		return ir.IntOf(a.Scalar, int64(m%n))
	case op == ir.LeU:
		return boolean(m <= n)
	case op == ir.GtU:
		return boolean(m > n)
	}
	return ir.Bin(op, x, y)
}

func foldFloat(op ir.Op, s ir.Scalar, a, b float64) *ir.Const {
	switch op {
	case ir.Add:
		return ir.Float(s, a+b)
	case ir.Sub:
		return ir.Float(s, a-b)
	case ir.Mul:
		return ir.Float(s, a*b)
	case ir.Div:
		return ir.Float(s, a/b)
	case ir.CopySign:
		return ir.Float(s, math.Copysign(a, b))
	case ir.Eq, ir.Ne:
		return boolean((a == b) == (op == ir.Eq))
	case ir.Lt:
		return boolean(a < b)
	case ir.Le:
		return boolean(a <= b)
	case ir.Gt:
		return boolean(a > b)
	case ir.Ge:
		return boolean(a >= b)
	}
	return nil
}

func unary(op ir.Op, x ir.Expr) ir.Expr {
	k, isConst := x.(*ir.Const)
	switch {
	case !isConst:
	case k.Scalar.IsFloat() && op == ir.Neg:
		return ir.Float(k.Scalar, -k.Float())
	case k.Scalar.IsFloat() && op == ir.Abs:
		return ir.Float(k.Scalar, math.Abs(k.Float()))
	case op == ir.Neg:
		return ir.IntOf(k.Scalar, -int64(k.Bits))
	case op == ir.Compl:
		return ir.IntOf(k.Scalar, ^int64(k.Bits))
	case op == ir.Not:
		return boolean(k.Bits == 0)
	case op == ir.Popcount:
		return ir.IntOf(k.Scalar, int64(bits.OnesCount64(unsignedBits(k))))
	case op == ir.LeadingZeros:
		return ir.IntOf(k.Scalar, 8*k.Scalar.Size()-int64(bits.Len64(unsignedBits(k))))
	case op == ir.TrailingZeros:
		return ir.IntOf(k.Scalar, min(8*k.Scalar.Size(), int64(bits.TrailingZeros64(k.Bits))))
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
		return resizeConst(to, k, unsigned)
	}
	return &ir.Convert{To: to, X: x, Unsigned: unsigned}
}

func resizeConst(to ir.Scalar, k *ir.Const, unsigned bool) *ir.Const {
	n := int64(k.Bits)
	switch from := k.Scalar; {
	case from.IsFloat() && to.IsFloat():
		return ir.Float(to, k.Float())
	case from.IsFloat():
		return ir.IntOf(to, truncate(k.Float(), 8*to.Size(), unsigned))
	case to == ir.F32 && unsigned:
		return ir.Float(to, float64(float32(unsignedBits(k))))
	case to == ir.F32:
		return ir.Float(to, float64(float32(n)))
	case to == ir.F64 && unsigned:
		return ir.Float(to, float64(unsignedBits(k)))
	case to == ir.F64:
		return ir.Float(to, float64(n))
	case to == ir.U8 || to == ir.U16:
		n &= 1<<(8*to.Size()) - 1
	case to == ir.I8 || to == ir.I16:
		spare := 64 - 8*to.Size()
		n = n << spare >> spare
	case unsigned:
		n = int64(unsignedBits(k))
	}
	return ir.IntOf(to.Value(), n)
}

// truncate saturates, as gcc does when it folds.
func truncate(x float64, width int64, unsigned bool) int64 {
	limit := math.Ldexp(1, int(width-1))
	switch {
	case math.IsNaN(x) || unsigned && x < 0:
		return 0
	case unsigned && x >= 2*limit:
		return -1
	case unsigned:
		return int64(uint64(x))
	case x >= limit:
		return 1<<(width-1) - 1
	}
	return int64(max(x, -limit))
}

// toBits returns the I64 that holds the bits of a value in its low bytes.
func toBits(x ir.Expr) ir.Expr {
	k, isConst := x.(*ir.Const)
	switch s := x.Type(); {
	case s == ir.F32 && isConst:
		return ir.Int64(int64(math.Float32bits(float32(k.Float()))))
	case s == ir.F64 && isConst:
		return ir.Int64(int64(k.Bits))
	case s == ir.F32:
		x = &ir.Bitcast{To: ir.I32, X: x}
	case s == ir.F64:
		x = &ir.Bitcast{To: ir.I64, X: x}
	}
	return resize(ir.I64, x, false)
}

// fromBits returns the value of type to that the low bytes of an I64 hold.
func fromBits(to ir.Scalar, x ir.Expr) ir.Expr {
	k, isConst := x.(*ir.Const)
	switch {
	case to == ir.F32 && isConst:
		return ir.Float(to, float64(math.Float32frombits(uint32(k.Bits))))
	case to == ir.F64 && isConst:
		return &ir.Const{Scalar: to, Bits: k.Bits}
	case to == ir.F32:
		return &ir.Bitcast{To: to, X: resize(ir.I32, x, false)}
	case to == ir.F64:
		return &ir.Bitcast{To: to, X: x}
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
