package quad

import (
	"math/big"
	"sync"
)

// series sums first and the terms that next makes, each from the last, until they no longer count.
func series(first *big.Float, next func(term *big.Float, n int) *big.Float) *big.Float {
	sum, term := first, first
	for n := 1; term.Sign() != 0 && sum.MantExp(nil)-term.MantExp(nil) < int(first.Prec()); n++ {
		term = next(term, n)
		sum = add(sum, term)
	}
	return sum
}

// inverseSeries sums x + sign*x**3/3 + x**5/5 + ..., which is atanh for the sign 1 and atan for -1.
func inverseSeries(x *big.Float, sign int) *big.Float {
	square := multiply(x, x)
	return series(x, func(term *big.Float, n int) *big.Float {
		return divide(multiply(multiply(term, square), whole(sign*(2*n-1))), whole(2*n+1))
	})
}

// piTo returns pi with a precision, by Machin's formula.
func piTo(precision uint) *big.Float {
	atanOfOneOver := func(n int) *big.Float { return inverseSeries(divide(whole(1).SetPrec(precision), whole(n)), -1) }
	return scale(subtract(scale(atanOfOneOver(5), 2), atanOfOneOver(239)), 2)
}

var (
	pi = sync.OnceValue(func() *big.Float { return piTo(2 * working) })
	// widePi reduces even the largest angle.
	widePi = sync.OnceValue(func() *big.Float { return piTo(MaxExponent + 2*working) })
	ln2    = sync.OnceValue(func() *big.Float { return scale(inverseSeries(divide(whole(1), whole(3)), 1), 1) })
)

func exp(x *big.Float) *big.Float {
	n := smallInt(nearestWhole(divide(x, ln2())))
	if max(n, -n) > 2*MaxExponent { // far out of range
		return scale(whole(1), n)
	}
	rest := subtract(x, multiply(whole(n), ln2()))
	return scale(series(whole(1), func(term *big.Float, n int) *big.Float { return divide(multiply(term, rest), whole(n)) }), n)
}

func log(x *big.Float) *big.Float {
	switch {
	case x.Sign() < 0:
		panic(big.ErrNaN{})
	case x.Sign() == 0:
		return newFloat().SetInf(true)
	case x.IsInf():
		return x
	}
	// The fraction is brought to [0.75, 1.5), so that nothing cancels near 1.
	n := divide(x, big.NewFloat(0.75)).MantExp(nil) - 1
	fraction := scale(x, -n)
	ratio := divide(subtract(fraction, whole(1)), add(fraction, whole(1)))
	return add(scale(inverseSeries(ratio, 1), 1), multiply(whole(n), ln2()))
}

// reduced returns an angle less the nearest multiple of a full turn.
func reduced(x *big.Float) *big.Float {
	turn := scale(pi(), 1)
	if x.MantExp(nil) > working {
		turn = scale(widePi(), 1)
	}
	if magnitude(x).Cmp(pi()) < 0 {
		return x
	}
	return newFloat().Sub(x, multiply(nearestWhole(divide(x, turn)), turn))
}

func sin(x *big.Float) *big.Float {
	x = reduced(x)
	return alternating(x, x, 1)
}

func cos(x *big.Float) *big.Float { return alternating(reduced(x), whole(1), 0) }

// alternating sums the series of sin or cos, whose first term has the given degree.
func alternating(x, first *big.Float, degree int) *big.Float {
	square := multiply(x, x)
	return series(first, func(term *big.Float, n int) *big.Float {
		k := 2*n + degree
		return divide(multiply(term, square), whole(-k*(k-1)))
	})
}

func hypot(x, y *big.Float) *big.Float { return sqrt(add(multiply(x, x), multiply(y, y))) }

// otherLeg returns sqrt(1 - x**2).
func otherLeg(x *big.Float) *big.Float {
	return sqrt(multiply(subtract(whole(1), x), add(whole(1), x)))
}

func atan2(y, x *big.Float) *big.Float {
	rise, run := magnitude(y), magnitude(x)
	var angle *big.Float
	switch order := rise.Cmp(run); {
	case rise.Sign() == 0:
		angle = rise
	case order == 0:
		angle = scale(pi(), -2)
	case order < 0:
		angle = atanBelowOne(divide(rise, run))
	default:
		angle = subtract(scale(pi(), -1), atanBelowOne(divide(run, rise)))
	}
	if x.Signbit() {
		angle = subtract(pi(), angle)
	}
	return copySign(angle, y)
}

// atanBelowOne halves the angle twice, so that the series is short.
func atanBelowOne(x *big.Float) *big.Float {
	const halvings = 2
	for range halvings {
		x = divide(x, add(whole(1), hypot(x, whole(1))))
	}
	return scale(inverseSeries(x, -1), halvings)
}

func sinh(x *big.Float) *big.Float { return scale(subtract(exp(x), exp(negate(x))), -1) }
func cosh(x *big.Float) *big.Float { return scale(add(exp(x), exp(negate(x))), -1) }
func tanh(x *big.Float) *big.Float { return divide(sinh(x), cosh(x)) }

func asinh(x *big.Float) *big.Float { return copySign(log(add(magnitude(x), hypot(x, whole(1)))), x) }

func acosh(x *big.Float) *big.Float {
	return log(add(x, multiply(sqrt(subtract(x, whole(1))), sqrt(add(x, whole(1))))))
}

func atanh(x *big.Float) *big.Float {
	return scale(log(divide(add(whole(1), x), subtract(whole(1), x))), -1)
}
