package arith

import (
	"math"
	"math/bits"

	"swsim/internal/ir"
	functions "swsim/internal/rt/libm"
)

// Eval returns the value of an expression of constants. It returns nil for any
// other expression, and for an integer division by zero.
func Eval(e ir.Expr) *ir.Const {
	switch e := e.(type) {
	case *ir.Const:
		return e
	case *ir.Cond:
		if c := Eval(e.If); c != nil && c.Bits != 0 {
			return Eval(e.Then)
		} else if c != nil {
			return Eval(e.Else)
		}
	case *ir.Unary:
		if x := Eval(e.X); x != nil {
			return evalUnary(e.Op, x)
		}
	case *ir.Binary:
		if x, y := Eval(e.X), Eval(e.Y); x != nil && y != nil {
			return evalBinary(e.Op, x, y)
		}
	case *ir.Convert:
		if x := Eval(e.X); x != nil {
			return evalConvert(e.To, x)
		}
	case *ir.Bitcast:
		if x := Eval(e.X); x != nil {
			return evalBitcast(e.To, x)
		}
	case *ir.Math:
		return evalMath(e)
	}
	return nil
}

func evalUnary(op ir.Op, c *ir.Const) *ir.Const {
	if c.Scalar.IsFloat() {
		if op == ir.Neg {
			return ir.Float(c.Scalar, -c.Float())
		}
		return ir.Float(c.Scalar, floatOps[op](c.Float()))
	}
	n := int64(c.Bits)
	switch op {
	case ir.Not:
		return truth(n == 0)
	case ir.Compl:
		n = ^n
	case ir.Abs:
		n = max(n, -n)
	case ir.LeadingZeros:
		n = int64(bits.LeadingZeros64(c.Bits))
	case ir.TrailingZeros:
		n = int64(bits.TrailingZeros64(c.Bits))
	case ir.Popcount:
		n = int64(bits.OnesCount64(c.Bits))
	}
	return ir.IntOf(c.Scalar, n)
}

var floatOps = map[ir.Op]func(float64) float64{
	ir.Abs: math.Abs, ir.Sqrt: math.Sqrt, ir.Floor: math.Floor, ir.Ceil: math.Ceil,
	ir.Trunc: math.Trunc, ir.RoundEven: math.RoundToEven,
}

func truth(holds bool) *ir.Const {
	if holds {
		return ir.Int32(1)
	}
	return ir.Int32(0)
}

func evalBinary(op ir.Op, x, y *ir.Const) *ir.Const {
	if x.Scalar.IsFloat() {
		return evalFloats(op, x.Scalar, x.Float(), y.Float())
	}
	switch op {
	case ir.Shl:
		return ir.Int64(int64(x.Bits << (y.Bits & 63)))
	case ir.Shr:
		return ir.Int64(int64(x.Bits) >> (y.Bits & 63))
	case ir.ShrU:
		return ir.Int64(int64(x.Bits >> (y.Bits & 63)))
	case ir.GtU:
		return truth(x.Bits > y.Bits)
	case ir.LeU:
		return truth(x.Bits <= y.Bits)
	}
	folded, _ := ir.Bin(op, x, y).(*ir.Const)
	return folded
}

func evalFloats(op ir.Op, s ir.Scalar, x, y float64) *ir.Const {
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
	return truth([...]bool{x == y, x != y, x < y, x <= y, x > y, x >= y}[op-ir.Eq])
}

func evalConvert(to ir.Scalar, c *ir.Const) *ir.Const {
	switch n := int64(c.Bits); {
	case c.Scalar.IsFloat() && to.IsFloat():
		return ir.Float(to, c.Float())
	case c.Scalar.IsFloat():
		return ir.IntOf(to, int64(c.Float()))
	case to == ir.F32:
		return ir.Float(to, float64(float32(n)))
	case to == ir.F64:
		return ir.Float(to, float64(n))
	default:
		spare := 64 - 8*to.Size()
		return ir.IntOf(to.Value(), n<<spare>>spare)
	}
}

func evalBitcast(to ir.Scalar, c *ir.Const) *ir.Const {
	switch to {
	case ir.F32:
		return ir.Float(to, float64(math.Float32frombits(uint32(c.Bits))))
	case ir.I32:
		return ir.Int32(int64(math.Float32bits(float32(c.Float()))))
	}
	return &ir.Const{Scalar: to, Bits: c.Bits}
}

func evalMath(e *ir.Math) *ir.Const {
	x, y := Eval(e.Args[0]), Eval(e.Args[len(e.Args)-1])
	switch {
	case x == nil || y == nil:
		return nil
	case len(e.Args) == 1:
		return ir.Float(x.Scalar, functions.Unary[e.Name](x.Float()))
	}
	return ir.Float(x.Scalar, functions.Binary[e.Name](x.Float(), y.Float()))
}
