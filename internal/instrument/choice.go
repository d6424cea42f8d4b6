package instrument

import "swsim/internal/ir"

// maxCheap is the number of operators and operands that cost less than a wrong guess at a branch.
const maxCheap = 7

// IsCheap reports whether e is a little integer arithmetic on registers, which
// may as well be done when its value is not needed.
func (f *Func) IsCheap(e ir.Expr) bool {
	size := 0
	ir.Inspect(e, func(e ir.Expr) bool {
		ok := !e.Type().IsFloat()
		switch e := e.(type) {
		case *ir.Load:
			ok = ok && f.InRegister(e.Ref)
		case *ir.Binary:
			ok = ok && !e.Op.IsDivision()
		case *ir.Const, *ir.Convert, *ir.Unary:
		default:
			ok = false
		}
		if size++; !ok {
			size += maxCheap
		}
		return size <= maxCheap
	})
	return size <= maxCheap
}

// chooseValues turns each If that only gives one register a cheap value into an
// assignment of a Cond, which needs no branch.
func (f *Func) chooseValues(body []ir.Stmt) []ir.Stmt {
	return ir.Rewrite(body, func(s ir.Stmt) []ir.Stmt {
		branch, ok := s.(*ir.If)
		if !ok || len(branch.Then) != 1 || len(branch.Else) > 1 {
			return []ir.Stmt{s}
		}
		then, ok := branch.Then[0].(*ir.Assign)
		if !ok || !f.InRegister(then.Dst) || then.Dst.WholeScalar() == nil || !f.IsCheap(then.Value) {
			return []ir.Stmt{s}
		}
		var otherwise ir.Expr = &ir.Load{Ref: then.Dst}
		if len(branch.Else) == 1 {
			other, ok := branch.Else[0].(*ir.Assign)
			if !ok || other.Dst.WholeScalar() != then.Dst.Var || !f.IsCheap(other.Value) {
				return []ir.Stmt{s}
			}
			otherwise = other.Value
		}
		return []ir.Stmt{&ir.Assign{At: branch.At, Dst: then.Dst, Value: &ir.Cond{If: branch.Cond, Then: then.Value, Else: otherwise}}}
	})
}
