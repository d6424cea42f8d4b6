package harness

import (
	"fmt"
	"slices"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/poly"
	"swsim/internal/diag"
)

// conformances returns the extents that the statements of r need to be equal, and that may not be.
func (r *region) conformances() []depend.Conformance {
	return slices.DeleteFunc(slices.Clone(r.analysis.Conformances), func(c depend.Conformance) bool { return !r.holds(c.Origin.Position()) })
}

// judgeShapes stands in for the run's check of shapes, since made-up arrays need not conform.
func (c *checker) judgeShapes(r *region, verdict *Verdict, findings *diag.List) {
	for _, need := range r.conformances() {
		pos := need.Stmt.Position()
		switch by, isKnown := c.withPinned(need.Difference).Value(); {
		case isKnown && by == 0:
		case isKnown:
			findings.Add(diag.Finding{Code: diag.Runtime, Pos: pos, Routine: c.fn.Display, Region: r.Directive.Pos,
				Message: fmt.Sprintf("the arrays in this statement differ in shape: one extent is %d more than the other", max(by, -by)),
				Fix:     "give the sections the same number of elements"})
		case c.analysis.OfInputs(need.Difference):
			verdict.assume(c.analysis.SpellEqual(need.Difference))
		default:
			verdict.assume(fmt.Sprintf("the arrays at line %d have the same shape", pos.Line))
		}
	}
}

// withPinned returns p with the values that the user has set.
func (s *Subject) withPinned(p poly.Poly) poly.Poly {
	for input, value := range s.pinned {
		p = p.Substitute(input.Atom, poly.Const(value))
	}
	return p
}
