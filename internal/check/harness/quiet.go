package harness

import (
	"slices"

	"swsim/internal/analysis/effects"
	"swsim/internal/check/compare"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// quieten removes the input and output outside regions. What it would print is only read, and
// each variable that it would set is passed to receiveCall. Transfers that nothing tests succeed.
func (s *slicer) quieten(block *[]ir.Stmt, regions []*ir.Directive) {
	answers := map[*ir.Var]bool{} // such as a status, or the result of an inquiry
	var visit func(block *[]ir.Stmt)
	visit = func(block *[]ir.Stmt) {
		var result []ir.Stmt
		for _, stmt := range *block {
			if d, ok := stmt.(*ir.Directive); !ok || !slices.Contains(regions, d) {
				for _, inner := range ir.Blocks(stmt) {
					visit(inner)
				}
			}
			call, isCall := stmt.(*ir.Call)
			assign, isAssign := stmt.(*ir.Assign)
			switch {
			case isCall && s.isTransfer(call):
				result = append(result, silent(call, s.index.effects.IsInput(call))...)
				result = append(result, compare.Zeroing(call)...)
				for _, v := range call.Results {
					answers[v] = true
				}
			case isAssign && storesAnswer(assign, answers):
				result = append(result, receiving(assign.At, &ir.Addr{Ref: assign.Dst}))
			default:
				result = append(result, stmt)
			}
		}
		*block = result
	}
	visit(block)
}

func (s *slicer) isTransfer(call *ir.Call) bool {
	kind := catalog.Lookup(call.Func).Kind
	return (kind == catalog.Prints || kind == catalog.Transfers) && s.index.callee(s.original, call.Func) == nil
}

// storesAnswer reports whether one of the user's variables gets one of the answers.
func storesAnswer(assign *ir.Assign, answers map[*ir.Var]bool) (stores bool) {
	if v := assign.Dst.Var; v != nil && v.Role == ir.Temporary {
		return false
	}
	ir.ExprRefs(assign.Value, func(r *ir.Ref, _ ir.Use) { stores = stores || answers[r.Var] })
	return stores
}

func receiving(at ir.At, address ir.Expr) ir.Stmt {
	return &ir.Call{At: at, Func: receiveCall, Args: []ir.Expr{address}}
}

// silent returns what uses and sets the values that a call of input or output does.
func silent(call *ir.Call, isInput bool) (list []ir.Stmt) {
	if call.Func == catalog.ItemCall && !isInput {
		return []ir.Stmt{&ir.Call{At: call.At, Func: readCall, Args: []ir.Expr{call.Args[0], call.Args[2], call.Args[3]}}}
	}
	var values []ir.Expr
	for i, arg := range call.Args {
		if arg.Type() != ir.Ptr {
			values = append(values, arg)
		} else if isInput && effects.RuntimeUse(catalog.Lookup(call.Func), i, isInput).Writes {
			list = append(list, receiving(call.At, arg))
		}
	}
	if len(values) > 0 {
		list = append(list, &ir.Call{At: call.At, Func: useCall, Args: values})
	}
	return list
}
