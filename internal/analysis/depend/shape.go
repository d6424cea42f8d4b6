package depend

import (
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// A Conformance is a statement's need for two extents to be equal.
type Conformance struct {
	Stmt, Origin ir.Stmt // as those of an Access
	// Difference is the one extent minus the other, where neither is 0. It is not the constant 0.
	Difference poly.Poly
}

// noteConformance takes in a call of catalog.ShapeCheck, which has no other effect.
func (w *walker) noteConformance(c *ir.Call) {
	difference := w.unclamped(w.peek(c.Args[2])).Sub(w.unclamped(w.peek(c.Args[3])))
	if len(difference) > 0 && !w.rehearsing() {
		w.Conformances = append(w.Conformances, Conformance{c, w.origin, difference})
	}
}

// unclamped returns p with e in place of each max(e, 0).
func (w *walker) unclamped(p poly.Poly) poly.Poly {
	result := p
	w.each(p, func(s *Symbol) {
		if s.plain != nil {
			result = result.Substitute(s.Atom, w.unclamped(s.plain))
		}
	})
	return result
}
