package depend

import (
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// versionOf returns what tells the present contents of n from earlier ones, and
// whether they have changed at all.
func (w *walker) versionOf(n *Node, s *state) (version []poly.Poly, changed bool) {
	if root := n.Root(); root.exposed || root.aliased {
		if b, bound := s.bindings.lookup(w.world); bound {
			version = append(version, b.value)
		}
	}
	for ; n != nil; n = n.Parent {
		if b, bound := s.bindings.lookup(n); bound {
			version = append(version, b.value)
		}
	}
	return version, len(version) > 0
}

// initialScalar returns the value of an integer input in whichever state has not set it.
func (w *walker) initialScalar(n *Node, a, b *state) (poly.Poly, bool) {
	if !n.IsInput || n.versioned || !n.isInteger() || n.Type.Kind == ir.Pointer || n.Root().overlaid {
		return nil, false
	}
	for _, s := range []*state{a, b} {
		if _, changed := w.versionOf(n, s); !changed {
			return w.tableAt(place{node: n}).Least.poly(), true
		}
	}
	return nil, false
}

// dropRehearsed removes the Tables of single elements that only a rehearsal has read:
// it sees the values from before a loop, so it takes a(i) for a(1).
func (w *walker) dropRehearsed() {
	dropped := map[*Symbol]bool{}
	for _, input := range w.Inputs {
		n := input.Node
		n.Tables = slices.DeleteFunc(n.Tables, func(t *Table) bool {
			unread := len(t.Subscripts) > 0 && !w.read[memoKey{n, keyOfSubscripts(t.Subscripts)}]
			dropped[t.Least], dropped[t.Greatest] = unread, unread
			return unread
		})
	}
	w.Inputs = slices.DeleteFunc(w.Inputs, func(s *Symbol) bool { return dropped[s] })
}

func keyOfPattern(p place) string { return keyOfSubscripts(patternOf(p)) }

func keyOfSubscripts(subs []int64) string {
	var pattern []poly.Poly
	for _, n := range subs {
		pattern = append(pattern, poly.Const(n))
	}
	return "holds" + keyOf(pattern...)
}

func (w *walker) load(r *ir.Ref) poly.Poly {
	p, limits := w.locate(r, r.Scalar.Size(), false)
	w.record(r, p, limits, false)
	n := p.node
	understood := n.isInteger() && !r.Scalar.IsFloat() && !p.partial && !n.Root().overlaid && !r.Volatile
	if b, bound := w.bindings.lookup(n); bound && p.isScalar() && !n.versioned && (understood || r.Scalar.IsFloat()) {
		return b.value
	}
	operands, changed := w.versionOf(n, w.state)
	for _, sub := range p.subs {
		operands = append(operands, sub.value, sub.lower, sub.stride)
	}
	if p.blurred || !understood && !r.Scalar.IsFloat() {
		operands = append(operands, w.anything(true))
	}
	if !w.rehearsing() && understood && n.IsInput {
		w.read[memoKey{n, keyOfPattern(p)}] = true
	}
	key := memoKey{n, keyOf(operands...)}
	if known, ok := w.memo[key]; ok {
		return known
	}
	if value, isConst := constantAt(r, p); isConst {
		return poly.Const(value)
	}
	if r.Scalar == ir.I32 && n.holdsOwnValues() {
		return w.anything(false)
	}
	s := w.newSymbol(unknown, operands...)
	s.data = !n.InDescriptor()
	value := s.poly()
	_, field := DescriptorWord(n.Offset)
	switch {
	case !understood:
	case changed && w.memo[memoKey{n, keyOfPattern(p)}] != nil:
		// An address that was put in a table probably leads where it did.
		guess := w.pointee(w.memo[memoKey{n, keyOfPattern(p)}], nil)
		guess.blurred, guess.measured, guess.node.Root().aliased = true, false, true
		guess.bytes.adrift = true
		s.place = &guess
	case !n.IsInput || n.InDescriptor() && n.Offset != ir.DescriptorBase && field != ir.DescriptorLower && field != ir.DescriptorExtent:
	case changed && n.InDescriptor() && n.Offset == ir.DescriptorBase:
		s.origin = &p // wherever the array lies now, it has no new name
	case changed:
		if t := w.tableAt(p); !n.InDescriptor() && !p.isScalar() {
			s.table = t
		}
	default:
		switch t := w.tableAt(p); {
		case t.Least == nil:
			s.origin = &p
		case t.Least == t.Greatest:
			t.Least.origin, value = &p, t.Least.poly()
		default:
			s.Kind, s.origin, s.facts = element, &p, []poly.Poly{atLeast(value, t.Least.poly()), atLeast(t.Greatest.poly(), value)}
			if s.data {
				s.table = t
			}
		}
	}
	w.memo[key] = value
	return value
}

// constantAt returns the value of an integer in read-only memory, such as a literal argument.
func constantAt(r *ir.Ref, p place) (int64, bool) {
	v := p.node.Var
	if v == nil || v.Storage != ir.Static || !v.Global.ReadOnly || !p.isScalar() || p.node.Parent != nil || p.node.holder != nil || r.Scalar != ir.I32 && r.Scalar != ir.I64 || len(v.Global.Relocs) > 0 {
		return 0, false
	}
	return Initial(v.Global, v.Offset, r.Scalar.Size()), true
}

// Initial returns the signed integer that a Global starts with at an offset.
func Initial(g *ir.Global, offset, size int64) (value int64) {
	for _, chunk := range g.Init {
		length := int64(len(chunk.Data))
		for i := range size {
			if at := offset + i - chunk.Offset; at >= 0 && at < length*max(chunk.Repeat, 1) {
				value = value&^(0xff<<(8*i)) | int64(chunk.Data[at%length])<<(8*i)
			}
		}
	}
	return value << (64 - 8*size) >> (64 - 8*size)
}

// holdsOwnValues reports whether n is storage of the compiler's whose integers owe nothing to the
// contents of inputs: the constructor [i, i + 1], or what an EQUIVALENCE of local variables shares.
func (n *Node) holdsOwnValues() bool {
	root := n.Root()
	if root.Var == nil || root.Var.Storage != ir.Auto || root.IsInput || root.aliased || root.data || n.data || !n.Written {
		return false
	}
	return root.Type.Kind == ir.Opaque || root.Var.Role == ir.Temporary && root.Type.Kind == ir.Int && root.versioned
}
