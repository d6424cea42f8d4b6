package guard

import (
	"fmt"
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// expr returns the fast version of an expression.
func (n *nest) expr(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Load:
		if n.InRegister(e.Ref) {
			return e
		}
		return &ir.Load{Ref: n.place(e.Ref, e.Ref.Scalar.Size(), false, false)}
	case *ir.Addr:
		return &ir.Addr{Ref: n.operands(e.Ref)}
	case *ir.Cond:
		cond, wasCertain := n.expr(e.If), n.certain
		n.certain = false
		fast := &ir.Cond{If: cond, Then: n.expr(e.Then), Else: n.expr(e.Else)}
		n.certain = wasCertain
		return fast
	}
	return n.divideOnce(ir.MapOperands(e, n.expr))
}

// divideOnce leaves to the guard a division of integers that do not change. In the
// loop it would be slow, and might trap, which no Vector can.
func (n *nest) divideOnce(e ir.Expr) ir.Expr {
	division, isBinary := e.(*ir.Binary)
	if !isBinary || len(n.box) == 0 || !n.certain || !division.Op.IsDivision() || lir.IsSafe(e) ||
		!n.IsHarmless(division.X) || !n.IsHarmless(division.Y) || !n.isPlainInvariant(e) {
		return e
	}
	key := poly.Key(e)
	if n.quotients[key] == nil {
		n.require(ir.Bin(ir.Ne, division.Y, ir.Zero(e.Type())))
		n.quotients[key] = n.copyOf(e)
	}
	return n.quotients[key]
}

// operands returns r with the fast versions of the expressions in it.
func (n *nest) operands(r *ir.Ref) *ir.Ref {
	fast := *r
	if r.Var != nil && r.Var.Addr != nil {
		// The variable stays, for findings, but its address may now be in a register.
		based := *r.Var
		based.Addr = n.expr(based.Addr)
		if poly.Key(based.Addr) != poly.Key(r.Var.Addr) {
			fast.Var = &based
		}
	} else if r.Ptr != nil {
		fast.Ptr = n.expr(r.Ptr)
	}
	fast.Index = slices.Clone(r.Index)
	for i, x := range r.Index {
		fast.Index[i] = ir.Index{Sub: n.expr(x.Sub), Dim: ir.Dim{Lower: n.expr(x.Lower), Stride: n.expr(x.Stride)}}
		if x.Extent != nil {
			fast.Index[i].Extent = n.expr(x.Extent)
		}
	}
	return &fast
}

// place returns the fast version of an access. size is 0 for a block.
func (n *nest) place(r *ir.Ref, size int64, write, touch bool) *ir.Ref {
	if n.InRegister(r) {
		return r
	}
	if p := n.promoted[r.Var]; p != nil {
		if !p.used {
			p.ref = r
			p.used = true
			p.readFirst = !write || !n.certain
		}
		p.surelyWritten = p.surelyWritten || write && n.certain
		return ir.VarRef(p.value, r.Pos)
	}
	fast := n.operands(r)
	if !write && !touch && size > 0 {
		if once := n.fix(fast); once != nil {
			return ir.VarRef(once.value, r.Pos)
		}
	}
	a := &access{ref: fast, size: size, write: write, touch: touch}
	n.accesses = append(n.accesses, a)
	// Beside native code, a Linear store of a pointer would drop its identity, which a descriptor keeps.
	setsDescriptor := write && r.Scalar == ir.Ptr && r.Var != nil && r.Var.Type.Kind == ir.Descriptor
	if (n.certain || n.mayGuess) && size > 0 && !setsDescriptor && !n.mayMeetUnset(r, write) && !r.Volatile && !r.Atomic && len(n.box) > 0 {
		a.maybe = !n.certain
		if n.hoistAccess(a) {
			n.hasGuessed = n.hasGuessed || a.maybe
			return a.fast
		}
		n.failed = n.failed || len(n.box) > 1 && !n.isGather(fast)
	}
	n.bound(a)
	return fast
}

// isGather reports whether r depends on data that changes within the innermost
// loop. If not, as with a[i][j] through row pointers, that loop alone can hoist it.
func (n *nest) isGather(r *ir.Ref) (gathers bool) {
	loop := n.innermost()
	assigned := map[*ir.Var]bool{}
	for v := range loops.Writes(loop.source.Body) {
		assigned[n.register(v)] = true
	}
	r.Exprs(func(e ir.Expr) {
		ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) {
			_, isKnown := n.known[r.Var]
			gathers = gathers || n.InRegister(r) && assigned[r.Var] && !isKnown || slices.ContainsFunc(n.groups, func(g *group) bool {
				return r.Ptr == g.pointer && g.origin.Has(func(a poly.Atom) bool { return a == loop.counter })
			})
		})
	})
	return gathers
}

