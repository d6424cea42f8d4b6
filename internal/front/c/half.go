package c

import (
	"math"

	"swsim/internal/front/c/types"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// A float16 is IEEE binary16, which the IR lacks. These convert its bits with
// operations that raise no floating-point exception of their own.
const (
	halfSign      = 0x8000
	halfInfinity  = 0x7c00
	halfNaN       = 0x7e00
	halfMinNormal = 0x0400
	halfFraction  = 10 // bits
	halfBias      = 15
)

// fromHalf returns the float that the bits of a float16 stand for.
func (c *compiler) fromHalf(half ir.Expr) operand {
	const fraction, bias, infinity = 23, 127, 0xff << 23
	bits := c.share(toBits(half))
	magnitude := lowBits(bits, 15)
	below := func(limit int64) ir.Expr { return binary(ir.Lt, magnitude, ir.Int64(limit)) }
	aligned := shiftBits(magnitude, fraction-halfFraction)
	subnormal := toBits(binary(ir.Mul, resize(ir.F32, magnitude, false), ir.Float(ir.F32, 0x1p-24)))
	normal := binary(ir.Add, aligned, ir.Int64((bias-halfBias)<<fraction))
	result := choose(below(halfMinNormal), subnormal, choose(below(halfInfinity), normal, binary(ir.Or, aligned, ir.Int64(infinity))))
	sign := shiftBits(binary(ir.And, bits, ir.Int64(halfSign)), 16)
	return scalar(types.Float, fromBits(ir.F32, binary(ir.Or, result, sign)))
}

// toHalf rounds a double to the nearest float16, and a tie to the even one.
func (c *compiler) toHalf(x ir.Expr) operand {
	const fraction, bias = 52, 1023
	const dropped = fraction - halfFraction
	bits := c.share(toBits(x))
	magnitude := lowBits(bits, 63)
	compared := func(op ir.Op, limit float64) ir.Expr {
		return binary(op, magnitude, ir.Int64(int64(math.Float64bits(limit))))
	}
	// The last place of 2^28 is that of a subnormal float16, so the addition rounds.
	subnormal := lowBits(toBits(binary(ir.Add, fromBits(ir.F64, magnitude), ir.Float(ir.F64, 0x1p28))), halfFraction+1)
	rounding := binary(ir.Add, lowBits(shiftBits(magnitude, -dropped), 1), ir.Int64(1<<(dropped-1)-1-(bias-halfBias)<<fraction))
	normal := shiftBits(binary(ir.Add, magnitude, rounding), -dropped)
	notFinite := choose(compared(ir.Gt, math.Inf(1)), ir.Int64(halfNaN), ir.Int64(halfInfinity))
	result := choose(compared(ir.Lt, 0x1p-14), subnormal, choose(compared(ir.Lt, 0x1p16), normal, notFinite))
	sign := binary(ir.And, shiftBits(bits, -48), ir.Int64(halfSign))
	return scalar(types.Float16, resize(ir.I32, binary(ir.Or, result, sign), false))
}

// operateOnHalves applies an operator to two vectors of float16. A float has
// enough digits that rounding its result again gives the nearest float16.
func (c *compiler) operateOnHalves(op ir.Op, x, y operand) operand {
	const halfTwo = 0x4000
	result := operand{typ: x.typ}
	for i := range x.lanes {
		lane := binary(op, c.fromHalf(x.lanes[i]).expr(), c.fromHalf(y.lanes[i]).expr())
		if op.IsComparison() {
			lane = choose(lane, ir.Int32(halfTwo), ir.Int32(0))
		} else {
			lane = c.toHalf(resize(ir.F64, lane, false)).expr()
		}
		result.lanes = append(result.lanes, c.save(lane))
	}
	return result
}

// refuseHalfReductions refuses what would combine the bits of float16s as integers.
func (c *compiler) refuseHalfReductions(d *ir.Directive) {
	for _, clause := range d.Clauses {
		if clause.Kind != directive.Reduction {
			continue
		}
		for _, item := range clause.Items {
			if item.Var == nil {
				continue
			}
			t := c.scope.lookUp(item.Var.Name).typ
			for t.Elem != nil {
				t = t.Elem
			}
			if t.Kind == types.Half {
				panic(c.unsupported(item.Pos, "a reduction of type '%s'", t))
			}
		}
	}
}
