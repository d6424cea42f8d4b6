package depend

import (
	"swsim/internal/ir"
	"swsim/internal/poly"
)

var reductionOperators = map[ir.Op]string{ir.Add: "+", ir.Sub: "+", ir.Mul: "*", ir.Max: "max", ir.Min: "min", ir.And: "&", ir.Or: "|", ir.Xor: "^"}

func samePlace(a, b *ir.Ref) bool {
	return a.Var == b.Var && a.Offset == b.Offset && a.Scalar == b.Scalar && len(a.Index) == len(b.Index) &&
		(a.Var != nil && len(a.Index) == 0 || poly.Key(&ir.Load{Ref: a}) == poly.Key(&ir.Load{Ref: b}))
}

// markReduction marks the two accesses of s = s op x with the operator.
func markReduction(s *ir.Assign, marks map[*ir.Ref]string) {
	if operator, read := ir.LogicalUpdate(s); read != nil && countReads(s.Value, s.Dst) == 1 {
		marks[read], marks[s.Dst] = operator, operator
		return
	}
	top, ok := unwidened(s.Value).(*ir.Binary)
	if !ok || reductionOperators[top.Op] == "" {
		return
	}
	operator := reductionOperators[top.Op]
	var find func(e ir.Expr) *ir.Ref
	find = func(e ir.Expr) *ir.Ref {
		switch e := unwidened(e).(type) {
		case *ir.Load:
			if samePlace(e.Ref, s.Dst) {
				return e.Ref
			}
		case *ir.Binary:
			if reductionOperators[e.Op] != operator {
				break
			}
			if r := find(e.X); r != nil || e.Op == ir.Sub {
				return r
			}
			return find(e.Y)
		}
		return nil
	}
	if read := find(top); read != nil && countReads(s.Value, s.Dst) == 1 {
		if v := s.Dst.Var; v != nil && v.Type.Kind == ir.Logical && (top.Op == ir.And || top.Op == ir.Or) {
			operator += operator
		}
		marks[read], marks[s.Dst] = operator, operator
	}
}

// unwidened looks through a change of precision.
func unwidened(e ir.Expr) ir.Expr {
	if c, ok := e.(*ir.Convert); ok && c.To.IsFloat() && c.X.Type().IsFloat() {
		return c.X
	}
	return e
}

func countReads(e ir.Expr, of *ir.Ref) (n int) {
	ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) {
		if samePlace(r, of) {
			n++
		}
	})
	return n
}

// markExtremum marks the two accesses of: if (x > s) s = x.
func markExtremum(s *ir.If, marks map[*ir.Ref]string) {
	test, isTest := s.Cond.(*ir.Binary)
	if !isTest || test.Op < ir.Lt || test.Op > ir.Ge || len(s.Then) != 1 || len(s.Else) != 0 {
		return
	}
	assign, ok := s.Then[0].(*ir.Assign)
	if !ok {
		return
	}
	candidate, best, isMax := test.X, test.Y, test.Op == ir.Gt || test.Op == ir.Ge
	if countReads(candidate, assign.Dst) > 0 {
		candidate, best, isMax = best, candidate, !isMax
	}
	if load, ok := best.(*ir.Load); ok && samePlace(load.Ref, assign.Dst) && countReads(candidate, assign.Dst) == 0 && poly.Key(candidate) == poly.Key(assign.Value) {
		operator := "min"
		if isMax {
			operator = "max"
		}
		marks[load.Ref], marks[assign.Dst] = operator, operator
	}
}
