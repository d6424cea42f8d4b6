package depend

import (
	"slices"
	"strconv"

	"swsim/internal/analysis/poly"
)

// A Kind says what a Symbol stands for.
type Kind uint8

const (
	Scalar   Kind = iota // an input: a variable, or an element with constant subscripts
	Least                // an input: the least value in a Table
	Greatest             // an input: the greatest
	Size                 // an input: how many elements a pointer or an assumed-size array has

	counter // of a loop
	defined // fully described by its facts and cases
	element // read from a Table
	address // of a place
	unknown
)

// A Symbol is an integer that is not known before the run.
type Symbol struct {
	Atom poly.Atom
	Kind Kind
	Name string // of an input or a counter, as the user would write it
	Node *Node  // that an input belongs to

	operands []poly.Poly
	depth    int           // it keeps its value through any loop deeper than this
	data     bool          // it depends on what arrays or real variables hold
	facts    []poly.Poly   // each is >= 0
	cases    [][]poly.Poly // in one of them, each is >= 0
	table    *Table        // that it was read from, or computed from

	mayBeNull   bool      // it is a pointer, and is null on one of the ways that lead here
	isQuotient  bool      // its second case starts with: the dividend is negative
	plain       poly.Poly // e, for max(e, 0)
	first, last poly.Poly // the least and greatest values of a counter
	place       *place    // that it points to
	origin      *place    // the input that it was read from
}

// IsInput reports whether the caller decides the value.
func (s *Symbol) IsInput() bool { return s.Kind <= Size }

const (
	// firstAtom is past the runes that a string cannot hold.
	firstAtom = 0xe000
	// twinOffset turns an atom into its twin, which is its value in another iteration.
	twinOffset = 0x80000
)

// Symbol returns the symbol that an atom stands for.
func (a *Analysis) Symbol(x poly.Atom) *Symbol { return a.symbols[(x-firstAtom)%twinOffset] }

// newSymbol adds a symbol that varies with its operands.
func (a *Analysis) newSymbol(kind Kind, operands ...poly.Poly) *Symbol {
	s := &Symbol{Atom: poly.Atom(firstAtom + len(a.symbols)), Kind: kind, operands: operands}
	for _, p := range operands {
		a.each(p, func(operand *Symbol) {
			s.depth, s.data = max(s.depth, operand.depth), s.data || operand.data
			if s.table == nil {
				s.table = operand.table
			}
		})
	}
	a.symbols = append(a.symbols, s)
	return s
}

func (a *Analysis) newInput(kind Kind, name string, n *Node) *Symbol {
	s := a.newSymbol(kind)
	s.Name, s.Node = name, n
	a.Inputs = append(a.Inputs, s)
	return s
}

func (s *Symbol) poly() poly.Poly { return s.Atom.Poly() }

func (a *Analysis) each(p poly.Poly, visit func(*Symbol)) {
	p.Has(func(x poly.Atom) bool { visit(a.Symbol(x)); return false })
}

func (a *Analysis) has(p poly.Poly, is func(*Symbol) bool) bool {
	return p.Has(func(x poly.Atom) bool { return is(a.Symbol(x)) })
}

func (a *Analysis) depthOf(p poly.Poly) (depth int) {
	a.each(p, func(s *Symbol) { depth = max(depth, s.depth) })
	return depth
}

// plain returns p as it is when no array is empty.
func (a *Analysis) plain(p poly.Poly) poly.Poly {
	a.each(p, func(s *Symbol) {
		if s.plain != nil {
			p = p.Substitute(s.Atom, s.plain)
		}
	})
	return p
}

var one = poly.Const(1)

func atLeast(x, y poly.Poly) poly.Poly { return x.Sub(y) }
func above(x, y poly.Poly) poly.Poly   { return x.Sub(y).Sub(one) }
func equal(x, y poly.Poly) []poly.Poly { return []poly.Poly{x.Sub(y), y.Sub(x)} }

// keyOf returns a string that is equal for equal lists.
func keyOf(list ...poly.Poly) string {
	var key []byte
	for _, p := range list {
		for i, t := range p {
			key = strconv.AppendInt(append(key, ' '), t.Coef, 36)
			p[i : i+1].Has(func(x poly.Atom) bool { key = append(key, string(rune(x))...); return false })
		}
		key = append(key, ';')
	}
	return string(key)
}

func commonPrefix(a, b []poly.Poly) int {
	n := 0
	for n < min(len(a), len(b)) && slices.Equal(a[n], b[n]) {
		n++
	}
	return n
}
