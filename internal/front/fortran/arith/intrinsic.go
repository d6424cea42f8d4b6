package arith

import (
	"math"

	"swsim/internal/ir"
)

// A Call is a use of an elemental intrinsic.
type Call struct {
	Name   string
	Args   []Num     // an absent argument is the zero Num
	Bits   int       // of the integers that it works on
	Result ir.Scalar // the type of the result, or of its parts
}

// libmNames maps the intrinsics that are plain functions of libm.
var libmNames = map[string]string{
	"sin": "sin", "cos": "cos", "tan": "tan", "asin": "asin", "acos": "acos", "atan": "atan", "atan2": "atan2",
	"sinh": "sinh", "cosh": "cosh", "tanh": "tanh", "asinh": "asinh", "acosh": "acosh", "atanh": "atanh",
	"exp": "exp", "log": "log", "log10": "log10", "hypot": "hypot", "erf": "erf", "erfc": "erfc",
	"ieee_logb": "logb", "ieee_rem": "remainder",
	"gamma": "tgamma", "log_gamma": "lgamma",
	"bessel_j0": "j0", "bessel_j1": "j1", "bessel_y0": "y0", "bessel_y1": "y1",
}

// Intrinsic applies an elemental intrinsic to numbers. It returns false for the
// transcendental functions of a complex number, which are library calls.
func (b Builder) Intrinsic(c Call) (Num, bool) {
	x := c.Args[0]
	switch {
	case c.Name == "cmplx" && c.Args[1].Re != nil:
		return Num{ir.Conv(c.Result, x.Re), ir.Conv(c.Result, c.Args[1].Re)}, true
	case c.Name == "cmplx":
		return Convert(x, c.Result, true), true
	case x.Im == nil:
		return Of(ir.Conv(c.Result, b.scalarIntrinsic(c))), true
	case c.Name == "abs":
		return Of(libm("hypot", x.Re, x.Im)), true
	case c.Name == "aimag":
		return Of(x.Im), true
	case c.Name == "conjg":
		return Num{x.Re, negate(x.Im)}, true
	}
	return Num{}, false
}

// ComplexExp returns exp(x). Transforms and wave functions call it too often for a library call.
func (b Builder) ComplexExp(x Num) Num {
	kind, angle := x.Re.Type(), b.Save(x.Im)
	length := b.Save(libm("exp", x.Re))
	// An infinite length must not meet a sine of 0.
	factor := Choose(ir.Bin(ir.Eq, angle, Literal(kind, 0)), Literal(kind, 1), length)
	return Num{ir.Bin(ir.Mul, length, libm("cos", angle)), ir.Bin(ir.Mul, factor, libm("sin", angle))}
}

func (b Builder) scalarIntrinsic(c Call) ir.Expr {
	var args []ir.Expr
	for _, arg := range c.Args {
		if arg.Re != nil {
			args = append(args, arg.Re)
		}
	}
	if name, ok := libmNames[c.Name]; ok {
		return libm(name, args...)
	}
	x, y := args[0], args[len(args)-1]
	switch c.Name {
	case "abs":
		return unary(ir.Abs, x)
	case "sqrt":
		return unary(ir.Sqrt, x)
	case "aint":
		return unary(ir.Trunc, x)
	case "floor":
		return unary(ir.Floor, x)
	case "ceiling":
		return unary(ir.Ceil, x)
	case "anint", "nint":
		return b.round(x)
	case "max":
		return chain(ir.Max, args)
	case "min":
		return chain(ir.Min, args)
	case "dim":
		return ir.Bin(ir.Max, sub(x, y), like(x, 0))
	case "dprod":
		return mul(ir.Conv(ir.F64, x), ir.Conv(ir.F64, y))
	case "mod":
		return remainder(x, y)
	case "modulo":
		return b.modulo(x, y)
	case "sign":
		if x.Type().IsFloat() {
			return ir.Bin(ir.CopySign, x, y)
		}
		size := b.Save(unary(ir.Abs, x))
		return Choose(isNegative(y), negate(size), size)
	case "isnan":
		x = b.Save(x)
		return ir.Bin(ir.Ne, x, x)
	case "is_iostat_end":
		return ir.Bin(ir.Eq, x, like(x, -1))
	case "is_iostat_eor":
		return ir.Bin(ir.Eq, x, like(x, -2))
	case "sind", "cosd", "tand":
		return ir.Conv(x.Type(), b.ofDegrees(c.Name[:3], ir.Conv(ir.F64, x)))
	case "asind", "acosd", "atand", "atan2d":
		return mul(libm(c.Name[:len(c.Name)-1], args...), like(x, 180/math.Pi))
	case "ieee_copy_sign", "ieee_next_after", "ieee_next_up", "ieee_next_down", "ieee_rint", "ieee_signbit", "ieee_unordered":
		return b.ieee(c.Name, b.Save(x), b.Save(y))
	case "cotan":
		return div(like(x, 1), libm("tan", x))
	}
	if x.Type().IsFloat() {
		return b.modelIntrinsic(c.Name, b.Save(x), y)
	}
	return b.bitIntrinsic(c, args)
}

