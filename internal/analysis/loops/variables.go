package loops

import (
	"iter"

	"swsim/internal/ir"
)

// Mentions counts the uses of each variable in body.
func Mentions(body []ir.Stmt) map[*ir.Var]int {
	counts := map[*ir.Var]int{}
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) { counts[r.Var]++ })
	return counts
}

// Writes counts the assignments to each variable that body makes by its name.
func Writes(body []ir.Stmt) map[*ir.Var]int {
	counts := map[*ir.Var]int{}
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		if use == ir.Write {
			counts[r.Var]++
		}
	})
	return counts
}

// Inductions yields each integer or pointer variable that an assignment advances in
// every pass through body, with the step.
func Inductions(body []ir.Stmt) iter.Seq2[*ir.Var, ir.Expr] {
	return func(yield func(*ir.Var, ir.Expr) bool) {
		for _, s := range body {
			if _, isLabel := s.(*ir.Label); isLabel || Leaves([]ir.Stmt{s}) {
				return
			}
			assign, ok := s.(*ir.Assign)
			if !ok {
				continue
			}
			v := assign.Dst.WholeScalar()
			sum, isSum := assign.Value.(*ir.Binary)
			if v == nil || !isSum || sum.Op != ir.Add && sum.Op != ir.Sub || ir.VarOf(sum.X) != v || sum.Type().IsFloat() || sum.Type() != assign.Dst.Scalar {
				continue
			}
			if !yield(v, ir.Bin(sum.Op, ir.Zero(sum.Y.Type()), sum.Y)) {
				return
			}
		}
	}
}
