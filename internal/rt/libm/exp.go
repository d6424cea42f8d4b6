package libm

import "math"

// steps is the number of table entries for each doubling of exp's result or log's argument.
const steps = 128

// Ln2 is the logarithm of 2.
var Ln2 = Wide{math.Ln2, 2.3190468138462996e-17}

// Underflow is an argument below which exp is 0.
const Underflow = -746

// PowersOfTwo returns 2 to the power j/n for each j below n, which is a power of two.
func PowersOfTwo(n int) []Wide {
	root := Wide{2, 0}
	for i := 1; i < n; i *= 2 {
		root = root.sqrt()
	}
	table := make([]Wide, n)
	table[0] = one
	for j := 1; j < n; j++ {
		table[j] = table[j-1].Mul(root)
	}
	return table
}

var powersOfTwo = PowersOfTwo(steps)

// expWide returns e to the power x, rounded.
func expWide(x Wide) float64 {
	switch {
	case x.Hi > 710:
		return math.Inf(1)
	case x.Hi < Underflow:
		return 0
	}
	k := math.RoundToEven(x.Hi * (steps / math.Ln2))
	r := x.Add(Ln2.Times(-k / steps))
	tail := polynomial(r.Hi, 1./5040, 1./720, 1./120, 1./24, 1./6, 1./2)
	base := powersOfTwo[int(k)&(steps-1)]
	fraction := base.Add(base.Mul(normalised(r.Hi, math.FMA(r.Hi*r.Hi, tail, r.Lo)))).Hi
	exponent := int(k) >> 7
	if exponent < -1000 || exponent > 1000 {
		return math.Ldexp(fraction, exponent)
	}
	return fraction * math.Float64frombits(uint64(1023+exponent)<<52)
}

func exp(x float64) float64   { return expWide(Wide{x, 0}) }
func exp2(x float64) float64  { return pow(2, x) }
func exp10(x float64) float64 { return pow(10, x) }

// logarithms[j] serves arguments near j/steps, from 0.75 to 1.5. It holds a
// double near the reciprocal, and the logarithm of that double's reciprocal.
var logarithms = func() (table [steps*3/2 + 1]struct {
	reciprocal float64
	log        Wide
}) {
	for j := steps * 3 / 4; j < len(table); j++ {
		c := steps / float64(j)
		z := sum(1, -c).Div(sum(1, c)) // log(1/c) = 2 atanh z
		series, square := Wide{}, z.Mul(z)
		for n := 1.0; n < 36; n += 2 {
			series = series.Add(z.Div(Wide{n, 0}))
			z = z.Mul(square)
		}
		table[j].reciprocal, table[j].log = c, series.Times(2)
	}
	return table
}()

// LogWide returns the logarithm of a positive finite x.
func LogWide(x float64) Wide {
	m, k := math.Frexp(x)
	if m < 0.75 {
		m, k = 2*m, k-1
	}
	near := &logarithms[int(m*steps+0.5)]
	p := product(m, near.reciprocal)
	r := sum(p.Hi-1, p.Lo)
	square := r.Mul(r)
	tail := polynomial(r.Hi, -1./10, 1./9, -1./8, 1./7, -1./6, 1./5, -1./4, 1./3)
	series := r.Add(Wide{-square.Hi / 2, math.FMA(square.Hi*r.Hi, tail, -square.Lo/2)})
	return Ln2.Times(float64(k)).Add(near.log).Add(series)
}

func isPositiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

func log(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return LogWide(x).Hi
}

func log2(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return LogWide(x).Div(Ln2).Hi
}

// The common logarithm of 2, in two parts.
const Log2High, Log2Low = 3.01029995663611771306e-01, 3.69423907715893078616e-13

// log10 rounds in the same steps as glibc, which does not round it correctly.
func log10(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	m, k := math.Frexp(x)
	if k > 0 {
		m, k = 2*m, k-1
	}
	return float64(float64(k)*Log2Low) + float64(math.Log10E*log(m)) + float64(k)*Log2High
}

func pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case y == -1:
		return 1 / x
	case y == 0.5 && x > 0:
		return math.Sqrt(x)
	case !isPositiveFinite(math.Abs(x)) || !(math.Abs(y) < 0x1p64) || x < 0 && y != math.Trunc(y):
		return math.Pow(x, y)
	}
	r := expWide(LogWide(math.Abs(x)).Times(y))
	if x < 0 && y/2 != math.Trunc(y/2) {
		return -r
	}
	return r
}
