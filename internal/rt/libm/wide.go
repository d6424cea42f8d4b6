package libm

import "math"

// A wide is the unevaluated sum of two doubles, good to about 106 bits. hi is
// that sum rounded to a double.
type wide struct{ hi, lo float64 }

var one = wide{1, 0}

// sum returns x + y exactly.
func sum(x, y float64) wide {
	hi := x + y
	fromY := hi - x
	return wide{hi, (x - (hi - fromY)) + (y - fromY)}
}

// product returns x * y exactly.
func product(x, y float64) wide {
	hi := float64(x * y) // the conversion forbids fusing this with a later addition
	return wide{hi, math.FMA(x, y, -hi)}
}

// normalised returns hi + lo, where lo is the smaller.
func normalised(hi, lo float64) wide {
	s := hi + lo
	return wide{s, lo - (s - hi)}
}

func (a wide) neg() wide { return wide{-a.hi, -a.lo} }

func (a wide) add(b wide) wide {
	s := sum(a.hi, b.hi)
	return normalised(s.hi, s.lo+(a.lo+b.lo))
}

func (a wide) mul(b wide) wide {
	p := product(a.hi, b.hi)
	return normalised(p.hi, math.FMA(a.hi, b.lo, math.FMA(a.lo, b.hi, p.lo)))
}

func (a wide) times(x float64) wide {
	p := product(a.hi, x)
	return normalised(p.hi, math.FMA(a.lo, x, p.lo))
}

func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	return normalised(q, a.add(b.times(-q)).hi/b.hi)
}

func (a wide) sqrt() wide {
	r := math.Sqrt(a.hi)
	if r == 0 {
		return wide{}
	}
	return normalised(r, a.add(product(r, -r)).hi/(2*r))
}

// polynomial evaluates the coefficients at x, highest power first. It fuses
// explicitly, so that every host rounds alike.
func polynomial(x float64, coefficients ...float64) float64 {
	r := coefficients[0]
	for _, c := range coefficients[1:] {
		r = math.FMA(r, x, c)
	}
	return r
}
