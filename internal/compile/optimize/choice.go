package optimize

import (
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// ChooseValues turns each If that only gives one register a cheap value into an
// assignment of a Cond, which needs no branch.
func ChooseValues(f *lir.Func) {
	f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt {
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
