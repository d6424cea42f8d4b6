package shortcut

import (
	"math"

	"swsim/internal/rt/libm"
)

const quarterTurn = 64 // rows of circle

// circle has the sine, and the halves of the cosine, at even steps round a turn.
var circle = newTable(4*quarterTurn, 4, func(j int) []float64 {
	quadrant := (j + quarterTurn/2) / quarterTurn
	r := libm.Pi.Times(float64(j-quadrant*quarterTurn) / (2 * quarterTurn))
	sin := libm.SinQuadrant(r, quadrant)
	high, low := cut(libm.SinQuadrant(r, quadrant+1), halfBits)
	return []float64{sin.Hi, sin.Lo, high, low.Hi}
})

// An arc is an angle as a number of steps round circle, and the rest r.
type arc struct {
	steps     integer
	r         halves
	sinTail   float // sin r - r
	cosTail   float // cos r - 1
	tolerance float // of r
}

func (w writer) arc(x float) arc {
	const stepBits = 23 // k has the other 30
	size := w.let(x.abs())
	w.require(size.below(0x1p24))
	first, rest := cut(libm.Pi.Times(-1./(2*quarterTurn)), stepBits)
	second, rest := cut(rest, stepBits)
	shifted := w.let(x.times(2 * quarterTurn / math.Pi).plus(rounder))
	k := w.let(shifted.plus(-rounder))
	r := w.split(w.let(k.times(first).add(x).add(k.times(second))), w.let(k.times(rest.Hi)))
	square := w.let(r.all.mul(r.all))
	fourth := w.let(square.mul(square))
	return arc{shifted.bits(), r,
		w.let(series(square, fourth, numbers(-1./6, 1./120, -1./5040)...).mul(square.mul(r.all))),
		w.let(series(square, fourth, numbers(-1./2, 1./24, -1./720)...).mul(square)),
		size.times(0x1p-95)}
}

// sine returns the sine of a, some quarter turns on.
func (w writer) sine(a arc, quarters int64) estimate {
	near := w.row(circle, a.steps.plus(quarters*quarterTurn).and(4*quarterTurn-1))
	rise, rest := a.r.mul(halves{high: near[2], low: near[3]})
	hi, lost := w.sum(near[0], rise)
	bend := a.cosTail.mul(near[0]).add(near[2].add(near[3]).mul(a.sinTail))
	// bend is below 2^-12.5 of the result, and is as good as rounded eight times.
	return estimate{hi, w.let(rest.add(near[1]).add(lost).add(bend)), hi.abs().times(0x1p-62).add(a.tolerance)}
}

// returnIfTiny settles the arguments for which sin, tan and asin are x, such as -0.
func (w writer) returnIfTiny(x float) {
	w.unless(x.abs().exceeds(number(0x1p-28)), func() {
		w.require(x.equals(x))
		w.result(x)
	})
}

func (w writer) sin(x float) float {
	w.returnIfTiny(x)
	return w.rounded(w.sine(w.arc(x), 0))
}

func (w writer) cos(x float) float { return w.rounded(w.sine(w.arc(x), 1)) }

func (w writer) tan(x float) float {
	w.returnIfTiny(x)
	a := w.arc(x)
	sin, cos := w.sine(a, 0), w.sine(a, 1)
	divisor := w.split(cos.hi, cos.lo)
	hi, lo := w.quotient(sin.hi, sin.lo, divisor)
	return w.rounded(estimate{hi, lo, cos.tolerance.mul(hi.abs()).add(sin.tolerance).div(divisor.all)})
}

var (
	rightAngle = libm.Pi.Times(0.5)

	atanPieces = newPiecewise(libm.AtanCurve, 1, 128, 7, libm.AtanAt)
	// octants is by whether x is negative, and then whether y is the larger.
	octants = reflections(reflection{factor: 1}, reflection{rightAngle, -1}, reflection{libm.Pi, -1}, reflection{rightAngle, 1})

	asinPieces = newPiecewise(libm.AsinCurve, 0.5, 128, 8, libm.AsinAt)
	// These are by whether the angle was halved, and for acos whether x is negative.
	asinCases = reflections(reflection{factor: 1}, reflection{rightAngle, -2})
	acosCases = reflections(reflection{rightAngle, -1}, reflection{factor: 2}, reflection{rightAngle, 1}, reflection{libm.Pi, -2})
)

// legs returns the magnitudes of x and y in order, and 1 if that of y is the larger.
// It gives up on those whose ratio or squares could leave the range of doubles.
func (w writer) legs(x, y float) (short, long float, isSteep integer) {
	across, up := w.letInteger(x.bits().and(math.MaxInt64)), w.letInteger(y.bits().and(math.MaxInt64))
	larger := w.letInteger(across.below(up).pick(up, across))
	smaller := w.letInteger(across.add(up).sub(larger))
	w.require(larger.between(0x1p-150, 0x1p150))
	w.require(whole(bitsOf(0x1p-200)).below(smaller.plus(-1))) // zero wraps round
	return w.let(smaller.asFloat()), w.let(larger.asFloat()), across.below(up).count()
}

func (w writer) atan2(y, x float) float {
	short, long, isSteep := w.legs(x, y)
	hi, lo := w.quotient(short, nil, w.split(long, nil))
	return w.rounded(w.reflected(w.follow(atanPieces, hi, lo), octants, x.signBit().left(1).add(isSteep))).withSignOf(y)
}

func (w writer) atan(x float) float { return w.atan2(x, number(1)) }

// arcsine takes the asin of |x| up to a half, and beyond that of √((1-|x|)/2),
// which is half of acos |x|. It then applies one of two cases, from first on.
func (w writer) arcsine(x float, cases *table, first integer) float {
	a := w.let(x.abs())
	finish := func(hi, lo float, halved int64) float {
		return w.rounded(w.reflected(w.follow(asinPieces, hi, lo), cases, first.plus(halved)))
	}
	return w.choose(a.below(0.5), func() float { return finish(a, nil, 0) }, func() float {
		w.require(a.below(1))
		hi, lo := w.root(w.let(a.times(-0.5).plus(0.5)), nil)
		return finish(hi, lo, 1)
	})
}

func (w writer) asin(x float) float {
	w.returnIfTiny(x)
	return w.arcsine(x, asinCases, whole(0)).withSignOf(x)
}

func (w writer) acos(x float) float { return w.arcsine(x, acosCases, x.signBit().left(1)) }
