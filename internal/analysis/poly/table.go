package poly

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"swsim/internal/ir"
)

// A Table holds the atoms that a set of polynomials share. Equal expressions get
// the same atom. The zero Table is ready to use.
type Table struct {
	exprs []ir.Expr
	atoms map[string]Atom
}

// firstAtom is past the runes that a string cannot hold.
const firstAtom = 0xe000

// Atom returns the atom of an integer or pointer expression.
func (t *Table) Atom(e ir.Expr) Atom {
	key := Key(e)
	a, known := t.atoms[key]
	if !known {
		if t.atoms == nil {
			t.atoms = map[string]Atom{}
		}
		a = Atom(firstAtom + len(t.exprs))
		t.atoms[key], t.exprs = a, append(t.exprs, e)
	}
	return a
}

// ExprOf returns the expression that an atom stands for.
func (t *Table) ExprOf(a Atom) ir.Expr { return t.exprs[a-firstAtom] }

// Of returns the polynomial of an integer expression. leaf, if not nil, is asked
// about each part that would become an atom: it may give that part's value, as
// for a variable whose assignment is known.
func (t *Table) Of(e ir.Expr, leaf func(ir.Expr) (Poly, bool)) Poly {
	switch e := e.(type) {
	case *ir.Const:
		return Const(int64(e.Bits))
	case *ir.Convert:
		if from := e.X.Type(); (from == ir.I32 || from == ir.I64) && (e.To == ir.I32 || e.To == ir.I64) {
			if n, isConst := ir.IntValue(e.X); isConst && e.Unsigned && from == ir.I32 && e.To == ir.I64 {
				return Const(int64(uint32(n)))
			}
			return t.Of(e.X, leaf)
		}
	case *ir.Unary:
		if e.Op == ir.Neg {
			return t.Of(e.X, leaf).Scale(-1)
		}
	case *ir.Binary:
		switch n, isConst := ir.IntValue(e.Y); {
		case e.Op == ir.Add:
			return t.Of(e.X, leaf).Add(t.Of(e.Y, leaf))
		case e.Op == ir.Sub:
			return t.Of(e.X, leaf).Sub(t.Of(e.Y, leaf))
		case e.Op == ir.Shl && isConst && n >= 0 && n < 31:
			return t.Of(e.X, leaf).Scale(1 << n)
		case e.Op == ir.Mul:
			if x, y := t.Of(e.X, leaf), t.Of(e.Y, leaf); len(x)*len(y) <= maxTerms {
				return x.Mul(y)
			}
		}
	}
	if leaf != nil {
		if p, ok := leaf(e); ok {
			return p
		}
	}
	return t.Atom(e).Poly()
}

// Expr returns an I64 expression for p.
func (t *Table) Expr(p Poly) ir.Expr {
	n, rest := p.SplitConst()
	var sum ir.Expr = ir.Int64(0)
	for _, term := range rest {
		var product ir.Expr = ir.Int64(1)
		for _, a := range term.Atoms() {
			product = ir.Bin(ir.Mul, product, ir.Conv(ir.I64, t.ExprOf(a)))
		}
		if term.Coef == -1 {
			sum = ir.Bin(ir.Sub, sum, product)
		} else {
			sum = ir.Bin(ir.Add, sum, ir.Bin(ir.Mul, product, ir.Int64(term.Coef)))
		}
	}
	return ir.Bin(ir.Add, sum, ir.Int64(n))
}

// Key returns a string that is equal for expressions that compute the same thing
// from the same variables. It differs between runs, so never order by it.
func Key(e ir.Expr) string {
	var key strings.Builder
	number := func(n int64) {
		var digits [20]byte
		key.Write(strconv.AppendInt(digits[:0], n, 36))
		key.WriteByte(',')
	}
	writeRef := func(r *ir.Ref) {
		if v := r.Var; v != nil && v.Storage == ir.Static {
			number(int64(reflect.ValueOf(v.Global).Pointer()))
			number(v.Offset)
		} else {
			number(int64(reflect.ValueOf(v).Pointer()))
		}
		number(r.Offset)
		number(int64(r.Scalar))
		number(int64(len(r.Index)))
	}
	ir.Inspect(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Load:
			key.WriteByte('*')
			writeRef(e.Ref)
		case *ir.Addr:
			key.WriteByte('&')
			writeRef(e.Ref)
		case *ir.Const:
			number(int64(e.Scalar))
			number(int64(e.Bits))
		case *ir.FuncAddr:
			key.WriteString("&" + e.Name)
		case *ir.Unary:
			key.WriteString(e.Op.String())
		case *ir.Binary:
			key.WriteString(e.Op.String())
		case *ir.Convert:
			fmt.Fprint(&key, "convert", e.To, e.Unsigned)
		case *ir.Bitcast:
			fmt.Fprint(&key, "bitcast", e.To)
		case *ir.Cond:
			key.WriteByte('?')
		case *ir.Math:
			key.WriteString(e.Name)
		default:
			fmt.Fprintf(&key, "%p", e)
		}
		key.WriteByte(' ')
		return true
	})
	return key.String()
}
