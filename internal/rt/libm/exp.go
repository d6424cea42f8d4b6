package libm

import "math"

// steps is the number of table entries for each doubling of exp's result or log's argument.
const steps = 128

var ln2 = wide{math.Ln2, 2.3190468138462996e-17}

// powersOfTwo[j] is 2 to the power j/steps.
var powersOfTwo = func() (table [steps]wide) {
	root := wide{2, 0}
	for n := 1; n < steps; n *= 2 {
		root = root.sqrt()
	}
	table[0] = one
	for j := 1; j < steps; j++ {
		table[j] = table[j-1].mul(root)
	}
	return table
}()

// expWide returns e to the power x, rounded.
func expWide(x wide) float64 {
	switch {
	case x.hi > 710:
		return math.Inf(1)
	case x.hi < -746:
		return 0
	}
	k := math.RoundToEven(x.hi * (steps / math.Ln2))
	r := x.add(ln2.times(-k / steps))
	tail := polynomial(r.hi, 1./5040, 1./720, 1./120, 1./24, 1./6, 1./2)
	base := powersOfTwo[int(k)&(steps-1)]
	fraction := base.add(base.mul(normalised(r.hi, math.FMA(r.hi*r.hi, tail, r.lo)))).hi
	exponent := int(k) >> 7
	if exponent < -1000 || exponent > 1000 {
		return math.Ldexp(fraction, exponent)
	}
	return fraction * math.Float64frombits(uint64(1023+exponent)<<52)
}

func exp(x float64) float64   { return expWide(wide{x, 0}) }
func exp2(x float64) float64  { return pow(2, x) }
func exp10(x float64) float64 { return pow(10, x) }

// logarithms[j] serves arguments near j/steps, from 0.75 to 1.5. It holds a
// double near the reciprocal, and the logarithm of that double's reciprocal.
var logarithms = func() (table [steps*3/2 + 1]struct {
	reciprocal float64
	log        wide
}) {
	for j := steps * 3 / 4; j < len(table); j++ {
		c := steps / float64(j)
		z := sum(1, -c).div(sum(1, c)) // log(1/c) = 2 atanh z
		series, square := wide{}, z.mul(z)
		for n := 1.0; n < 36; n += 2 {
			series = series.add(z.div(wide{n, 0}))
			z = z.mul(square)
		}
		table[j].reciprocal, table[j].log = c, series.times(2)
	}
	return table
}()

// logWide returns the logarithm of a positive finite x.
func logWide(x float64) wide {
	m, k := math.Frexp(x)
	if m < 0.75 {
		m, k = 2*m, k-1
	}
	near := &logarithms[int(m*steps+0.5)]
	p := product(m, near.reciprocal)
	r := sum(p.hi-1, p.lo)
	square := r.mul(r)
	tail := polynomial(r.hi, -1./10, 1./9, -1./8, 1./7, -1./6, 1./5, -1./4, 1./3)
	series := r.add(wide{-square.hi / 2, math.FMA(square.hi*r.hi, tail, -square.lo/2)})
	return ln2.times(float64(k)).add(near.log).add(series)
}

func isPositiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

func log(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return logWide(x).hi
}

func log2(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return logWide(x).div(ln2).hi
}

// log10 rounds in the same steps as glibc, which does not round it correctly.
func log10(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	const log2High, log2Low = 3.01029995663611771306e-01, 3.69423907715893078616e-13
	m, k := math.Frexp(x)
	if k > 0 {
		m, k = 2*m, k-1
	}
	return float64(float64(k)*log2Low) + float64(math.Log10E*log(m)) + float64(k)*log2High
}

func pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case !isPositiveFinite(math.Abs(x)) || !(math.Abs(y) < 0x1p64) || x < 0 && y != math.Trunc(y):
		return math.Pow(x, y)
	}
	r := expWide(logWide(math.Abs(x)).times(y))
	if x < 0 && y/2 != math.Trunc(y/2) {
		return -r
	}
	return r
}
