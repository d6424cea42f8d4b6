// Package loops is the one model of a loop: the values that its index takes, the variables
// that it changes, and the jumps that make it or leave it.
//
// The dependence test, the footprints of a region, the planning of its pieces and the hoisting
// of checks all stand on it. Each has its own idea of what an expression is worth, because
// each may assume something else. So each evaluates a loop's bounds itself, and makes a Header.
package loops

import (
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// A Header is a For with the values of its bounds.
type Header struct {
	For          *ir.For
	Lo, Hi, Step poly.Poly
}

// HeaderOf evaluates the bounds of f, in the order in which the program does.
func HeaderOf(f *ir.For, value func(ir.Expr) poly.Poly) Header {
	return Header{f, value(f.Lo), value(f.Hi), value(f.Step)}
}

// ConstStep returns the step if it is a constant that leads towards Hi. That of
// "for (i = 0; i < n; i--)" does not, so its bounds say nothing about its index.
func (h Header) ConstStep() (step int64, ok bool) {
	step, isConst := h.Step.Value()
	return step, isConst && step != 0 && h.GoesDown() == (step < 0)
}

// IsRunaway reports whether the step is a constant that never leads to Hi.
func (h Header) IsRunaway() bool {
	_, isConst := h.Step.Value()
	_, leads := h.ConstStep()
	return isConst && !leads
}

// GoesDown reports whether Hi is known to be the lower limit of the index.
func (h Header) GoesDown() bool {
	if h.For.Retest {
		return h.For.Down
	}
	step, isConst := h.Step.Value()
	return isConst && step < 0
}

// Limits returns what the index stays between: 1 and n for "do i = n, 1, -2". The
// caller must know that a Fortran step which is no constant is positive.
func (h Header) Limits() (least, greatest poly.Poly) {
	if h.GoesDown() {
		return h.Hi, h.Lo
	}
	return h.Lo, h.Hi
}

// Trips returns the number of iterations as a quotient. If that is not positive there are none.
func (h Header) Trips() (dividend, divisor poly.Poly) { return h.Hi.Sub(h.Lo).Add(h.Step), h.Step }

// Index returns the index after a number of iterations.
func (h Header) Index(iterations poly.Poly) poly.Poly { return h.Lo.Add(h.Step.Mul(iterations)) }
