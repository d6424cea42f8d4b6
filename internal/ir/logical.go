package ir

// LogicalUpdate recognises l = l && x and l = l || x for a scalar variable, with
// any number of operands in any order. It returns the operator and the read of l,
// or "" and nil.
func LogicalUpdate(s *Assign) (operator string, old *Ref) {
	v := s.Dst.Var
	operator, _, _ = ShortCircuit(s.Value)
	if operator == "" || v == nil || len(s.Dst.Index) > 0 || v.Type.Kind == Struct {
		return "", nil
	}
	onlyTruths := true
	var visit func(e Expr, isTested bool)
	visit = func(e Expr, isTested bool) {
		if inner, x, y := ShortCircuit(e); inner == operator {
			visit(x, true)
			visit(y, isTested)
			return
		}
		// C's l ? 1 : x has the same form, and may give any number.
		onlyTruths = onlyTruths && (isTested || v.Type.Kind == Logical || isZeroOrOne(e))
		if test, ok := e.(*Binary); ok && test.Op == Ne && isInt(test.Y, 0) {
			e = test.X
		}
		if load, ok := e.(*Load); ok && load.Ref.Var == v {
			old = load.Ref
		}
	}
	visit(s.Value, false)
	if old == nil || !onlyTruths {
		return "", nil
	}
	return operator, old
}

// ShortCircuit takes apart x && y and x || y, which front ends write as a Cond.
func ShortCircuit(e Expr) (operator string, x, y Expr) {
	switch c, ok := e.(*Cond); {
	case ok && isInt(c.Then, 1):
		return "||", c.If, c.Else
	case ok && isInt(c.Else, 0):
		return "&&", c.If, c.Then
	}
	return "", nil, nil
}

func isZeroOrOne(e Expr) bool {
	switch e := e.(type) {
	case *Binary:
		return e.Op.IsComparison()
	case *Unary:
		return e.Op == Not
	case *Cond:
		return isZeroOrOne(e.Then) && isZeroOrOne(e.Else)
	}
	return isInt(e, 0) || isInt(e, 1)
}

func isInt(e Expr, want int64) bool {
	n, ok := IntValue(e)
	return ok && n == want
}

// WithoutNots returns cond without the operators that only turn it round or make
// it 0 or 1, and what it must then be for the original to be sense.
func WithoutNots(cond Expr, sense bool) (Expr, bool) {
	switch e := cond.(type) {
	case *Unary:
		if e.Op == Not && e.X.Type() == I32 {
			return WithoutNots(e.X, !sense)
		}
	case *Binary:
		if n, isConst := IntValue(e.Y); isConst && n == 0 && e.Y.Type() == I32 && (e.Op == Ne || e.Op == Eq) {
			return WithoutNots(e.X, sense == (e.Op == Ne))
		}
	}
	return cond, sense
}
