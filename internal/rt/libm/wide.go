package libm

import "math"

// A Wide is the unevaluated sum of two doubles, good to about 106 bits. Hi is
// that sum rounded to a double.
type Wide struct{ Hi, Lo float64 }

var one = Wide{1, 0}

// sum returns x + y exactly.
func sum(x, y float64) Wide {
	hi := x + y
	fromY := hi - x
	return Wide{hi, (x - (hi - fromY)) + (y - fromY)}
}

// product returns x * y exactly.
func product(x, y float64) Wide {
	hi := float64(x * y) // the conversion forbids fusing this with a later addition
	return Wide{hi, math.FMA(x, y, -hi)}
}

// normalised returns hi + lo, where lo is the smaller.
func normalised(hi, lo float64) Wide {
	s := hi + lo
	return Wide{s, lo - (s - hi)}
}

// Neg returns -a.
func (a Wide) Neg() Wide { return Wide{-a.Hi, -a.Lo} }

// Add returns a + b.
func (a Wide) Add(b Wide) Wide {
	s := sum(a.Hi, b.Hi)
	return normalised(s.Hi, s.Lo+(a.Lo+b.Lo))
}

// Mul returns a * b.
func (a Wide) Mul(b Wide) Wide {
	p := product(a.Hi, b.Hi)
	return normalised(p.Hi, math.FMA(a.Hi, b.Lo, math.FMA(a.Lo, b.Hi, p.Lo)))
}

// Times returns a * x.
func (a Wide) Times(x float64) Wide {
	p := product(a.Hi, x)
	return normalised(p.Hi, math.FMA(a.Lo, x, p.Lo))
}

// Div returns a / b.
func (a Wide) Div(b Wide) Wide {
	q := a.Hi / b.Hi
	return normalised(q, a.Add(b.Times(-q)).Hi/b.Hi)
}

func (a Wide) sqrt() Wide {
	r := math.Sqrt(a.Hi)
	if r == 0 {
		return Wide{}
	}
	return normalised(r, a.Add(product(r, -r)).Hi/(2*r))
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
