package quad

import "math/big"

// An Operation takes two numbers, of which one that has a single operand ignores the second.
type Operation func(x, y Number) Number

// Operations holds the operators, and the elemental intrinsics by their names. Any integer
// operand or result is a Number too. Saved IR holds these names.
var Operations = map[string]Operation{
	"+": exactly(add), "-": exactly(subtract), "*": exactly(multiply), "/": exactly(divide),
	"**": power, "integer power": integerPower,
	"neg":  func(x, _ Number) Number { return x.Neg() },
	"abs":  func(x, _ Number) Number { return x.abs() },
	"sign": func(x, y Number) Number { return x.withSign(y.Signbit()) },
	"max":  extreme(1), "min": extreme(-1),
	"dim": func(x, y Number) Number { return extreme(1)(exactly(subtract)(x, y), Number{}) },
	"mod": exactly(remainder), "modulo": exactly(modulo),
	"aint": unary(truncate), "anint": unary(nearestWhole), "floor": unary(floor),
	"ceiling":      unary(func(x *big.Float) *big.Float { return negate(floor(negate(x))) }),
	"exponent":     unary(func(x *big.Float) *big.Float { return whole(x.MantExp(nil)) }),
	"fraction":     unary(func(x *big.Float) *big.Float { return scale(x, -x.MantExp(nil)) }),
	"scale":        exactly(func(x, n *big.Float) *big.Float { return scale(x, smallInt(n)) }),
	"set_exponent": exactly(func(x, n *big.Float) *big.Float { return scale(x, smallInt(n)-x.MantExp(nil)) }),
	"rrspacing":    unary(func(x *big.Float) *big.Float { return scale(magnitude(x), Digits-x.MantExp(nil)) }),
	"spacing":      unary(spacing), "nearest": nearest,
	"sqrt": unary(sqrt), "hypot": exactly(hypot),
	"exp": unary(exp), "log": unary(log),
	"log10": unary(func(x *big.Float) *big.Float { return divide(log(x), log(whole(10))) }),
	"sin":   unary(sin), "cos": unary(cos), "tan": unary(func(x *big.Float) *big.Float { return divide(sin(x), cos(x)) }),
	"asin": unary(func(x *big.Float) *big.Float { return atan2(x, otherLeg(x)) }),
	"acos": unary(func(x *big.Float) *big.Float { return atan2(otherLeg(x), x) }),
	"atan": unary(func(x *big.Float) *big.Float { return atan2(x, whole(1)) }), "atan2": exactly(atan2),
	"sinh": nearIdentity(sinh), "cosh": unary(cosh), "tanh": nearIdentity(tanh),
	"asinh": nearIdentity(asinh), "acosh": unary(acosh), "atanh": nearIdentity(atanh),
}

// exactly makes an Operation of a function that panics with a big.ErrNaN where it is not defined.
func exactly(f func(x, y *big.Float) *big.Float) Operation {
	return func(x, y Number) (result Number) {
		if x.IsNaN() || y.IsNaN() {
			return NaN
		}
		defer func() {
			switch r := recover().(type) {
			case nil:
			case big.ErrNaN:
				result = NaN
			default:
				panic(r)
			}
		}()
		return round(f(x.Exact(), y.Exact()))
	}
}

func unary(f func(x *big.Float) *big.Float) Operation {
	return exactly(func(x, _ *big.Float) *big.Float { return f(x) })
}

// nearIdentity is unary for a function whose formula cancels near 0, where it rounds to its argument.
func nearIdentity(f func(x *big.Float) *big.Float) Operation {
	return unary(func(x *big.Float) *big.Float {
		if x.Sign() == 0 || x.MantExp(nil) < -Digits {
			return x
		}
		return f(x)
	})
}

