package shortcut

import (
	"math"

	"swsim/internal/rt/libm"
)

// A piecewise is a curve as Taylor polynomials at evenly spaced points from 0 on.
// A row holds the value and the halves of the slope, the error bound in units of
// the squared distance from the point, and the higher coefficients.
type piecewise struct {
	*table
	perUnit float64
}

func newPiecewise(c libm.Curve, end, perUnit float64, degree int, at func(x float64) libm.Point) piecewise {
	return piecewise{newTable(int(end*perUnit)+1, degree+4, func(j int) []float64 {
		a := make([]libm.Wide, degree+3)
		c.Expand(at(float64(j)/perUnit), a)
		high, low := cut(a[1], halfBits)
		row := append(make([]float64, 0, degree+4), a[0].Hi, a[0].Lo, high, low.Hi, 0)
		reach := 1.0
		for n := 2; n < len(a); n++ {
			share := 1.25 // of a term that is left out, with those after it
			if n <= degree {
				row, share = append(row, a[n].Hi), 9*unit
			}
			row[4] = math.FMA(share*reach, math.Abs(a[n].Hi), row[4])
			reach /= 2 * perUnit
		}
		return row
	}), perUnit}
}

// follow returns the value of a curve at hi + lo, which must be within its table.
func (w writer) follow(p piecewise, hi, lo float) estimate {
	shifted := w.let(hi.plus(rounder / p.perUnit))
	near := w.row(p.table, shifted.bits())
	h := w.split(w.let(hi.sub(shifted.plus(-rounder/p.perUnit))), lo)
	square := w.let(h.all.mul(h.all))
	rise, rest := h.mul(halves{high: near[2], low: near[3]})
	value, lost := w.sum(near[0], rise)
	tail := rest.add(near[1]).add(lost).add(series(h.all, square, near[5:]...).mul(square))
	return estimate{value, w.let(tail), square.mul(near[4]).add(value.times(0x1p-64))}
}

// A reflection is offset + factor·y, which extends a curve y by its symmetry.
type reflection struct {
	offset libm.Wide
	factor float64
}

func reflections(cases ...reflection) *table {
	return newTable(len(cases), 3, func(j int) []float64 {
		return []float64{cases[j].offset.Hi, cases[j].offset.Lo, cases[j].factor}
	})
}

// reflected applies one of some reflections to e. A table spares a branch that is hard to predict.
func (w writer) reflected(e estimate, cases *table, which integer) estimate {
	row := w.row(cases, which)
	factor := w.let(row[2])
	hi, lost := w.sum(row[0], e.hi.mul(factor))
	return estimate{hi, e.lo.mul(factor).add(lost.add(row[1])), e.tolerance.mul(factor)}
}
