package poly

import (
	"encoding/binary"
	"reflect"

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
	var room [256]byte
	return string(appendKey(room[:0], e))
}

// appendKey writes e in prefix form, with a letter for each kind of expression.
func appendKey(key []byte, e ir.Expr) []byte {
	switch e := e.(type) {
	case *ir.Load:
		return appendRef(append(key, '*'), e.Ref)
	case *ir.Addr:
		return appendRef(append(key, '&'), e.Ref)
	case *ir.Const:
		return binary.AppendVarint(append(key, '#', byte(e.Scalar)), int64(e.Bits))
	case *ir.FuncAddr:
		return append(append(append(key, 'f'), e.Name...), 0)
	case *ir.Unary:
		return appendKey(append(key, 'u', byte(e.Op)), e.X)
	case *ir.Binary:
		return appendKey(appendKey(append(key, 'b', byte(e.Op)), e.X), e.Y)
	case *ir.Convert:
		kind := byte('s')
		if e.Unsigned {
			kind = 'z'
		}
		return appendKey(append(key, kind, byte(e.To)), e.X)
	case *ir.Bitcast:
		return appendKey(append(key, 'c', byte(e.To)), e.X)
	case *ir.Cond:
		return appendKey(appendKey(appendKey(append(key, '?'), e.If), e.Then), e.Else)
	case *ir.Math:
		key = append(append(append(key, 'm'), e.Name...), 0)
		for _, arg := range e.Args {
			key = appendKey(key, arg)
		}
		return key
	case nil:
		return append(key, '-')
	}
	return binary.AppendUvarint(append(key, 'p'), uint64(reflect.ValueOf(e).Pointer()))
}

func appendRef(key []byte, r *ir.Ref) []byte {
	if v := r.Var; v != nil && v.Storage == ir.Static {
		key = binary.AppendUvarint(key, uint64(reflect.ValueOf(v.Global).Pointer()))
		key = binary.AppendVarint(key, v.Offset)
	} else {
		key = binary.AppendUvarint(key, uint64(reflect.ValueOf(v).Pointer()))
	}
	key = binary.AppendVarint(key, r.Offset)
	key = appendKey(append(key, byte(r.Scalar), byte(len(r.Index))), r.Base())
	for _, x := range r.Index {
		key = appendKey(appendKey(appendKey(appendKey(key, x.Sub), x.Lower), x.Extent), x.Stride)
	}
	return key
}