func whole(n int) *big.Float               { return newFloat().SetInt64(int64(n)) }
func add(x, y *big.Float) *big.Float       { return new(big.Float).Add(x, y) }
func subtract(x, y *big.Float) *big.Float  { return new(big.Float).Sub(x, y) }
func multiply(x, y *big.Float) *big.Float  { return new(big.Float).Mul(x, y) }
func divide(x, y *big.Float) *big.Float    { return new(big.Float).Quo(x, y) }
func negate(x *big.Float) *big.Float       { return new(big.Float).Neg(x) }
func magnitude(x *big.Float) *big.Float    { return new(big.Float).Abs(x) }
func sqrt(x *big.Float) *big.Float         { return new(big.Float).Sqrt(x) }
func scale(x *big.Float, n int) *big.Float { return new(big.Float).SetMantExp(x, n) }

// smallInt returns n, cut to a range past which every scaling overflows or underflows.
func smallInt(n *big.Float) int {
	const limit = 4 * MaxExponent
	value, _ := n.Int64()
	return int(max(-limit, min(value, limit)))
}

// extreme returns max or min, which pass over a NaN.
func extreme(wanted int) Operation {
	return func(x, y Number) Number {
		if x.IsNaN() || Compare(y, x) == wanted {
			return y
		}
		return x
	}
}

func copySign(x, sign *big.Float) *big.Float {
	if x.Signbit() != sign.Signbit() {
		return negate(x)
	}
	return x
}

func truncate(x *big.Float) *big.Float {
	if x.IsInf() || x.IsInt() {
		return x
	}
	n, _ := x.Int(nil)
	return copySign(new(big.Float).SetPrec(x.Prec()).SetInt(n), x)
}

func nearestWhole(x *big.Float) *big.Float { return truncate(add(x, copySign(big.NewFloat(0.5), x))) }

func floor(x *big.Float) *big.Float {
	cut := truncate(x)
	if cut.Cmp(x) > 0 {
		return subtract(cut, whole(1))
	}
	return cut
}

// widened returns x with enough precision to take a multiple of unit away from it.
func widened(x, unit *big.Float) *big.Float {
	return new(big.Float).SetPrec(uint(working + max(x.MantExp(nil)-unit.MantExp(nil), 0))).Set(x)
}

func remainder(x, y *big.Float) *big.Float {
	if y.IsInf() && !x.IsInf() {
		return x
	}
	x = widened(x, y)
	return copySign(subtract(x, multiply(truncate(divide(x, y)), y)), x)
}

func modulo(x, y *big.Float) *big.Float {
	rest := remainder(x, y)
	if rest.Sign() != 0 && rest.Signbit() != y.Signbit() {
		return add(rest, y)
	}
	return copySign(rest, y)
}

func spacing(x *big.Float) *big.Float {
	exponent := MinExponent - 1
	if x.Sign() != 0 {
		exponent = max(exponent, x.MantExp(nil)-Digits)
	}
	return scale(whole(1), exponent)
}

func nearest(x, direction Number) Number {
	switch {
	case x.IsNaN() || x == Inf.withSign(direction.Signbit()):
		return x
	case x.isZero():
		return Number{Low: 1}.withSign(direction.Signbit())
	case x.Signbit() == direction.Signbit():
		x.Low++
		if x.Low == 0 {
			x.High++
		}
	default:
		if x.Low == 0 {
			x.High--
		}
		x.Low--
	}
	return x
}

// integerPower squares repeatedly and rounds at each step, as gfortran's code does.
func integerPower(x, exponent Number) Number {
	n := exponent.Int()
	result := FromInt(1)
	for bits := uint64(max(n, -n)); bits != 0; bits >>= 1 {
		if bits&1 != 0 {
			result = exactly(multiply)(result, x)
		}
		x = exactly(multiply)(x, x)
	}
	if n < 0 {
		return exactly(divide)(FromInt(1), result)
	}
	return result
}

func power(x, y Number) Number {
	if one := FromInt(1); y.isZero() || x == one {
		return one
	}
	return exactly(func(x, y *big.Float) *big.Float {
		if x.Sign() < 0 && !x.IsInf() && !y.IsInt() && !y.IsInf() {
			panic(big.ErrNaN{})
		}
		result := exp(multiply(y, log(magnitude(x))))
		if isOdd := y.IsInt() && !scale(y, -1).IsInt(); isOdd {
			return copySign(result, x)
		}
		return result
	})(x, y)
}
