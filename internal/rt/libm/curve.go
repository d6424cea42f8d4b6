package libm

// A Curve is a solution of (1 + αx²)y″ + βxy′ = 0, as atan, asin, erf and erfc are.
// Its value and slope at a point give its whole Taylor series there.
type Curve struct{ alpha, beta float64 }

// A Point is a place on a curve. x has so few bits that products with it are exact.
type Point struct {
	x            float64
	value, slope Wide
}

// Expand fills in the first Taylor coefficients at p.
func (c Curve) Expand(p Point, a []Wide) {
	a[0], a[1] = p.value, p.slope
	for i := range len(a) - 2 {
		n := float64(i)
		scale := one.Div(Wide{-(1 + c.alpha*p.x*p.x) * (n + 1) * (n + 2), 0})
		a[i+2] = a[i+1].Times(p.x * (n + 1) * (2*c.alpha*n + c.beta)).Add(a[i].Times(n * (c.alpha*(n-1) + c.beta))).Mul(scale)
	}
}

// at returns the value at a distance h from p, of 1/64 at most.
func (c Curve) at(p Point, h float64) (total Wide) {
	var a [17]Wide
	c.Expand(p, a[:])
	for i := len(a) - 1; i >= 0; i-- {
		total = total.Times(h).Add(a[i])
	}
	return total
}

// AtanCurve and AsinCurve are those of atan and asin.
var AtanCurve, AsinCurve = Curve{alpha: 1, beta: 2}, Curve{alpha: -1, beta: -1}

// AtanAt returns the point of AtanCurve at x.
func AtanAt(x float64) Point { return Point{x, angle(Wide{x, 0}, one), one.Div(Wide{1 + x*x, 0})} }

// AsinAt returns the point of AsinCurve at x.
func AsinAt(x float64) Point { return Point{x, angle(Wide{x, 0}, otherLeg(x)), one.Div(otherLeg(x))} }
