package depend

import (
	"slices"
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

func (w *walker) record(r *ir.Ref, p place, limits []limit, write bool) {
	if w.rehearsing() || w.quiet || r.Incidental {
		return
	}
	b := w.bindings.get(p.node)
	p.node.accumulates = p.node.accumulates || w.reduction[r] != ""
	if len(limits) == 0 && !write && b.assigned >= w.depth && !p.node.accumulates && p.node.Parent == nil && !p.node.IsInput && !p.node.exposed && (p.node.Name == "" || w.isIndex(p.node)) && p.isScalar() {
		return // most reads are of indices, and of the compiler's temporaries
	}
	a := &Access{Ref: r, Stmt: w.stmt, Node: p.node, Write: write, Atomic: w.atomic, Origin: w.origin, bytes: p.bytes, partial: p.partial, subs: p.subs, blurred: p.blurred, limits: limits,
		facts: w.facts, loop: w.loop, assigned: b.assigned, reduction: w.reduction[r], foreign: w.frame.caller != nil && len(r.Index) > 0 && r.Base() != nil}
	if w.frame.caller != nil && r.Var != nil && (r.Var.Storage == ir.Static || r.Var.Descriptor != nil && r.Var.Descriptor.Storage == ir.Static) {
		a.Callee = w.frame.fn
	}
	a.MayLackMemory = p.mayBeNull || slices.Contains(w.freed, p.node.Root())
	w.Accesses = append(w.Accesses, a)
}

func (p place) isScalar() bool { return len(p.subs) == 0 && !p.blurred && !p.partial }

func (w *walker) store(r *ir.Ref, size int64, value poly.Poly) {
	p, limits := w.locate(r, size, false)
	w.record(r, p, limits, true)
	if r.Scalar.Size() < 4 {
		value = w.derive(value).poly()
	}
	w.change(p, value, r.Scalar == p.node.Type.Scalar() || r.Scalar.Size() == 8 && p.node.isInteger() && !r.Scalar.IsFloat())
}

func (w *walker) touchBlock(r *ir.Ref, size poly.Poly, write bool) {
	n, isConst := size.Value()
	if !isConst {
		n = 0
	}
	p, limits := w.locate(r, n, false)
	if p.blurred {
		p.node = p.node.Root()
		for i := range limits {
			limits[i].declared = false // the size may be 0
		}
	}
	w.record(r, p, limits, write)
	if write {
		w.change(p, w.anything(true), false)
	}
}

// change notes a store. If isWhole, value is what a load of p will give.
func (w *walker) change(p place, value poly.Poly, isWhole bool) {
	n := p.node
	n.Written = true
	n.data = n.data || w.has(value, func(s *Symbol) bool { return s.data })
	if w.has(value, func(s *Symbol) bool { return s.place != nil }) && n.isInteger() {
		n.Allocated = n.Allocated || w.has(value, func(s *Symbol) bool { return s.place != nil && s.place.node.isBlock })
		if !p.isScalar() {
			w.memo[memoKey{n, keyOfPattern(p)}] = value
		}
	}
	b := binding{value: value, assigned: w.depth}
	if !p.isScalar() {
		n.versioned = true
		b = binding{value: w.anything(true)}
	} else if !isWhole {
		b.value = w.anything(true)
	}
	w.bind(n, b)
	if root := n.Root(); n.Type.Kind != ir.Real && root.aliased && !w.Distinct {
		w.clobberWorld()
	}
}

func (w *walker) bind(n *Node, b binding) {
	if n == w.world {
		w.bindings.removeIf(func(other *Node) bool { root := other.Root(); return root.exposed || root.aliased })
	} else if len(n.Parts) > 0 {
		w.bindings.removeIf(func(other *Node) bool { return other.within(n) })
	}
	w.bindings.set(n, b)
	if w.rehearsing() && !w.written[n] {
		w.written[n], w.order = true, append(w.order, n)
	}
}

func (w *walker) clobberWorld() { w.bind(w.world, binding{value: w.anything(true)}) }

func (w *walker) isIndex(n *Node) bool {
	for loop := w.loop; loop != nil; loop = loop.Outer {
		if loop.index == n {
			return true
		}
	}
	return false
}
