package depend

import (
	"slices"

	"swsim/internal/analysis/poly"
)

// bytes locate an access in the storage of its root Node. They compare accesses that see
// that storage in different shapes: through a union, EQUIVALENCE, or a dummy of another rank.
type bytes struct {
	offset poly.Poly
	terms  []subscript // each adds its offset times its stride
	size   int64       // 0 if it is not known
	adrift bool        // nor is where it starts
}

func (b bytes) isKnown() bool { return !b.adrift && b.size > 0 }

func (b bytes) address() poly.Poly {
	sum := b.offset
	for _, t := range b.terms {
		sum = sum.Add(t.offset().Mul(t.stride))
	}
	return sum
}

// sameView reports whether the subscripts of two accesses count in the same array.
func sameView(a, b *Access) bool {
	if a.blurred || b.blurred || a.Node.Root() != b.Node.Root() {
		return false
	}
	// Members of a union have one Node, and may start at different offsets.
	isUnion := a.partial && b.partial && len(a.Node.Type.Fields) > 0 && a.Node == b.Node
	return !isUnion || a.bytes.offset.Equal(b.bytes.offset) && a.bytes.size == b.bytes.size
}

// overlap returns rows which say that a shares a byte with b in another iteration.
// found gets the other inputs on which it may: see separate.
func (t *tester) overlap(a, b *Access, facts []poly.Poly, found *[]*Hazard) []poly.Poly {
	d := a.bytes.address().Sub(t.twin(b.bytes.address()))
	size := a.bytes.size
	if size == b.bytes.size && !slices.ContainsFunc(d, func(term poly.Term) bool { return term.Coef%size != 0 }) {
		return t.separate(divided(d, size), facts, found)
	}
	return []poly.Poly{above(d, poly.Const(-size)), above(poly.Const(b.bytes.size), d)}
}
