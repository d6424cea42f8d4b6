package shortcut

func (w writer) hypot(x, y float) float {
	short, long, _ := w.legs(x, y)
	a, b := w.split(long, nil), w.split(short, nil)
	aHi, aLo := a.mul(a)
	bHi, bLo := b.mul(b)
	hi, lost := w.sum(aHi, bHi)
	high, low := w.root(hi, w.let(aLo.add(bLo).add(lost)))
	return w.rounded(estimate{high, low, high.times(0x1p-72)})
}

// fmod is exact while the quotient is short.
func (w writer) fmod(x, y float) float {
	a, b := w.let(x.abs()), w.split(w.let(y.abs()), nil)
	times := w.let(a.div(b.all).trunc())
	w.require(times.below(1 << halfBits))
	rest := w.let(a.sub(times.mul(b.high)).sub(times.mul(b.low)))
	w.unless(rest.atLeast(number(0)), func() { // the division rounded up to a whole number
		rest := w.let(rest.add(b.all))
		w.require(rest.exceeds(number(0)))
		w.result(rest.withSignOf(x))
	})
	return rest.withSignOf(x)
}

func (w writer) fmin(x, y float) float { return w.either(y.exceeds(x), x, y) }
func (w writer) fmax(x, y float) float { return w.either(x.exceeds(y), x, y) }

// either returns x if c holds, and otherwise y, unless that is a NaN.
func (w writer) either(c condition, x, y float) float {
	w.require(y.equals(y))
	return c.pick(x.bits(), y.bits()).asFloat()
}

func (w writer) round(x float) float {
	const underHalf = 0.5 - unit/2
	w.require(x.equals(x))
	return x.add(number(underHalf).withSignOf(x)).trunc()
}
