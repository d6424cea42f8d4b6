package acc

import (
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

var zero, one ir.Expr = ir.Int64(0), ir.Int64(1)

func add(x, y ir.Expr) ir.Expr { return ir.Bin(ir.Add, x, y) }

func subtract(x, y ir.Expr) ir.Expr { return ir.Bin(ir.Sub, x, y) }

func multiply(x, y ir.Expr) ir.Expr { return ir.Bin(ir.Mul, x, y) }

func not(x ir.Expr) ir.Expr { return &ir.Unary{Op: ir.Not, X: x} }

func addressOf(v *ir.Var) ir.Expr { return &ir.Addr{Ref: blockOf(v)} }

func blockOf(v *ir.Var) *ir.Ref { return &ir.Ref{Var: v} }

func isOne(e ir.Expr) bool {
	n, isConst := ir.IntValue(e)
	return isConst && n == 1
}

// both returns guard && condition. A nil guard is true.
func both(guard, condition ir.Expr) ir.Expr {
	if guard == nil {
		return condition
	}
	return &ir.Cond{If: guard, Then: condition, Else: ir.Int32(0)}
}

// conditionOf returns the truth value of a guard, or nil for always.
func conditionOf(guard *ir.Guard) ir.Expr {
	switch {
	case guard == nil:
		return nil
	case guard.Holds:
		return both(conditionOf(guard.Outer), guard.Cond)
	}
	return both(conditionOf(guard.Outer), not(guard.Cond))
}

// when returns body under a guard, which may be nil.
func when(pos source.Pos, guard ir.Expr, body ...ir.Stmt) []ir.Stmt {
	if guard == nil || len(body) == 0 {
		return body
	}
	return []ir.Stmt{&ir.If{At: ir.At{Pos: pos}, Cond: guard, Then: body}}
}

func call(pos source.Pos, name string, args ...ir.Expr) *ir.Call {
	return &ir.Call{At: ir.At{Pos: pos}, Func: name, Args: args}
}

func callInto(result *ir.Var, pos source.Pos, name string, args ...ir.Expr) *ir.Call {
	c := call(pos, name, args...)
	c.Results = []*ir.Var{result}
	return c
}

func absolute(x ir.Expr) ir.Expr { return ir.Bin(ir.Max, x, subtract(zero, x)) }

func choose(condition, then, otherwise ir.Expr) ir.Expr {
	switch n, isConst := ir.IntValue(condition); {
	case !isConst:
		return &ir.Cond{If: condition, Then: then, Else: otherwise}
	case n != 0:
		return then
	}
	return otherwise
}
