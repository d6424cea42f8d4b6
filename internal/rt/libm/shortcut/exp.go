package shortcut

import (
	"math"
	"sync"

	"swsim/internal/rt/libm"
)

// exponentials has the powers of two in 1<<expBits steps from 1 to 2, each as a
// double and the relative error of that double.
const expBits = 9

var exponentials = newTable(1<<expBits, 2, func(j int) []float64 {
	power := powersOfTwo()[j]
	return []float64{power.Hi, power.Lo / power.Hi}
})

var powersOfTwo = sync.OnceValue(func() []libm.Wide { return libm.PowersOfTwo(1 << expBits) })

// exponential returns e to the power t, of which rough is a double nearby, times
// -1 if sign is the sign bit rather than 0.
func (w writer) exponential(t estimate, rough float, sign integer) float {
	const biased = rounder + 1023<<expBits
	w.requireOr(rough.abs().below(708), rough.below(libm.Underflow), sign.asFloat())
	step, rest := cut(libm.Ln2.Times(-1./(1<<expBits)), 33) // k has 20 bits
	shifted := w.let(rough.times(1 << expBits / math.Ln2).plus(biased))
	k, bits := w.let(shifted.plus(-biased)), w.letInteger(shifted.bits())
	r := w.let(k.times(step).add(t.hi).add(k.times(rest.Hi).add(t.lo)))
	near, square := w.row(exponentials, bits.and(1<<expBits-1)), w.let(r.mul(r))
	tail := series(r, square, numbers(1./2, 1./6, 1./24, 1./120)...).mul(square).add(near[1]).add(r)
	// r is below 2^-10.5, and is as good as rounded five times.
	power := w.let(near[0])
	fraction := w.rounded(estimate{power, tail.mul(power), t.tolerance.plus(0x1.ap-62).mul(power)})
	return fraction.mul(bits.right(expBits).left(52).add(sign).asFloat())
}

func (w writer) exp(x float) float   { return w.exponential(estimate{hi: x}, x, whole(0)) }
func (w writer) exp2(x float) float  { return w.powerOf(2, x) }
func (w writer) exp10(x float) float { return w.powerOf(10, x) }

func (w writer) powerOf(base float64, y float) float {
	log := libm.LogWide(base)
	hi, lo := w.split(y, nil).mul(halvesOf(log))
	return w.exponential(estimate{hi, lo, number(0x1p-65)}, w.let(y.times(log.Hi)), whole(0))
}

// reciprocals serves significands in 1<<logBits steps from 1 to 2. A row holds a
// reciprocal c of logBits+1 bits, its product with the step's middle less 1, and
// the logarithm of 1/c on the grid.
const logBits = 8

var reciprocals = newTable(1<<logBits, 4, func(j int) []float64 {
	middle := 1 + float64(j)/(1<<logBits)
	c := math.Round(2<<logBits/middle) / (2 << logBits)
	hi, lo := onGrid(libm.LogWide(c).Neg())
	return []float64{c, c*middle - 1, hi, lo}
})

// onGrid splits a so that sums of a thousand high parts are exact.
func onGrid(a libm.Wide) (hi, lo float64) {
	hi = math.Round(a.Hi*0x1p42) / 0x1p42
	return hi, a.Hi - hi + a.Lo
}

// normalBits returns the bits of x, and gives up unless it is positive, normal and finite.
func (w writer) normalBits(x float) integer {
	bits := w.letInteger(x.bits())
	w.require(bits.between(0x1p-1022, math.Inf(1)))
	return bits
}

// logarithm returns the logarithm of the double with these bits, which is 2^k·(1+r)/c.
func (w writer) logarithm(bits integer) estimate {
	const step, oneBits = 1 << (52 - logBits), 1023 << 52
	nearest := w.letInteger(bits.plus(step / 2))
	exponent := w.letInteger(nearest.right(52).plus(-1023))
	fraction := w.letInteger(nearest.and(1<<52 - step))
	near := w.row(reciprocals, fraction.right(52-logBits))
	fromMiddle := bits.sub(exponent.left(52)).asFloat().sub(fraction.plus(oneBits).asFloat())
	r := w.let(fromMiddle.mul(near[0]).add(near[1])) // exact, and below 2^-8.4
	k, square := w.let(exponent.value()), w.let(r.mul(r))
	ln2Hi, ln2Lo := onGrid(libm.Ln2)
	hi, lo := w.sum(k.times(ln2Hi).add(near[2]), r)
	tail := series(r, square, numbers(-1./2, 1./3, -1./4, 1./5, -1./6, 1./7)...).mul(square)
	lo = w.let(k.times(ln2Lo).add(near[3]).add(lo).add(tail))
	return estimate{hi, lo, square.times(4 * unit).add(hi.abs().times(0x1p-67))}
}

func (w writer) log(x float) float { return w.rounded(w.logarithm(w.normalBits(x))) }

// scaled returns the product of a logarithm and y.
func (w writer) scaled(log estimate, y halves) (product estimate, rough float) {
	factor := w.split(log.hi, log.lo)
	hi, lo := y.mul(factor)
	return estimate{hi, lo, log.tolerance.mul(y.all.abs().times(1.75))}, y.all.mul(factor.all)
}

func (w writer) log2(x float) float {
	product, _ := w.scaled(w.logarithm(w.normalBits(x)), halvesOf(libm.Wide{Hi: 1}.Div(libm.Ln2)))
	return w.rounded(product)
}

// log10 rounds in the same steps as libm's.
func (w writer) log10(x float) float {
	bits := w.normalBits(x)
	exponent := w.letInteger(bits.right(52).plus(-1023))
	exponent = w.letInteger(exponent.add(exponent.right(63)))
	log := w.rounded(w.logarithm(w.letInteger(bits.sub(exponent.left(52)))))
	k := w.let(exponent.value())
	return k.times(libm.Log2Low).add(log.times(math.Log10E)).add(k.times(libm.Log2High))
}

func (w writer) pow(x, y float) float {
	sign := w.choose(x.exceeds(number(0)), func() float { return number(0) }, func() float {
		w.unless(x.below(0), func() {
			w.require(x.bits().isZero())
			w.require(y.exceeds(number(0)))
			w.result(x)
		})
		w.require(y.trunc().equals(y))
		half := w.let(y.times(0.5))
		return half.trunc().equals(half).pick(whole(0), whole(math.MinInt64)).asFloat()
	})
	log := w.logarithm(w.normalBits(x.abs()))
	t, rough := w.scaled(log, w.split(y, nil))
	return w.exponential(t, w.let(rough), sign.bits())
}

func (w writer) powerOfHalf(x float) float {
	w.requireOr(x.exceeds(number(0)), x.equals(number(0)), number(0))
	return x.sqrt()
}

func (w writer) reciprocal(x float) float {
	w.require(x.equals(x))
	return number(1).div(x)
}

// smallPower takes x^n as h^n + (x-h)(x^(n-1) + x^(n-2)h + … + h^(n-1)), with h so
// short that its powers are exact.
func smallPower(n int) shortcut {
	return func(w writer, x, _ float) float {
		h := w.let(x.leading(53 / n))
		power, factor := h, x.add(h)
		for range n - 2 {
			power = w.let(power.mul(h))
			factor = factor.mul(x).add(power)
		}
		hi, lo := w.let(power.mul(h)), w.let(x.sub(h).mul(factor))
		w.requireOr(x.abs().bits().between(0x1p-200, 0x1p200), x.equals(number(0)), hi)
		return w.rounded(estimate{hi, lo, lo.times(float64(2*n) * unit).add(hi.times(0x1p-67))})
	}
}
