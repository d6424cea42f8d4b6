package lir

import "swsim/internal/ir"

// JumpIf returns a conditional jump.
func JumpIf(at ir.At, cond ir.Expr, to *ir.Label) ir.Stmt {
	return &ir.If{At: at, Cond: cond, Then: []ir.Stmt{&ir.Goto{At: at, To: to}}}
}

// LoopParts spells out a For: what starts it, the test that ends it, and what
// follows each iteration.
func (f *Func) LoopParts(s *ir.For) (start []ir.Stmt, done ir.Expr, next []ir.Stmt) {
	index := &ir.Load{Ref: ir.VarRef(s.Var, s.Pos)}
	setIndex := func(value ir.Expr) ir.Stmt { return ir.Set(s.Pos, s.Var, ir.Conv(index.Ref.Scalar, value)) }
	advance := func(step ir.Expr) ir.Stmt { return setIndex(ir.Bin(ir.Add, index, ir.Conv(index.Type(), step))) }
	if s.Retest {
		past := ir.Gt
		if s.Down {
			past = ir.Lt
		}
		var wide ir.Expr = index
		if index.Type() != ir.I64 {
			wide = &ir.Convert{To: ir.I64, X: index, Unsigned: s.Var.Type.Kind == ir.Uint}
		}
		return []ir.Stmt{setIndex(s.Lo)}, ir.Bin(past, wide, s.Hi), []ir.Stmt{advance(s.Step)}
	}
	keep := func(e ir.Expr) ir.Expr {
		if _, isConst := e.(*ir.Const); isConst {
			return e
		}
		temp := f.NewTemp(ir.I64)
		start = append(start, ir.Set(s.Pos, temp, e))
		return ir.Get(temp)
	}
	lo := keep(s.Lo)
	step := keep(s.Step)
	left := f.NewTemp(ir.I64)
	start = append(start, ir.Set(s.Pos, left, ir.Bin(ir.Div, ir.Bin(ir.Add, ir.Bin(ir.Sub, s.Hi, lo), step), step)), setIndex(lo))
	return start, ir.Bin(ir.Le, ir.Get(left), ir.Int64(0)),
		[]ir.Stmt{advance(step), ir.Set(s.Pos, left, ir.Bin(ir.Sub, ir.Get(left), ir.Int64(1)))}
}
