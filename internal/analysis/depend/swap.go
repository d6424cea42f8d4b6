package depend

import (
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// A loop often only exchanges pointers, as between the old and the new grid:
//
//	t = from; from = to; to = t;
//
// At the top of its body each of them is unknown, but is one of those from before the
// loop. Knowing that gives the pointers targets, and the targets sizes.

// A swap is a pointer, or a word of a descriptor, that a loop changes.
type swap struct {
	node   *Node
	before *state
	value  *Symbol // at the top of the body
	room   *Symbol // the bytes that a C pointer leads to, or nil
}

// forgetForLoop is forget at the top of a loop's body. Each pointer leads to a Node of its own.
func (w *walker) forgetForLoop(changed []*Node) (swaps []*swap) {
	isMovable := func(n *Node) bool { return !n.versioned && (n.InDescriptor() || n.Type.Kind == ir.Pointer) }
	if !slices.ContainsFunc(changed, isMovable) {
		w.forget(changed)
		return nil
	}
	before := w.with()
	w.forget(changed)
	for _, n := range changed {
		b, bound := w.bindings.lookup(n)
		if !isMovable(n) || !bound {
			continue
		}
		s := &swap{node: n, before: before, value: w.Symbol(b.value[0].Atoms()[0])}
		swaps = append(swaps, s)
		if n.Type.Kind != ir.Pointer {
			continue
		}
		element := n.Type.Elem
		if n.InDescriptor() {
			element = n.Parent.Type.Elem
		}
		s.value.place = &place{node: w.newNode(&Node{Name: n.Name, Type: element.Element(), Var: n.Var, aliased: true, pointer: s.value})}
		if !n.InDescriptor() {
			s.room = w.newSymbol(defined)
			s.room.facts = []poly.Poly{atLeast(s.room.poly(), poly.Const(maxCoefficient/2))} // until more is known
			s.value.place.room, s.value.place.measured = s.room.poly(), true
		}
	}
	return swaps
}

// findSwaps follows the body of a loop, and describes the values that it only exchanges.
func (w *walker) findSwaps(swaps []*swap) {
	if w.state == nil || w.rehearsing() {
		return
	}
	source := func(s *swap) *swap {
		last := w.bindings.get(s.node).value
		if i := slices.IndexFunc(swaps, func(other *swap) bool { return last.Equal(other.value.poly()) }); i >= 0 {
			return swaps[i]
		}
		return nil
	}
	for _, s := range swaps {
		ring := []*swap{s}
		for next := source(s); next != nil && !slices.Contains(ring, next); next = source(next) {
			ring = append(ring, next)
		}
		if source(ring[len(ring)-1]) == s {
			w.describeSwap(s, ring)
		}
	}
}

// describeSwap says that s holds what one of ring held before the loop.
func (w *walker) describeSwap(s *swap, ring []*swap) {
	described := s.value
	if s.room != nil {
		described = s.room
	}
	var cases [][]poly.Poly
	for _, other := range ring {
		first, known := w.valueBefore(other)
		if !known {
			return
		}
		cases = append(cases, equal(described.poly(), first))
	}
	if s.value.place != nil {
		s.value.place.node.swapped = true
	}
	if s.value.place == nil || s.room != nil {
		described.Kind, described.facts, described.cases = defined, nil, cases
	}
}

// valueBefore returns a word of a descriptor, or the bytes that a pointer leads to, before the loop.
func (w *walker) valueBefore(s *swap) (value poly.Poly, known bool) {
	n := s.node
	b, bound := s.before.bindings.lookup(n)
	isInput := !bound && n.IsInput
	_, word := DescriptorWord(n.Offset)
	switch {
	case n.Type.Kind == ir.Pointer && bound:
		target := w.pointee(b.value, nil)
		return target.room, target.node != w.lost && (target.measured || s.room == nil)
	case n.Type.Kind == ir.Pointer && isInput:
		return w.targetOf(place{node: n}, nil).room, true
	case isInput && (word == ir.DescriptorLower || word == ir.DescriptorExtent):
		return w.tableAt(place{node: n}).Least.poly(), true
	}
	return b.value, bound
}