func chain(op ir.Op, args []ir.Expr) ir.Expr {
	result := args[0]
	for _, arg := range args[1:] {
		result = ir.Bin(op, result, arg)
	}
	return result
}

// round rounds halves away from zero. Adding a full half would carry the number
// just below one half up to 1.
func (b Builder) round(x ir.Expr) ir.Expr {
	half := math.Nextafter(0.5, 0)
	if x.Type() == ir.F32 {
		half = float64(math.Nextafter32(0.5, 0))
	}
	x = b.Save(x)
	return unary(ir.Trunc, add(x, ir.Bin(ir.CopySign, like(x, half), x)))
}

func remainder(x, y ir.Expr) ir.Expr {
	if x.Type().IsFloat() {
		return libm("fmod", x, y)
	}
	return ir.Bin(ir.Rem, x, y)
}

func (b Builder) modulo(x, p ir.Expr) ir.Expr {
	p = b.Save(p)
	r := b.Save(remainder(x, p))
	zero := r
	if r.Type().IsFloat() {
		zero = ir.Bin(ir.CopySign, r, p)
	}
	return Choose(isZero(r), zero, Choose(ir.Bin(ir.Ne, isNegative(r), isNegative(p)), add(r, p), r))
}

// ofDegrees applies sin, cos or tan to an angle in degrees, exactly at multiples of 90.
func (b Builder) ofDegrees(name string, x ir.Expr) ir.Expr {
	x = b.Save(libm("fmod", x, like(x, 360)))
	result := b.Save(libm(name, mul(x, like(x, math.Pi/180))))
	return Choose(isZero(libm("fmod", x, like(x, 90))), add(unary(ir.RoundEven, result), like(x, 0)), result)
}

// modelIntrinsic applies the intrinsics that take a real apart.
func (b Builder) modelIntrinsic(name string, x, y ir.Expr) ir.Expr {
	digits, minExponent := int64(53), int64(-1021)
	if x.Type() == ir.F32 {
		digits, minExponent = 24, -125
	}
	switch name {
	case "scale":
		return b.scale(x, ir.Conv(ir.I32, y))
	case "nearest":
		return b.nearest(x, y)
	}
	exponent := b.Save(Choose(isZero(x), ir.Int32(0), add(ir.Conv(ir.I32, libm("logb", x)), ir.Int32(1))))
	switch name {
	case "exponent":
		return exponent
	case "fraction":
		return b.scale(x, negate(exponent))
	case "set_exponent":
		return b.scale(x, sub(ir.Conv(ir.I32, y), exponent))
	case "rrspacing":
		return b.scale(unary(ir.Abs, x), sub(ir.Int32(digits), exponent))
	case "spacing":
		least := ir.Int32(minExponent - 1)
		return b.scale(like(x, 1), Choose(isZero(x), least, ir.Bin(ir.Max, sub(exponent, ir.Int32(digits)), least)))
	}
	panic("arith: no formula for " + name)
}

// scale returns x * 2**n, in two steps because 2**n itself may overflow.
func (b Builder) scale(x, n ir.Expr) ir.Expr {
	n = b.Save(ir.Bin(ir.Max, ir.Bin(ir.Min, n, ir.Int32(2046)), ir.Int32(-2044)))
	power := func(n ir.Expr) ir.Expr {
		return &ir.Bitcast{To: ir.F64, X: ir.Bin(ir.Shl, ir.Conv(ir.I64, add(n, ir.Int32(1023))), ir.Int64(52))}
	}
	half := div(n, ir.Int32(2))
	return ir.Conv(x.Type(), mul(mul(ir.Conv(ir.F64, x), power(half)), power(sub(n, half))))
}

func (b Builder) nearest(x, direction ir.Expr) ir.Expr {
	word := ir.I64
	if x.Type() == ir.F32 {
		word = ir.I32
	}
	direction = b.Save(ir.Conv(x.Type(), direction))
	step := Choose(ir.Bin(ir.Eq, isNegative(x), isNegative(direction)), ir.IntOf(word, 1), ir.IntOf(word, -1))
	least := ir.Bin(ir.CopySign, &ir.Bitcast{To: x.Type(), X: ir.IntOf(word, 1)}, direction)
	step = Choose(ir.Bin(ir.Eq, x, ir.Bin(ir.CopySign, like(x, math.Inf(1)), direction)), ir.IntOf(word, 0), step)
	return Choose(isZero(x), least, &ir.Bitcast{To: x.Type(), X: add(&ir.Bitcast{To: word, X: x}, step)})
}

