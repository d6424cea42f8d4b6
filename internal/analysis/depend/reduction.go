package depend

import (
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

var reductionOperators = map[ir.Op]string{ir.Add: "+", ir.Mul: "*", ir.Max: "max", ir.Min: "min", ir.And: "&", ir.Or: "|", ir.Xor: "^"}

func samePlace(a, b *ir.Ref) bool {
	return a.Var == b.Var && a.Offset == b.Offset && a.Scalar == b.Scalar && len(a.Index) == len(b.Index) &&
		(a.Var != nil && len(a.Index) == 0 || poly.Key(&ir.Load{Ref: a}) == poly.Key(&ir.Load{Ref: b}))
}

var mathOperators = map[string]string{"fmax": "max", "fmin": "min"}

// Update recognises s = s op x, with any number of operands. It returns the
// operator, as in ir.Clause, and the read of s; or "" and nil.
func Update(s *ir.Assign) (operator string, old *ir.Ref) {
	operator, old = ir.LogicalUpdate(s)
	if old != nil {
		return operator, old
	}
	operator, _ = operationOf(s.Value)
	if operator == "" {
		return "", nil
	}
	var find func(e ir.Expr) *ir.Ref
	find = func(e ir.Expr) *ir.Ref {
		if narrows(e, s.Dst.Scalar) {
			return nil
		}
		if load, ok := unwidened(e).(*ir.Load); ok && samePlace(load.Ref, s.Dst) {
			return load.Ref
		}
		if inner, operands := operationOf(e); inner == operator {
			for _, operand := range operands {
				if r := find(operand); r != nil {
					return r
				}
			}
		}
		return nil
	}
	old = find(s.Value)
	if old == nil {
		return "", nil
	}
	if v := s.Dst.Var; v != nil && v.Type.Kind == ir.Logical && (operator == "&" || operator == "|") {
		operator += operator
	}
	return operator, old
}

// operationOf returns the reduction operator that e applies, or "", and the operands that it may accumulate into.
func operationOf(e ir.Expr) (operator string, operands []ir.Expr) {
	switch e := unwidened(e).(type) {
	case *ir.Math:
		return mathOperators[e.Name], e.Args
	case *ir.Binary:
		if e.Op == ir.Sub {
			return "+", []ir.Expr{e.X}
		}
		return reductionOperators[e.Op], []ir.Expr{e.X, e.Y}
	}
	return "", nil
}

// unwidened looks through changes of precision.
func unwidened(e ir.Expr) ir.Expr {
	if c, ok := e.(*ir.Convert); ok && c.To.IsFloat() == c.X.Type().IsFloat() {
		return unwidened(c.X)
	}
	return e
}

// narrows reports whether e passes through a type with less precision than that of the accumulator.
func narrows(e ir.Expr, accumulator ir.Scalar) bool {
	c, isConversion := e.(*ir.Convert)
	return isConversion && (c.To.Size() < accumulator.Size() || narrows(c.X, accumulator))
}

// markReduction marks the two accesses of an Update with its operator.
func markReduction(s *ir.Assign, marks map[*ir.Ref]string) {
	if operator, old := Update(s); old != nil && countReads(s.Value, s.Dst) == 1 {
		marks[old], marks[s.Dst] = operator, operator
	}
}

func countReads(e ir.Expr, of *ir.Ref) (n int) {
	ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) {
		if samePlace(r, of) {
			n++
		}
	})
	return n
}

// Extremum is like Update, for: if (x > s) s = x.
func Extremum(s *ir.If) (operator string, old *ir.Ref) {
	test, isTest := s.Cond.(*ir.Binary)
	if !isTest || test.Op < ir.Lt || test.Op > ir.Ge || len(s.Then) != 1 || len(s.Else) != 0 {
		return "", nil
	}
	assign, ok := s.Then[0].(*ir.Assign)
	if !ok {
		return "", nil
	}
	candidate, best, isMax := test.X, test.Y, test.Op == ir.Gt || test.Op == ir.Ge
	if countReads(candidate, assign.Dst) > 0 {
		candidate, best, isMax = best, candidate, !isMax
	}
	load, ok := best.(*ir.Load)
	switch {
	case !ok || !samePlace(load.Ref, assign.Dst) || countReads(candidate, assign.Dst) > 0 || poly.Key(candidate) != poly.Key(assign.Value):
		return "", nil
	case isMax:
		return "max", load.Ref
	}
	return "min", load.Ref
}

func markExtremum(s *ir.If, marks map[*ir.Ref]string) {
	if operator, old := Extremum(s); old != nil {
		marks[old], marks[s.Then[0].(*ir.Assign).Dst] = operator, operator
	}
}
