package libm

import (
	"math"
	"sync"
)

// ErrorCurve is that of erf and erfc.
var ErrorCurve = Curve{alpha: 0, beta: 2}

// The points of ErrorCurve that are known.
const (
	ErfSteps = 64 // points for each unit
	ErfEnd   = 6  // from here, erf is 1
	ErfcEnd  = 8
)

// steepest is the slope of erfc at 0.
var steepest = Wide{-2, 0}.Div(Pi.sqrt())

// asymptote returns erfc(x)·exp(x²) to 59 bits, from ErfcEnd on.
func asymptote(x float64) Wide {
	z, tail := -0.5/(x*x), 0.0
	for n := 39.0; n > 0; n -= 2 {
		tail = math.FMA(n*z, tail, n*z)
	}
	return steepest.Mul(sum(1, tail)).Div(Wide{-2 * x, 0})
}

// erfcPoints follows erfc down from beyond ErfcEnd. That way it grows, and errors fade.
var erfcPoints = sync.OnceValue(func() []Point {
	points := make([]Point, (ErfcEnd+0.75)*ErfSteps)
	// The slope falls with exp(-x²), and the squares of whole numbers are sums of odd ones.
	ratio, term := one, one
	for n := 1.0; n < 9; n++ {
		term = term.Div(Wide{-n * ErfSteps * ErfSteps, 0})
		ratio = ratio.Add(term)
	}
	slope, ratioOfRatios := steepest, ratio.Mul(ratio)
	for j := range points {
		points[j] = Point{x: float64(j) / ErfSteps, slope: slope}
		slope, ratio = slope.Mul(ratio), ratio.Mul(ratioOfRatios)
	}
	last := &points[len(points)-1]
	last.value = last.slope.Mul(asymptote(last.x)).Div(steepest)
	for j := len(points) - 2; j > 0; j-- {
		points[j].value = ErrorCurve.at(points[j+1], -1./ErfSteps)
	}
	points[0].value = one
	return points
})

// ErfcNear returns the known point of erfc that is nearest to x.
func ErfcNear(x float64) Point { return erfcPoints()[int(x*ErfSteps+0.5)] }

// ErfNear is the same for erf.
func ErfNear(x float64) Point {
	p := ErfcNear(x)
	return Point{p.x, one.Add(p.value.Neg()), p.slope.Neg()}
}

func erf(x float64) float64 {
	a := min(math.Abs(x), ErfEnd)
	p := ErfNear(a)
	return math.Copysign(ErrorCurve.at(p, a-p.x).Hi, x)
}

func erfc(x float64) float64 {
	switch {
	case x*x > -Underflow && x > 0:
		return 0
	case x >= ErfcEnd:
		factor := asymptote(x)
		return expWide(product(x, -x).Add(LogWide(factor.Hi)).Add(Wide{factor.Lo / factor.Hi, 0}))
	}
	a := min(math.Abs(x), ErfcEnd)
	p := ErfcNear(a)
	y := ErrorCurve.at(p, a-p.x)
	if x < 0 {
		return Wide{2, 0}.Add(y.Neg()).Hi
	}
	return y.Hi
}
