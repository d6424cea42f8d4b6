// Package fold evaluates IR operations on constants, for the front ends, whose
// languages need the values of constant expressions before the run.
package fold

import (
	"math"
	"math/bits"

	"swsim/internal/ir"
	"swsim/internal/rt/libm"
)

// Expr returns the value of an expression of constants. It returns nil for any
// other expression, and for an integer division by zero.
func Expr(e ir.Expr) *ir.Const {
	switch e := e.(type) {
	case *ir.Const:
		return e
	case *ir.Cond:
		if c := Expr(e.If); c != nil && c.Bits != 0 {
			return Expr(e.Then)
		} else if c != nil {
			return Expr(e.Else)
		}
	case *ir.Unary:
		if x := Expr(e.X); x != nil {
			return Unary(e.Op, x)
		}
	case *ir.Binary:
		if x, y := Expr(e.X), Expr(e.Y); x != nil && y != nil {
			return Binary(e.Op, x, y)
		}
	case *ir.Convert:
		if x := Expr(e.X); x != nil {
			return Convert(e.To, x, e.Unsigned)
		}
	case *ir.Bitcast:
		if x := Expr(e.X); x != nil {
			return Bitcast(e.To, x)
		}
	case *ir.Math:
		return call(e)
	}
	return nil
}

// Truth returns the I32 that a comparison gives.
func Truth(holds bool) *ir.Const {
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

var floatOps = map[ir.Op]func(float64) float64{
	ir.Neg: func(x float64) float64 { return -x }, ir.Abs: math.Abs, ir.Sqrt: math.Sqrt,
	ir.Floor: math.Floor, ir.Ceil: math.Ceil, ir.Trunc: math.Trunc, ir.RoundEven: math.RoundToEven,
}

// Unary returns op k.
func Unary(op ir.Op, k *ir.Const) *ir.Const {
	if k.Scalar.IsFloat() {
		return ir.Float(k.Scalar, floatOps[op](k.Float()))
	}
	n, width := int64(k.Bits), 8*k.Scalar.Size()
	switch op {
	case ir.Not:
		return Truth(n == 0)
	case ir.Neg:
		n = -n
	case ir.Compl:
		n = ^n
	case ir.Abs:
		n = max(n, -n)
	case ir.LeadingZeros:
		n = width - int64(bits.Len64(unsignedBits(k)))
	case ir.TrailingZeros:
		n = min(width, int64(bits.TrailingZeros64(k.Bits)))
	case ir.Popcount:
		n = int64(bits.OnesCount64(unsignedBits(k)))
	}
	return ir.IntOf(k.Scalar, n)
}

// Binary returns x op y, or nil for an integer division by zero.
func Binary(op ir.Op, x, y *ir.Const) *ir.Const {
	s := x.Scalar
	if s.IsFloat() {
		return floats(op, s, x.Float(), y.Float())
	}
	m, n := unsignedBits(x), unsignedBits(y)
	count := n % uint64(8*s.Size())
	switch {
	case op == ir.Shl:
		return ir.IntOf(s, int64(m<<count))
	case op == ir.Shr:
		return ir.IntOf(s, int64(x.Bits)>>count)
	case op == ir.ShrU:
		return ir.IntOf(s, int64(m>>count))
	case op == ir.DivU && n != 0:
		return ir.IntOf(s, int64(m/n))
	case op == ir.RemU && n != 0:
		return ir.IntOf(s, int64(m%n))
	case op == ir.LeU:
		return Truth(m <= n)
	case op == ir.GtU:
		return Truth(m > n)
	}
	folded, _ := ir.Bin(op, x, y).(*ir.Const)
	return folded
}

func floats(op ir.Op, s ir.Scalar, x, y float64) *ir.Const {
	switch op {
	case ir.Add:
		return ir.Float(s, x+y)
	case ir.Sub:
		return ir.Float(s, x-y)
	case ir.Mul:
		return ir.Float(s, x*y)
	case ir.Div:
		return ir.Float(s, x/y)
	case ir.Min:
		return ir.Float(s, min(x, y))
	case ir.Max:
		return ir.Float(s, max(x, y))
	case ir.CopySign:
		return ir.Float(s, math.Copysign(x, y))
	}
	return Truth([...]bool{x == y, x != y, x < y, x <= y, x > y, x >= y}[op-ir.Eq])
}

// Convert returns k as another type; unsigned describes the integer side.
func Convert(to ir.Scalar, k *ir.Const, unsigned bool) *ir.Const {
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

// Bitcast returns the bits of k as another type of the same size.
func Bitcast(to ir.Scalar, k *ir.Const) *ir.Const {
	switch to {
	case ir.F32:
		return ir.Float(to, float64(math.Float32frombits(uint32(k.Bits))))
	case ir.I32:
		return ir.Int32(int64(math.Float32bits(float32(k.Float()))))
	}
	return &ir.Const{Scalar: to, Bits: k.Bits}
}

func call(e *ir.Math) *ir.Const {
	x, y := Expr(e.Args[0]), Expr(e.Args[len(e.Args)-1])
	switch {
	case x == nil || y == nil:
		return nil
	case len(e.Args) == 1:
		return ir.Float(x.Scalar, libm.Unary[e.Name](x.Float()))
	}
	return ir.Float(x.Scalar, libm.Binary[e.Name](x.Float(), y.Float()))
}