// fix makes a load once, in the guard, if its place is the same throughout.
func (n *nest) fix(r *ir.Ref) *fixed {
	r = n.withInvariantPointer(r)
	load := &ir.Load{Ref: r}
	invariant := !r.Volatile && !r.Atomic && !(n.isStraight && r.Scalar.IsFloat()) // which no address needs
	r.Exprs(func(e ir.Expr) { invariant = invariant && n.isPlainInvariant(e) })
	if !invariant {
		return nil
	}
	key := poly.Key(load)
	if once := n.fixed[key]; once != nil || n.barred[spell(r)] {
		return once
	}
	if slices.ContainsFunc(n.stores, func(store *ir.Ref) bool { return spell(store) == spell(r) }) {
		return nil
	}
	if !n.certain {
		load = n.loadEarly(r)
		if load == nil {
			return nil
		}
	} else if n.isDoubtful(load) && !n.requireValid(r) {
		return nil
	}
	once := &fixed{key: spell(r), ref: r, value: ir.VarOf(n.copyOf(load))}
	n.mayBeStale[once.value] = n.readsStale(load) || slices.ContainsFunc(n.stores, func(store *ir.Ref) bool { return !lir.Apart(store, r) })
	n.fixed[key] = once
	n.fixedSeq = append(n.fixedSeq, once)
	return once
}

// withInvariantPointer returns r with the value of its pointer, if the nest sets that to the same in each iteration.
func (n *nest) withInvariantPointer(r *ir.Ref) *ir.Ref {
	value := n.known[ir.VarOf(r.Ptr)]
	if len(value) != 1 || value[0].Coef != 1 || len(value[0].Atoms()) != 1 || value.Has(n.isCounter) {
		return r
	}
	plain := *r
	plain.Ptr = n.table.ExprOf(value[0].Atoms()[0])
	if plain.Ptr.Type() != ir.Ptr || r.Text == "" {
		return r // findings name it after its pointer
	}
	return &plain
}

func (n *nest) isCounter(a poly.Atom) bool { return n.counters[a] }

// affine returns the value of a fast expression, if that is affine in the
// counters of the box. A pointer has one atom that is a pointer.
func (n *nest) affine(e ir.Expr) (poly.Poly, bool) {
	if e.Type().IsFloat() {
		return nil, false
	}
	ok := true
	var leaf func(e ir.Expr) (poly.Poly, bool)
	leaf = func(e ir.Expr) (poly.Poly, bool) {
		if p, isKnown := n.known[ir.VarOf(e)]; isKnown {
			return p, true
		}
		if addr, isAddr := e.(*ir.Addr); isAddr {
			return n.address(addr.Ref, leaf), true
		}
		if bits, isBits := e.(*ir.Bitcast); isBits && bits.X.Type() == ir.Ptr && bits.To == ir.I64 {
			return n.bitsOf(n.table.Of(bits.X, leaf)), true
		}
		invariant := n.forGuard(e)
		ok = ok && invariant != nil
		if invariant == nil {
			return nil, true
		}
		return n.table.Atom(invariant).Poly(), true
	}
	p := n.table.Of(e, leaf)
	return p, ok && !slices.ContainsFunc(p, func(t poly.Term) bool {
		return len(slices.DeleteFunc(t.Atoms(), func(a poly.Atom) bool { return !n.counters[a] })) > 1
	})
}

// bitsOf returns a pointer as an I64.
func (n *nest) bitsOf(pointer poly.Poly) poly.Poly {
	for _, term := range pointer {
		if atoms := term.Atoms(); len(atoms) == 1 && n.table.ExprOf(atoms[0]).Type() == ir.Ptr {
			return pointer.Substitute(atoms[0], n.table.Atom(ir.BitsOf(n.table.ExprOf(atoms[0]))).Poly())
		}
	}
	return pointer
}

func (n *nest) invariantPoly(e ir.Expr) (poly.Poly, bool) {
	p, ok := n.affine(e)
	return p, ok && !p.Has(n.isCounter)
}

// forGuard returns an expression that the guard can evaluate in place of e, or nil.
func (n *nest) forGuard(e ir.Expr) ir.Expr {
	ok := true
	cloner := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr {
		load, isLoad := e.(*ir.Load)
		if !isLoad {
			return nil
		}
		if p, isKnown := n.known[ir.VarOf(e)]; isKnown && !p.Has(n.isCounter) && e.Type() != ir.Ptr {
			return ir.Conv(e.Type(), n.table.Expr(p))
		}
		ok = ok && n.isPlainInvariant(load)
		return e
	}}
	e = cloner.Expr(e)
	if !ok || !lir.IsSafe(e) && n.isDoubtful(e) {
		return nil
	}
	if !lir.IsSafe(e) {
		n.testRequired() // a loop that does not run must not divide
	}
	return e
}

func (n *nest) address(r *ir.Ref, leaf func(ir.Expr) (poly.Poly, bool)) poly.Poly {
	p := poly.Const(r.Offset)
	if base := r.Base(); base != nil {
		p = p.Add(n.table.Of(base, leaf))
	} else {
		p = p.Add(n.table.Atom(&ir.Addr{Ref: &ir.Ref{Var: r.Var}}).Poly())
	}
	for _, x := range r.Index {
		p = p.Add(n.table.Of(ir.Bin(ir.Mul, ir.Bin(ir.Sub, x.Sub, x.Lower), x.Stride), leaf))
	}
	return p
}

