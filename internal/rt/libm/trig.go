package libm

import (
	"math"
	"math/big"
	"sync"
)

// anglesPerRadian is the spacing of the table of sines and cosines.
const anglesPerRadian = 64

// angles[j] holds the sine and cosine of j/anglesPerRadian, up to just past π/4.
var angles = func() (table [53]struct{ sin, cos wide }) {
	for j := range table {
		x, term := float64(j)/anglesPerRadian, one
		for n := 1.0; n < 24; n += 2 {
			table[j].cos = table[j].cos.add(term)
			term = term.times(x).div(wide{n, 0})
			table[j].sin = table[j].sin.add(term)
			term = term.times(-x).div(wide{n + 1, 0})
		}
	}
	return table
}()

// reduce returns r within π/4 of zero, and quadrant, such that a non-negative x
// is r + quadrant·π/2, up to whole turns.
func reduce(x float64) (r wide, quadrant int) {
	if x > 0x1p30 {
		return reduceLarge(x)
	}
	k := math.RoundToEven(x * (2 / math.Pi))
	r = wide{math.FMA(-k, math.Pi/2, x), 0} // exact
	r = r.add(product(-k, 6.123233995736766e-17)).add(product(-k, -1.4973849048591698e-33))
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

func reduceLarge(x float64) (r wide, quadrant int) {
	scaled, _ := new(big.Float).SetMantExp(big.NewFloat(x), reductionBits).Int(nil)
	quarterPi := new(big.Int).Rsh(halfPi(), 1)
	k, rest := new(big.Int).QuoRem(scaled.Add(scaled, quarterPi), halfPi(), new(big.Int))
	exact := new(big.Float).SetInt(rest.Sub(rest, quarterPi))
	exact.SetMantExp(exact, -reductionBits)
	r.hi, _ = exact.Float64()
	r.lo, _ = exact.Sub(exact, big.NewFloat(r.hi)).Float64()
	return r, int(k.Bit(1)<<1 | k.Bit(0))
}

// sinQuadrant returns the sine of r + quadrant·π/2.
func sinQuadrant(r wide, quadrant int) wide {
	j := math.RoundToEven(r.hi * anglesPerRadian)
	near := angles[int(math.Abs(j))]
	if j < 0 {
		near.sin = near.sin.neg()
	}
	value, slope := near.sin, near.cos
	if quadrant&1 != 0 {
		value, slope = slope, value.neg()
	}
	d := sum(r.hi-j/anglesPerRadian, r.lo)
	square := d.hi * d.hi
	sinD := wide{d.hi, math.FMA(square*d.hi, polynomial(square, -1./5040, 1./120, -1./6), d.lo)}
	cosDMinusOne := square * polynomial(square, 1./40320, -1./720, 1./24, -1./2)
	value.lo = math.FMA(value.hi, cosDMinusOne, value.lo)
	result := value.add(slope.mul(sinD))
	if quadrant&2 != 0 {
		return result.neg()
	}
	return result
}

// sincos returns the sine and cosine of a finite, non-negative x.
func sincos(x float64) (sin, cos wide) {
	r, quadrant := reduce(x)
	return sinQuadrant(r, quadrant), sinQuadrant(r, quadrant+1)
}

func sin(x float64) float64 {
	if math.IsInf(x, 0) {
		return invalid
	}
	return math.Copysign(1, x) * sinQuadrant(reduce(math.Abs(x))).hi
}

func cos(x float64) float64 {
	if math.IsInf(x, 0) {
		return invalid
	}
	r, quadrant := reduce(math.Abs(x))
	return sinQuadrant(r, quadrant+1).hi
}

func tan(x float64) float64 {
	if math.IsInf(x, 0) {
		return invalid
	}
	s, c := sincos(math.Abs(x))
	return math.Copysign(1, x) * s.div(c).hi
}

// angle returns the angle of the point (x, y): Go's estimate, corrected by how
// far the point is from the axis once it is turned back by that estimate.
func angle(y, x wide) float64 {
	sign := math.Copysign(1, y.hi)
	rough := math.Atan2(math.Abs(y.hi), x.hi)
	if size := math.Abs(x.hi) + math.Abs(y.hi); y.hi == 0 || !(size > 0x1p-500 && size < 0x1p500 && rough > 0x1p-400) {
		return sign * rough
	}
	y = y.times(sign)
	s, c := sincos(rough)
	return sign * (rough + y.mul(c).add(x.mul(s).neg()).hi/math.FMA(x.hi, c.hi, y.hi*s.hi))
}

func atan2(y, x float64) float64 { return angle(wide{y, 0}, wide{x, 0}) }
func atan(x float64) float64     { return angle(wide{x, 0}, one) }
func asin(x float64) float64     { return angle(wide{x, 0}, otherLeg(x)) }
func acos(x float64) float64     { return angle(otherLeg(x), wide{x, 0}) }

// otherLeg returns the square root of 1 - x².
func otherLeg(x float64) wide { return sum(1, -x).mul(sum(1, x)).sqrt() }
