package poly

import (
	"testing"

	"swsim/internal/ir"
)

func TestNormalForm(t *testing.T) {
	var f ir.Func
	var table Table
	i, n := ir.Get(f.NewTemp(ir.I32)), ir.Get(f.NewTemp(ir.I32))
	of := func(e ir.Expr) Poly { return table.Of(e, nil) }
	// (i+1)*n + 2*i - n
	p := of(ir.Conv(ir.I64, ir.Bin(ir.Sub, ir.Bin(ir.Add, ir.Bin(ir.Mul, ir.Bin(ir.Add, i, ir.Int32(1)), n), ir.Bin(ir.Shl, i, ir.Int32(1))), n)))
	coef, rest := p.Split(table.Atom(i))
	if want := of(ir.Bin(ir.Add, n, ir.Int32(2))); !coef.Equal(want) || len(rest) != 0 {
		t.Errorf("the split by i is %v and %v, want %v and nothing", coef, rest, want)
	}
	if value, isConst := p.Substitute(table.Atom(i), Const(3)).Substitute(table.Atom(n), Const(5)).Value(); !isConst || value != 21 {
		t.Errorf("at i=3, n=5 it is %d, want 21", value)
	}
	if again := of(table.Expr(p)); !again.Equal(p) {
		t.Errorf("through an expression it becomes %v, want %v", again, p)
	}
	if of(ir.Bin(ir.Div, i, n)).Equal(of(ir.Bin(ir.Div, n, i))) {
		t.Error("i/n and n/i are one atom")
	}
}
