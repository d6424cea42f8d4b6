package libm

import "math"

// glibc does not round these functions correctly. They follow the same textbook
// identities, with the same ranges, so that their rounding errors agree.

const (
	expDominates = 22     // from here, exp(-x) is lost beside exp(x)
	expOverflows = 709.78 // from about here, exp(x) is infinite though half of it is not
)

// halfExp returns exp(x)/2 for a large x.
func halfExp(x float64) float64 {
	if x < expOverflows {
		return exp(x) / 2
	}
	root := exp(x / 2)
	return root / 2 * root
}

func sinh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a < 0x1p-28:
		return x
	case a >= expDominates:
		return math.Copysign(halfExp(a), x)
	}
	t := math.Expm1(a)
	if a < 1 {
		return math.Copysign((2*t-t*t/(t+1))/2, x)
	}
	return math.Copysign((t+t/(t+1))/2, x)
}

func cosh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a < math.Ln2/2:
		t := math.Expm1(a)
		return 1 + t*t/(2*(1+t))
	case a >= expDominates:
		return halfExp(a)
	}
	t := exp(a)
	return t/2 + 0.5/t
}

func tanh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a >= expDominates:
		return math.Copysign(1, x)
	case a >= 1:
		return math.Copysign(1-2/(math.Expm1(2*a)+2), x)
	}
	t := math.Expm1(-2 * a)
	return math.Copysign(t/(t+2), x)
}

func asinh(x float64) float64 {
	if a := math.Abs(x); a > 2 && a < 0x1p28 {
		return math.Copysign(log(2*a+1/(math.Sqrt(float64(a*a)+1)+a)), x)
	}
	return math.Asinh(x)
}

func acosh(x float64) float64 {
	if x > 2 && x < 0x1p28 {
		return log(2*x - 1/(x+math.Sqrt(float64(x*x)-1)))
	}
	return math.Acosh(x)
}
