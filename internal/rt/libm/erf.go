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

// erfcPoints follows erfc down from ErfcEnd. That way it grows, and errors fade.
var erfcPoints = sync.OnceValue(func() []Point {
	points := make([]Point, ErfcEnd*ErfSteps+1)
	// The slope is -2/√π·exp(-x²), and the squares of whole numbers are sums of odd ones.
	ratio, term := one, one
	for n := 1.0; n < 9; n++ {
		term = term.Div(Wide{-n * ErfSteps * ErfSteps, 0})
		ratio = ratio.Add(term)
	}
	slope, ratioOfRatios := Wide{-2, 0}.Div(Pi.sqrt()), ratio.Mul(ratio)
	for j := range points {
		points[j] = Point{x: float64(j) / ErfSteps, slope: slope}
		slope, ratio = slope.Mul(ratio), ratio.Mul(ratioOfRatios)
	}
	last := &points[len(points)-1]
	term = last.slope.Div(Wide{-2 * ErfcEnd, 0})
	for n := 1.0; n < ErfcEnd*ErfcEnd; n += 2 { // the asymptotic series
		last.value = last.value.Add(term)
		term = term.Times(-n / (2 * ErfcEnd * ErfcEnd))
	}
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
	a := math.Abs(x)
	if a >= ErfcEnd {
		return math.Erfc(x)
	}
	p := ErfcNear(a)
	y := ErrorCurve.at(p, a-p.x)
	if x < 0 {
		return Wide{2, 0}.Add(y.Neg()).Hi
	}
	return y.Hi
}
