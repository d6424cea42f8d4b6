package shortcut

import (
	"math"

	"swsim/internal/rt/libm"
)

// An estimate is the unevaluated sum hi + lo, where lo is much the smaller. The
// true value, and the Go function's before it is rounded, are within tolerance of
// it, with room to round lo ± tolerance.
type estimate struct{ hi, lo, tolerance float }

// unit bounds the relative error of one operation.
const unit = 0x1p-53

// rounded returns the double nearest to e, and gives up if there is any doubt
// which that is. It also gives up on a NaN.
func (w writer) rounded(e estimate) float {
	hi, lo, tolerance := w.let(e.hi), w.let(e.lo), w.let(e.tolerance)
	above := w.let(lo.add(tolerance).add(hi))
	w.require(lo.sub(tolerance).add(hi).equals(above))
	return above
}

// sum returns a + b exactly, where a is zero or has no bit below the last of b.
func (w writer) sum(a, b float) (hi, lo float) {
	a, b = w.let(a), w.let(b)
	hi = w.let(a.add(b))
	return hi, w.let(a.sub(hi).add(b))
}

// WebAssembly has no fused multiply-add, but a product of two numbers of
// halfBits each is exact.
const halfBits = 26

// halves is a number as high + low, where high has halfBits. all is that sum, rounded.
type halves struct{ high, low, all float }

func (w writer) split(hi, lo float) halves {
	high := w.let(hi.leading(halfBits))
	return halves{high, w.let(hi.sub(high).add(lo)), w.let(hi.add(lo))}
}

// cut returns the first bits of a's significand, and the rest of a.
func cut(a libm.Wide, bits int) (high float64, rest libm.Wide) {
	high = math.Float64frombits(math.Float64bits(a.Hi) &^ (1<<(53-bits) - 1))
	return high, a.Add(libm.Wide{Hi: -high})
}

func halvesOf(a libm.Wide) halves {
	high, rest := cut(a, halfBits)
	return halves{number(high), number(rest.Hi), number(a.Hi)}
}

// The next three are good to 74 bits, but for the rounding of a large low half.

func (a halves) mul(b halves) (hi, lo float) {
	return a.high.mul(b.high), a.low.mul(b.high).add(a.all.mul(b.low))
}

// quotient returns (hi + lo) / d.
func (w writer) quotient(hi, lo float, d halves) (high, low float) {
	reciprocal := w.let(number(1).div(d.all))
	high = w.let(hi.add(lo).mul(reciprocal).leading(halfBits))
	return high, w.let(hi.sub(high.mul(d.high)).add(lo).sub(high.mul(d.low)).mul(reciprocal))
}

// root returns the square root of hi + lo.
func (w writer) root(hi, lo float) (high, low float) {
	rough := w.let(hi.add(lo).sqrt())
	high = w.let(rough.leading(halfBits))
	return high, w.let(hi.sub(high.mul(high)).add(lo).div(rough.add(high)))
}
