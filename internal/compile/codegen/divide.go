package codegen

import (
	"math/bits"

	"swsim/internal/compile/exe"
	"swsim/internal/ir"
)

// divide guards the two cases in which WebAssembly would trap.
func (f *function) divide(e *ir.Binary) {
	t := e.Type()
	x := f.materialize(e.X)
	y := f.materialize(e.Y)
	n, isConst := ir.IntValue(y)
	if isConst && n > 1 && n&(n-1) == 0 {
		f.expr(divideByPowerOfTwo(e.Op, x, n))
		return
	}
	if isConst && n > 1 && t == ir.I32 {
		f.expr(divideByReciprocal(e.Op, x, n))
		return
	}
	if !isConst || n == 0 {
		f.testFloats()
		f.expr(ir.Bin(ir.Eq, y, ir.Zero(t)))
		f.rarely(func() { f.callHost(exe.Site{Kind: exe.SiteDivide}) })
	}
	mayOverflow := e.Op == ir.Div && (!isConst || n == -1)
	if mayOverflow {
		f.expr(ir.Bin(ir.Eq, y, ir.IntOf(t, -1)))
		f.If(wasmType(t))
		f.expr(ir.Bin(ir.Sub, ir.Zero(t), x))
		f.Else()
	}
	f.expr(x)
	f.expr(y)
	f.Op(instructions[e.Op].of(t))
	if mayOverflow {
		f.End()
	}
}

// divideByReciprocal divides an I32 by multiplying, which is exact in 64 bits.
func divideByReciprocal(op ir.Op, x ir.Expr, n int64) ir.Expr {
	shift := int64(bits.Len64(uint64(n - 1)))
	var quotient ir.Expr
	if op == ir.Div || op == ir.Rem {
		floor := ir.Bin(ir.Shr, ir.Bin(ir.Mul, ir.Conv(ir.I64, x), ir.Int64(1<<(31+shift)/n+1)), ir.Int64(31+shift))
		quotient = ir.Bin(ir.Sub, ir.Conv(ir.I32, floor), ir.Bin(ir.Shr, x, ir.Int32(31)))
	} else { // the reciprocal has 33 bits, of which the top one is added by itself
		wide := &ir.Convert{To: ir.I64, X: x, Unsigned: true}
		high := ir.Bin(ir.ShrU, ir.Bin(ir.Mul, wide, ir.Int64((1<<shift-n)<<32/n+1)), ir.Int64(32))
		quotient = ir.Conv(ir.I32, ir.Bin(ir.ShrU, ir.Bin(ir.Add, high, wide), ir.Int64(shift)))
	}
	if op == ir.Div || op == ir.DivU {
		return quotient
	}
	return ir.Bin(ir.Sub, x, ir.Bin(ir.Mul, quotient, ir.Int32(n)))
}

func divideByPowerOfTwo(op ir.Op, x ir.Expr, n int64) ir.Expr {
	number := func(n int64) ir.Expr { return ir.IntOf(x.Type(), n) }
	shift := number(int64(bits.TrailingZeros64(uint64(n))))
	rounded := ir.Bin(ir.Add, x, ir.Bin(ir.And, ir.Bin(ir.Shr, x, number(-1)), number(n-1)))
	switch op {
	case ir.Div:
		return ir.Bin(ir.Shr, rounded, shift)
	case ir.Rem:
		return ir.Bin(ir.Sub, x, ir.Bin(ir.And, rounded, number(-n)))
	case ir.DivU:
		return ir.Bin(ir.ShrU, x, shift)
	}
	return ir.Bin(ir.And, x, number(n-1))
}