// split separates an address into its pointer and the bytes from there.
func (n *nest) split(r *ir.Ref) (base ir.Expr, offset poly.Poly) {
	p, ok := n.affine(&ir.Addr{Ref: r})
	for _, term := range p {
		if atoms := term.Atoms(); ok && len(atoms) == 1 && n.table.ExprOf(atoms[0]).Type() == ir.Ptr {
			return n.table.ExprOf(atoms[0]), p.Sub(atoms[0].Poly())
		}
	}
	return nil, nil
}

// hoistAccess puts an access in its group, if it is affine.
func (n *nest) hoistAccess(a *access) bool {
	base, offset := n.split(a.ref)
	if base == nil {
		return false
	}
	subscripts, areAffine := n.subscriptsOf(a.ref, a.maybe)
	if !areAffine {
		return false
	}
	if a.maybe && a.owner == nil && !n.canGuess(base, offset, subscripts) {
		return false
	}
	constant, origin := offset.SplitConst()
	key := fmt.Sprintf("%s %s %p", poly.Key(base), origin.Key(), n.innermost())
	i := slices.IndexFunc(n.groups, func(g *group) bool { return g.key == key })
	if i < 0 {
		i = len(n.groups)
		n.groups = append(n.groups, &group{key: key, base: base, origin: origin, box: slices.Clone(n.box), pointer: new(lir.Linear)})
	}
	a.base = base
	a.group = n.groups[i]
	a.offset = constant
	a.subscripts = subscripts
	a.defined = !a.write && slices.ContainsFunc(n.accesses, func(earlier *access) bool {
		return earlier.write && !earlier.touch && !earlier.maybe && earlier.group != nil && earlier.offset == constant && earlier.size == a.size &&
			earlier.group.origin.Equal(origin) && poly.Key(earlier.base) == poly.Key(base)
	})
	a.fast = ir.Deref(a.group.pointer, 0, a.ref.Scalar, a.ref.Pos)
	a.group.accesses = append(a.group.accesses, a)
	return true
}

// subscriptsOf returns those subscripts of r that have bounds, if they are affine.
func (n *nest) subscriptsOf(r *ir.Ref, maybe bool) (subscripts []subscript, areAffine bool) {
	for _, x := range r.Index {
		if x.Extent == nil {
			continue
		}
		value, valueOK := n.affine(ir.Bin(ir.Sub, x.Sub, x.Lower))
		extent, extentOK := n.invariantPoly(x.Extent)
		if !valueOK || !extentOK {
			return nil, false
		}
		if v := ir.VarOf(x.Extent); v != nil && n.changing[v] == 0 && !maybe {
			n.extents[n.table.Atom(x.Extent)] = true
		}
		subscripts = append(subscripts, subscript{value, n.table.Expr(extent)})
	}
	return subscripts, true
}

// touchSubscripts returns what the guard leaves of a check of subscripts alone.
func (n *nest) touchSubscripts(s *ir.Touch) []ir.Stmt {
	fast := n.operands(s.Ref)
	subscripts, areAffine := n.subscriptsOf(fast, true)
	if !areAffine || !n.certain && !(n.mayGuess && n.canGuess(fast.Ptr, nil, subscripts)) {
		return []ir.Stmt{&ir.Touch{At: s.At, Ref: fast}}
	}
	n.hasGuessed = n.hasGuessed || !n.certain
	n.touched = append(n.touched, subscripts...)
	return nil
}

func (n *nest) innermost() *boxLoop {
	if len(n.box) == 0 {
		return nil
	}
	return n.box[len(n.box)-1]
}

// bound works out what an access that is not hoisted may touch.
func (n *nest) bound(a *access) {
	start := *a.ref
	start.Index = nil
	base, offset := n.split(&start)
	if base == nil || !lir.IsSafe(base) {
		return
	}
	a.base = base
	if offset.Has(n.isCounter) || a.size == 0 {
		return
	}
	span := ir.Expr(ir.Int64(a.size))
	for _, x := range a.ref.Index {
		stride, isConst := ir.IntValue(x.Stride)
		if x.Extent == nil || !n.isPlainInvariant(x.Extent) || !lir.IsSafe(x.Extent) || !isConst || stride < 0 {
			return
		}
		span = ir.Bin(ir.Add, span, ir.Bin(ir.Mul, ir.Bin(ir.Sub, x.Extent, ir.Int64(1)), x.Stride))
	}
	if from := n.table.Expr(offset); lir.IsSafe(from) {
		a.hull = &[2]ir.Expr{from, span}
	}
}

// placePromoted makes the accesses that stand for the uses of promoted scalars.
func (n *nest) placePromoted() {
	for _, p := range n.fixedSeq {
		if !p.used {
			continue
		}
		for _, write := range []bool{false, true} {
			if write || p.readFirst {
				a := &access{ref: p.ref, size: p.ref.Scalar.Size(), write: write, owner: p, maybe: !p.surelyWritten}
				if !n.hoistAccess(a) {
					n.barred[p.key] = true
				}
				p.home = a.fast
			}
		}
	}
}
