package shortcut

import "swsim/internal/rt/libm"

var (
	erfPieces  = newPiecewise(libm.ErrorCurve, libm.ErfEnd, libm.ErfSteps, 8, libm.ErfNear)
	erfcPieces = newPiecewise(libm.ErrorCurve, libm.ErfcEnd, libm.ErfSteps, 10, libm.ErfcNear)
	erfcSides  = reflections(reflection{factor: 1}, reflection{libm.Wide{Hi: 2}, -1})
)

func (w writer) erf(x float) float {
	a := w.let(x.abs())
	w.requireOr(a.below(libm.ErfEnd), a.atLeast(number(libm.ErfEnd)), number(1).withSignOf(x))
	w.requireOr(a.exceeds(number(0x1p-900)), a.equals(number(0)), x)
	return w.rounded(w.follow(erfPieces, a, nil)).withSignOf(x)
}

func (w writer) erfc(x float) float {
	a := w.let(x.abs())
	w.requireOr(a.below(libm.ErfcEnd), x.below(0), number(2))
	return w.rounded(w.reflected(w.follow(erfcPieces, a, nil), erfcSides, x.signBit()))
}
