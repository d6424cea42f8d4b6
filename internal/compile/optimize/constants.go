package optimize

import (
	"maps"

	"swsim/internal/ir"
)

// propagateConstants puts constants in place of the temporaries and the parameters of inlined functions
// that only ever hold one. Loops can then be written out, and arrays split, that depend on an argument.
func (f *function) propagateConstants() {
	const mostRounds = 3 // each of which finds those that are copies of the last
	for range mostRounds {
		values := f.findConstants()
		if len(values) == 0 {
			return
		}
		f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt {
			if assign, isAssign := s.(*ir.Assign); isAssign && values[assign.Dst.Var] != nil {
				return nil
			}
			return []ir.Stmt{s}
		})
		f.Body = withConstants(f.Body, values)
	}
}

// findConstants leaves out what the address of a variable is computed from, since that is not rewritten.
func (f *function) findConstants() map[*ir.Var]*ir.Const {
	values := map[*ir.Var]*ir.Const{}
	isBarred := map[*ir.Var]bool{}
	for _, param := range f.Params {
		isBarred[param] = true
	}
	isSurelySet := f.setBeforeEachUse()
	ir.BodyRefs(f.Body, func(s ir.Stmt, r *ir.Ref, use ir.Use) {
		v := r.Var
		if v != nil && v.Addr != nil {
			ir.ExprRefs(v.Addr, func(part *ir.Ref, _ ir.Use) { isBarred[part.Var] = true })
		}
		if !f.InRegister(r) || v.Role != ir.Temporary && !f.passed[v] {
			return
		}
		isInteger := r.WholeScalar() != nil && (r.Scalar == ir.I32 || r.Scalar == ir.I64)
		if use == ir.Read && isInteger {
			return
		}
		var value *ir.Const
		if assign, isAssign := s.(*ir.Assign); isAssign && isInteger && values[v] == nil {
			value, _ = assign.Value.(*ir.Const)
		}
		values[v] = value
		isBarred[v] = isBarred[v] || value == nil
	})
	maps.DeleteFunc(values, func(v *ir.Var, _ *ir.Const) bool { return isBarred[v] || !isSurelySet[v] })
	return values
}

// setBeforeEachUse finds the registers whose first mention assigns a constant, and that no path reads without passing that.
func (f *function) setBeforeEachUse() map[*ir.Var]bool {
	isSet := map[*ir.Var]bool{}
	var order []*ir.Var           // that are set on every path to the statement at hand
	position := map[*ir.Var]int{} // in that
	atJump := map[*ir.Label]int{} // its least length
	rewind := func(length int) {
		if length >= len(order) {
			return
		}
		order = order[:length]
		for label, n := range atJump {
			atJump[label] = min(n, length)
		}
	}
	var walk func(body []ir.Stmt)
	walk = func(body []ir.Stmt) {
		before := len(order)
		for _, s := range body {
			ir.StmtRefs(s, func(r *ir.Ref, _ ir.Use) {
				_, isMentioned := isSet[r.Var]
				assign, isAssign := s.(*ir.Assign)
				if !isMentioned && isAssign && r == assign.Dst && isConst(assign.Value) {
					position[r.Var] = len(order)
					order = append(order, r.Var)
				} else if isMentioned && !isSet[r.Var] {
					return
				}
				at := position[r.Var]
				isSet[r.Var] = at < len(order) && order[at] == r.Var
			})
			for _, label := range ir.Targets(s) {
				if _, isKnown := atJump[label]; !isKnown {
					atJump[label] = len(order)
				}
			}
			if label, isLabel := s.(*ir.Label); isLabel {
				rewind(atJump[label])
				delete(atJump, label)
			}
			for _, block := range ir.Blocks(s) {
				walk(*block)
			}
			before = min(before, len(order))
		}
		rewind(before)
	}
	walk(f.Body)
	return isSet
}

func isConst(e ir.Expr) bool {
	_, ok := e.(*ir.Const)
	return ok
}

// withConstants returns a copy of body with values in place of some registers.
func withConstants(body []ir.Stmt, values map[*ir.Var]*ir.Const) []ir.Stmt {
	var known ir.Cloner
	known.MapExpr = func(e ir.Expr) ir.Expr {
		if convert, ok := e.(*ir.Convert); ok && convert.To == ir.I64 && convert.X.Type() == ir.I32 && !convert.Unsigned {
			return ir.Conv(ir.I64, known.Expr(convert.X)) // which folds a constant
		}
		if value := values[ir.VarOf(e)]; value != nil {
			return value
		}
		return nil
	}
	return known.Body(body)
}
