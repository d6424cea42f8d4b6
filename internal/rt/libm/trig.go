package libm

import (
	"math"
	"math/big"
	"sync"
)

// Pi is π.
var Pi = Wide{math.Pi, 1.2246467991473532e-16}

// anglesPerRadian is the spacing of the table of sines and cosines.
const anglesPerRadian = 64

// angles[j] holds the sine and cosine of j/anglesPerRadian, up to just past π/4.
var angles = func() (table [53]struct{ sin, cos Wide }) {
	for j := range table {
		x, term := float64(j)/anglesPerRadian, one
		for n := 1.0; n < 24; n += 2 {
			table[j].cos = table[j].cos.Add(term)
			term = term.Times(x).Div(Wide{n, 0})
			table[j].sin = table[j].sin.Add(term)
			term = term.Times(-x).Div(Wide{n + 1, 0})
		}
	}
	return table
}()

// reduce returns r within π/4 of zero, and quadrant, such that a non-negative x
// is r + quadrant·π/2, up to whole turns.
func reduce(x float64) (r Wide, quadrant int) {
	if x > 0x1p30 {
		return reduceLarge(x)
	}
	k := math.RoundToEven(x * (2 / math.Pi))
	r = Wide{math.FMA(-k, math.Pi/2, x), 0} // exact
	r = r.Add(product(-k, Pi.Lo/2)).Add(product(-k, -1.4973849048591698e-33))
	return r, int(k)
}

// reductionBits covers the largest exponent, the closest approach of a double
// to a multiple of π/2, and a wide result.
const reductionBits = 1280

// halfPi is π/2 in units of 2^-reductionBits, from Machin's formula.
var halfPi = sync.OnceValue(func() *big.Int {
	arccot := func(x, factor int64) *big.Int {
		total, power := new(big.Int), new(big.Int).Lsh(big.NewInt(factor), reductionBits)
		power.Quo(power, big.NewInt(x))
		for n := int64(1); power.Sign() != 0; n += 2 {
			total.Add(total, new(big.Int).Quo(power, big.NewInt(n)))
			power.Quo(power, big.NewInt(-x*x))
		}
		return total
	}
	return new(big.Int).Sub(arccot(5, 8), arccot(239, 2))
})

func reduceLarge(x float64) (r Wide, quadrant int) {
	scaled, _ := new(big.Float).SetMantExp(big.NewFloat(x), reductionBits).Int(nil)
	quarterPi := new(big.Int).Rsh(halfPi(), 1)
	k, rest := new(big.Int).QuoRem(scaled.Add(scaled, quarterPi), halfPi(), new(big.Int))
	exact := new(big.Float).SetInt(rest.Sub(rest, quarterPi))
	exact.SetMantExp(exact, -reductionBits)
	r.Hi, _ = exact.Float64()
	r.Lo, _ = exact.Sub(exact, big.NewFloat(r.Hi)).Float64()
	return r, int(k.Bit(1)<<1 | k.Bit(0))
}

// SinQuadrant returns the sine of r + quadrant·π/2.
func SinQuadrant(r Wide, quadrant int) Wide {
	j := math.RoundToEven(r.Hi * anglesPerRadian)
	near := angles[int(math.Abs(j))]
	if j < 0 {
		near.sin = near.sin.Neg()
	}
	value, slope := near.sin, near.cos
	if quadrant&1 != 0 {
		value, slope = slope, value.Neg()
	}
	d := sum(r.Hi-j/anglesPerRadian, r.Lo)
	square := d.Hi * d.Hi
	sinD := Wide{d.Hi, math.FMA(square*d.Hi, polynomial(square, -1./5040, 1./120, -1./6), d.Lo)}
	cosDMinusOne := square * polynomial(square, 1./40320, -1./720, 1./24, -1./2)
	value.Lo = math.FMA(value.Hi, cosDMinusOne, value.Lo)
	result := value.Add(slope.Mul(sinD))
	if quadrant&2 != 0 {
		return result.Neg()
	}
	return result
}

// sincos returns the sine and cosine of a finite, non-negative x.
func sincos(x float64) (sin, cos Wide) {
	r, quadrant := reduce(x)
	return SinQuadrant(r, quadrant), SinQuadrant(r, quadrant+1)
}

func sin(x float64) float64 {
	if math.IsInf(x, 0) {
		return invalid
	}
	return math.Copysign(1, x) * SinQuadrant(reduce(math.Abs(x))).Hi
}

func cos(x float64) float64 {
	if math.IsInf(x, 0) {
		return invalid
	}
	r, quadrant := reduce(math.Abs(x))
	return SinQuadrant(r, quadrant+1).Hi
}

func tan(x float64) float64 {
	if math.IsInf(x, 0) {
		return invalid
	}
	s, c := sincos(math.Abs(x))
	return math.Copysign(1, x) * s.Div(c).Hi
}

// angle returns the angle of the point (x, y): Go's estimate, corrected by how
// far the point is from the axis once it is turned back by that estimate.
func angle(y, x Wide) Wide {
	sign := math.Copysign(1, y.Hi)
	rough := math.Atan2(math.Abs(y.Hi), x.Hi)
	if size := math.Abs(x.Hi) + math.Abs(y.Hi); y.Hi == 0 || !(size > 0x1p-500 && size < 0x1p500 && rough > 0x1p-400) {
		return Wide{sign * rough, 0}
	}
	y = y.Times(sign)
	s, c := sincos(rough)
	return normalised(rough, y.Mul(c).Add(x.Mul(s).Neg()).Hi/math.FMA(x.Hi, c.Hi, y.Hi*s.Hi)).Times(sign)
}

func atan2(y, x float64) float64 { return angle(Wide{y, 0}, Wide{x, 0}).Hi }
func atan(x float64) float64     { return angle(Wide{x, 0}, one).Hi }
func asin(x float64) float64     { return angle(Wide{x, 0}, otherLeg(x)).Hi }
func acos(x float64) float64     { return angle(otherLeg(x), Wide{x, 0}).Hi }

// otherLeg returns the square root of 1 - x².
func otherLeg(x float64) Wide { return sum(1, -x).Mul(sum(1, x)).sqrt() }