// ieee applies a function of ieee_arithmetic. x and y may differ in kind.
func (b Builder) ieee(name string, x, y ir.Expr) ir.Expr {
	isNaN := func(x ir.Expr) ir.Expr { return ir.Bin(ir.Ne, x, x) }
	unordered := ir.Bin(ir.Or, isNaN(x), isNaN(y))
	unit := ir.Conv(x.Type(), ir.Bin(ir.CopySign, like(y, 1), y))
	switch name {
	case "ieee_copy_sign":
		return ir.Bin(ir.CopySign, x, unit)
	case "ieee_signbit":
		return isNegative(unit)
	case "ieee_rint":
		return unary(ir.RoundEven, x)
	case "ieee_unordered":
		return unordered
	case "ieee_next_up":
		return b.ieee("ieee_next_after", x, like(x, math.Inf(1)))
	case "ieee_next_down":
		return b.ieee("ieee_next_after", x, like(x, math.Inf(-1)))
	}
	from, to := ir.Conv(ir.F64, x), ir.Conv(ir.F64, y)
	moved := b.nearest(x, Choose(ir.Bin(ir.Lt, from, to), like(x, 1), like(x, -1)))
	return Choose(unordered, like(x, math.NaN()), Choose(ir.Bin(ir.Eq, from, to), x, moved))
}

var bitOperators = map[string]ir.Op{
	"iand": ir.And, "ior": ir.Or, "ieor": ir.Xor, "bge": ir.GeU, "bgt": ir.GtU, "ble": ir.LeU, "blt": ir.LtU,
}

// bitIntrinsic works on the zero-extended bits of its arguments in an I64.
func (b Builder) bitIntrinsic(c Call, args []ir.Expr) ir.Expr {
	if op, ok := bitOperators[c.Name]; ok {
		return ir.Bin(op, args[0], args[1])
	}
	if c.Name == "not" {
		return unary(ir.Compl, args[0])
	}
	for i, arg := range args {
		args[i] = b.Save(ir.Conv(ir.I64, arg))
	}
	one, width := ir.Int64(1), ir.Int64(int64(c.Bits))
	shift := func(op ir.Op, x, n ir.Expr) ir.Expr {
		return Choose(ir.Bin(ir.GeU, n, ir.Int64(64)), ir.Int64(0), ir.Bin(op, x, n))
	}
	mask := func(n ir.Expr) ir.Expr { return sub(shift(ir.Shl, one, n), one) }
	unsigned := func(x ir.Expr) ir.Expr { return ir.Bin(ir.And, x, ir.Int64(int64(^uint64(0)>>(64-c.Bits)))) }
	x, n := unsigned(args[0]), args[min(1, len(args)-1)]
	var bits ir.Expr
	switch c.Name {
	case "btest":
		return ir.Bin(ir.And, ir.Bin(ir.ShrU, x, n), one)
	case "popcnt":
		return unary(ir.Popcount, x)
	case "poppar":
		return ir.Bin(ir.And, unary(ir.Popcount, x), one)
	case "leadz":
		return sub(unary(ir.LeadingZeros, x), ir.Int64(int64(64-c.Bits)))
	case "trailz":
		return ir.Bin(ir.Min, unary(ir.TrailingZeros, x), width)
	case "maskr":
		bits = mask(n)
	case "maskl":
		bits = shift(ir.Shl, mask(n), sub(width, n))
	case "ibset":
		bits = ir.Bin(ir.Or, x, ir.Bin(ir.Shl, one, n))
	case "ibclr":
		bits = ir.Bin(ir.And, x, unary(ir.Compl, ir.Bin(ir.Shl, one, n)))
	case "ibits":
		bits = ir.Bin(ir.And, shift(ir.ShrU, x, n), mask(args[2]))
	case "shiftl":
		bits = shift(ir.Shl, x, n)
	case "shiftr":
		bits = shift(ir.ShrU, x, n)
	case "shifta":
		bits = ir.Bin(ir.Shr, args[0], ir.Bin(ir.Min, n, ir.Int64(63)))
	case "ishft":
		bits = Choose(isNegative(n), shift(ir.ShrU, x, negate(n)), shift(ir.Shl, x, n))
	case "dshiftl":
		bits = ir.Bin(ir.Or, shift(ir.Shl, x, args[2]), shift(ir.ShrU, unsigned(n), sub(width, args[2])))
	case "dshiftr":
		bits = ir.Bin(ir.Or, shift(ir.Shl, x, sub(width, args[2])), shift(ir.ShrU, unsigned(n), args[2]))
	case "merge_bits":
		bits = ir.Bin(ir.Or, ir.Bin(ir.And, x, args[2]), ir.Bin(ir.And, n, unary(ir.Compl, args[2])))
	case "ishftc":
		size := ir.Expr(width)
		if len(args) > 2 {
			size = args[2]
		}
		left := b.Save(Choose(isNegative(n), add(n, size), n))
		field := b.Save(ir.Bin(ir.And, x, mask(size)))
		turned := ir.Bin(ir.Or, shift(ir.Shl, field, left), shift(ir.ShrU, field, sub(size, left)))
		bits = ir.Bin(ir.Or, ir.Bin(ir.Xor, x, field), ir.Bin(ir.And, turned, mask(size)))
	default:
		panic("arith: no formula for " + c.Name)
	}
	spare := ir.Int64(int64(64 - c.Bits))
	return ir.Bin(ir.Shr, ir.Bin(ir.Shl, bits, spare), spare)
}
