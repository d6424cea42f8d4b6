package link

import (
	"slices"

	"swsim/internal/ir"
)

// registerSize is the bytes of one lane of a register, and of one word of arguments on the stack.
const registerSize = 8

// adaptRegisters is adapt where the caller, the callee or both are assembly. See ir.Func.Assembly.
func adaptRegisters(caller *ir.Func, call *ir.Call, callee *ir.Func) []ir.Stmt {
	var arguments [][]ir.Expr // the lanes of each register, and then each word on the stack
	if caller.Assembly {
		arguments = splitRegisters(call.Args, len(call.Results))
	} else {
		arguments = toRegisters(call)
	}
	if callee.Assembly {
		call.Args = joinRegisters(arguments, len(callee.Params), len(callee.Results))
	} else {
		call.Args = fromRegisters(arguments, callee)
	}
	call.Lanes = nil
	expected := call.Results
	call.Results = nil
	var returned []ir.Expr
	for _, result := range callee.Results {
		v := caller.NewTemp(result.Value())
		call.Results = append(call.Results, v)
		returned = append(returned, ir.Get(v))
	}
	stmts := adapt(caller, call, callee)
	register := toLanes(returned)
	for i, v := range expected {
		stmts = append(stmts, ir.Set(call.Pos, v, fromLanes(register, i, len(expected), valueType(v))))
	}
	return stmts
}

// splitRegisters takes apart the arguments of a call in assembly.
func splitRegisters(args []ir.Expr, lanes int) (arguments [][]ir.Expr) {
	words := len(args) - ir.ArgumentRegisters*(lanes-1)
	for i := range words {
		register := []ir.Expr{args[i]}
		if i < ir.ArgumentRegisters {
			register = append(register, args[words+i*(lanes-1):][:lanes-1]...)
		}
		arguments = append(arguments, register)
	}
	return arguments
}

// joinRegisters undoes splitRegisters, for a callee with some parameters.
func joinRegisters(arguments [][]ir.Expr, params, lanes int) []ir.Expr {
	args := slices.Repeat([]ir.Expr{ir.Int64(0)}, params)
	words := params - ir.ArgumentRegisters*(lanes-1)
	for i, register := range arguments[:min(words, len(arguments))] {
		args[i] = register[0]
		if i < ir.ArgumentRegisters {
			copy(args[words+i*(lanes-1):][:lanes-1], register[1:])
		}
	}
	return args
}

// toRegisters returns the arguments of a call in C or Fortran as the machine passes them.
func toRegisters(call *ir.Call) (arguments [][]ir.Expr) {
	for i, rest := 0, call.Args; len(rest) > 0; i++ {
		count := 1
		if i < len(call.Lanes) {
			count = min(max(1, int(call.Lanes[i])), len(rest))
		}
		register := toLanes(rest[:count])
		rest = rest[count:]
		if len(arguments) < ir.ArgumentRegisters {
			arguments = append(arguments, register)
			continue
		}
		for (len(arguments)-ir.ArgumentRegisters)%len(register) != 0 { // a vector on the stack is aligned
			arguments = append(arguments, []ir.Expr{ir.Int64(0)})
		}
		arguments = slices.AppendSeq(arguments, slices.Chunk(register, 1))
	}
	return arguments
}

// fromRegisters returns the arguments that a callee in C or Fortran takes from the registers.
func fromRegisters(arguments [][]ir.Expr, callee *ir.Func) (args []ir.Expr) {
	params := fixedParams(callee)
	for i, register := range arguments {
		if len(args) >= len(params) {
			args = append(args, register[0]) // for a variadic callee
			continue
		}
		count := 1
		if i < len(callee.Args) && callee.Args[i].Type.Kind == ir.Vector {
			count = min(int(callee.Args[i].Type.Size/callee.Args[i].Type.Elem.Size), len(params)-len(args))
		}
		for n := range count {
			args = append(args, fromLanes(register, n, count, valueType(params[len(args)])))
		}
	}
	return args
}

// toLanes returns the I64 lanes of a register that holds a scalar or the elements of
// a vector. A float is held as a double, and the words of a vector in pairs.
func toLanes(values []ir.Expr) (lanes []ir.Expr) {
	for i, value := range values {
		switch t := value.Type(); {
		case t == ir.I32 && len(values) > 1:
			word := &ir.Convert{To: ir.I64, X: value, Unsigned: true}
			if i%2 == 0 {
				lanes = append(lanes, word)
			} else {
				lanes[i/2] = ir.Bin(ir.Or, lanes[i/2], ir.Bin(ir.Shl, word, ir.Int64(32)))
			}
		case t.IsFloat():
			lanes = append(lanes, &ir.Bitcast{To: ir.I64, X: ir.Conv(ir.F64, value)})
		case t == ir.Ptr:
			lanes = append(lanes, &ir.Bitcast{To: ir.I64, X: value})
		default:
			lanes = append(lanes, ir.Conv(ir.I64, value))
		}
	}
	return lanes
}

// fromLanes returns element i of the count values of type t that a register holds.
func fromLanes(lanes []ir.Expr, i, count int, t ir.Scalar) ir.Expr {
	perLane := 1
	if t == ir.I32 && count > 1 {
		perLane = registerSize / int(t.Size())
	}
	if i/perLane >= len(lanes) {
		return ir.Zero(t)
	}
	lane := lanes[i/perLane]
	switch {
	case t.IsFloat():
		return ir.Conv(t, &ir.Bitcast{To: ir.F64, X: lane})
	case t == ir.Ptr:
		return &ir.Bitcast{To: ir.Ptr, X: lane}
	case i%perLane != 0:
		lane = ir.Bin(ir.ShrU, lane, ir.Int64(32))
	}
	return ir.Conv(t, lane)
}
