// Package poly puts integer expressions into a normal form, so that subscripts
// can be compared and split into a stride for each loop.
//
// A Poly is a sum of products of atoms with integer coefficients. An atom is a
// variable, or any expression that is not a sum or a product. Integer arithmetic
// is taken not to overflow, so conversions between I32 and I64 are transparent.
package poly

import (
	"fmt"
	"slices"
	"strings"
)

// An Atom is an index into a Table.
type Atom rune

// A Term is a coefficient times atoms, which are sorted and may repeat.
type Term struct {
	Coef  int64
	atoms string // one rune for each, so that products compare and sort as strings
}

// Atoms returns the factors of the term.
func (t Term) Atoms() []Atom { return []Atom(t.atoms) }

// A Poly is a sum of terms, sorted, with no zero among them. It is immutable,
// and nil is zero.
type Poly []Term

// maxTerms bounds the growth of products. Larger ones are left as atoms.
const maxTerms = 64

// Const returns a constant.
func Const(n int64) Poly {
	if n == 0 {
		return nil
	}
	return Poly{{Coef: n}}
}

// Poly returns the polynomial that is just a.
func (a Atom) Poly() Poly { return Poly{{1, string(a)}} }

func normal(terms []Term) (p Poly) {
	slices.SortStableFunc(terms, func(a, b Term) int { return strings.Compare(a.atoms, b.atoms) })
	for _, t := range terms {
		if n := len(p); n > 0 && p[n-1].atoms == t.atoms {
			p[n-1].Coef += t.Coef
		} else {
			p = append(p, t)
		}
	}
	return slices.DeleteFunc(p, func(t Term) bool { return t.Coef == 0 })
}

// Add returns p + q.
func (p Poly) Add(q Poly) Poly { return normal(slices.Concat(p, q)) }

// Sub returns p - q.
func (p Poly) Sub(q Poly) Poly { return p.Add(q.Scale(-1)) }

// Scale returns n * p.
func (p Poly) Scale(n int64) Poly { return p.Mul(Const(n)) }

// Mul returns p * q.
func (p Poly) Mul(q Poly) Poly {
	terms := make([]Term, 0, len(p)*len(q))
	for _, a := range p {
		for _, b := range q {
			atoms := a.atoms + b.atoms
			if a.atoms != "" && b.atoms != "" {
				sorted := []Atom(atoms)
				slices.Sort(sorted)
				atoms = string(sorted)
			}
			terms = append(terms, Term{a.Coef * b.Coef, atoms})
		}
	}
	return normal(terms)
}

// Equal reports whether p and q are the same polynomial.
func (p Poly) Equal(q Poly) bool { return slices.Equal(p, q) }

// Key returns a string that is equal for equal polynomials.
func (p Poly) Key() string {
	var key []byte
	for _, t := range p {
		key = fmt.Appendf(key, "%d*%d:%s", t.Coef, len(t.atoms), t.atoms)
	}
	return string(key)
}

// SplitConst returns the constant term, and the rest.
func (p Poly) SplitConst() (int64, Poly) {
	if len(p) > 0 && p[0].atoms == "" {
		return p[0].Coef, p[1:]
	}
	return 0, p
}

// Value returns the value of a constant polynomial.
func (p Poly) Value() (n int64, isConst bool) {
	n, rest := p.SplitConst()
	return n, len(rest) == 0
}

// Has reports whether any atom of p satisfies is.
func (p Poly) Has(is func(Atom) bool) bool {
	return slices.ContainsFunc(p, func(t Term) bool {
		return strings.ContainsFunc(t.atoms, func(r rune) bool { return is(Atom(r)) })
	})
}

// Split returns coef and rest such that p = coef*a + rest, where rest is free of
// a. If p is not linear in a, coef still holds a.
func (p Poly) Split(a Atom) (coef, rest Poly) {
	for _, t := range p {
		if before, after, found := strings.Cut(t.atoms, string(a)); found {
			coef = append(coef, Term{t.Coef, before + after})
		} else {
			rest = append(rest, t)
		}
	}
	return normal(coef), rest
}

// Substitute returns p with q in place of a.
func (p Poly) Substitute(a Atom, q Poly) Poly {
	coef, rest := p.Split(a)
	if len(coef) == 0 {
		return p
	}
	return coef.Substitute(a, q).Mul(q).Add(rest)
}

// Spell writes p as source code, with a name for each atom.
func (p Poly) Spell(name func(Atom) string) string {
	constant, terms := p.SplitConst()
	var added, subtracted string
	for _, term := range terms {
		var factors []string
		if size := max(term.Coef, -term.Coef); size != 1 {
			factors = append(factors, fmt.Sprint(size))
		}
		for _, x := range term.Atoms() {
			factors = append(factors, name(x))
		}
		if term.Coef > 0 {
			added += "+" + strings.Join(factors, "*")
		} else {
			subtracted += "-" + strings.Join(factors, "*")
		}
	}
	text := added + subtracted
	if constant != 0 || text == "" {
		text += fmt.Sprintf("%+d", constant)
	}
	return strings.TrimPrefix(text, "+")
}
