package link

import "swsim/internal/ir"

// slotSize is the room that each variadic argument takes.
const slotSize = 8

// fixedParams returns the parameters of f that a caller passes one by one.
func fixedParams(f *ir.Func) []*ir.Var {
	if f.Variadic {
		return f.Params[:len(f.Params)-1]
	}
	return f.Params
}

func valueType(v *ir.Var) ir.Scalar { return v.Type.Scalar().Value() }

// adapt returns statements that make call with exactly the arguments and results
// that callee has.
func adapt(caller *ir.Func, call *ir.Call, callee *ir.Func) []ir.Stmt {
	var stmts []ir.Stmt
	params, given := fixedParams(callee), call.Args
	call.Args = make([]ir.Expr, len(params), len(callee.Params))
	for i, param := range params {
		call.Args[i] = ir.Zero(valueType(param))
		if i < len(given) {
			call.Args[i] = pass(given[i], valueType(param))
		}
	}
	if callee.Variadic {
		var tail ir.Expr
		stmts, tail = pack(caller, call.At, given[min(len(params), len(given)):])
		call.Args = append(call.Args, tail)
	}
	stmts = append(stmts, call)

	expected := call.Results
	call.Results = make([]*ir.Var, len(callee.Results))
	for i, result := range callee.Results {
		if i < len(expected) && valueType(expected[i]) == result.Value() {
			call.Results[i] = expected[i]
		} else {
			call.Results[i] = caller.NewTemp(result.Value())
		}
	}
	for i, v := range expected {
		switch {
		case i >= len(call.Results):
			stmts = append(stmts, ir.Set(call.Pos, v, ir.Zero(valueType(v))))
		case call.Results[i] != v:
			stmts = append(stmts, ir.Set(call.Pos, v, pass(ir.Get(call.Results[i]), valueType(v))))
		}
	}
	return stmts
}

// pass converts a value as a register would carry it. Integers and reals travel
// in different registers, so one never arrives as the other.
func pass(value ir.Expr, to ir.Scalar) ir.Expr {
	if value.Type().IsFloat() != to.IsFloat() {
		return ir.Zero(to)
	}
	return ir.Conv(to, value)
}

// pack stores the tail of a variadic call, and returns its address.
func pack(caller *ir.Func, at ir.At, args []ir.Expr) ([]ir.Stmt, ir.Expr) {
	slots := &ir.Var{Type: ir.Bytes(slotSize*int64(max(len(args), 1)), slotSize), Space: ir.Private}
	caller.Vars = append(caller.Vars, slots)
	whole := ir.VarRef(slots, at.Pos)
	var stmts []ir.Stmt
	for i, arg := range args {
		switch arg.Type() {
		case ir.I32:
			arg = ir.Conv(ir.I64, arg)
		case ir.F32:
			arg = ir.Conv(ir.F64, arg)
		}
		stmts = append(stmts, &ir.Assign{At: at, Dst: whole.Part(slotSize*int64(i), arg.Type()), Value: arg})
	}
	return stmts, &ir.Addr{Ref: whole}
}
