package guard

import (
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// canGuess reports whether the guard may work out the range of an access that may not happen.
func (n *nest) canGuess(base ir.Expr, offset poly.Poly, subscripts []subscript) bool {
	return n.IsHarmless(base) && n.IsHarmless(n.table.Expr(offset)) && !slices.ContainsFunc(subscripts, func(s subscript) bool {
		return !n.IsHarmless(s.extent) || !n.IsHarmless(n.table.Expr(s.value))
	})
}

// loadEarly returns a load for the guard in place of one that may never happen, or
// nil. The guard fails if any check could object to it.
func (n *nest) loadEarly(r *ir.Ref) *ir.Load {
	address := &ir.Addr{Ref: r}
	// On a CPE, main memory often fails the test.
	isGuess := len(r.Index) > 0 || n.Side == ir.CPE && !isLocalVariable(r.Var) || r.Var != nil && r.Var.Optional
	if isGuess && !n.mayGuess || !n.IsHarmless(address) {
		return nil
	}
	n.hasGuessed = n.hasGuessed || isGuess
	n.requireInBounds(r)
	if align := n.Alignment(r); isGuess && align > 1 {
		n.requireAligned(&ir.Bitcast{To: ir.I64, X: address}, align)
	}
	place := ir.VarOf(n.copyOf(&lir.Probe{Ptr: address, Size: ir.Int64(r.Scalar.Size())}))
	n.require(ir.Bin(ir.Ne, ir.Get(place), ir.Int32(0)))
	return &ir.Load{Ref: ir.Deref(&lir.Linear{Var: place}, 0, r.Scalar, r.Pos)}
}

func (n *nest) requireInBounds(r *ir.Ref) {
	for _, x := range r.Index {
		if x.Extent != nil {
			n.require(ir.Bin(ir.LtU, ir.Bin(ir.Sub, x.Sub, x.Lower), x.Extent))
		}
	}
}

// isDoubtful reports whether the program may never evaluate e as the guard would, though each iteration
// comes to it: the program may end first, or a store may change what the guard has loaded for e.
func (n *nest) isDoubtful(e ir.Expr) bool { return n.mayEnd || n.readsStale(e) }

func (n *nest) readsStale(e ir.Expr) (isStale bool) {
	ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) { isStale = isStale || n.mayBeStale[r.Var] })
	return isStale
}

// requireValid makes the guard fail rather than load from a bad address, and reports whether it can.
func (n *nest) requireValid(r *ir.Ref) bool {
	address := &ir.Addr{Ref: r}
	if !n.IsHarmless(address) {
		return false
	}
	n.requireInBounds(r)
	if r.Base() == nil {
		return true
	}
	n.requireAligned(&ir.Bitcast{To: ir.I64, X: address}, n.Alignment(r))
	n.require(ir.Bin(ir.Ne, n.copyOf(&lir.Probe{Ptr: address, Size: ir.Int64(r.Scalar.Size()), OnlyValid: true}), ir.Int32(0)))
	n.testRequired()
	return true
}

func isLocalVariable(v *ir.Var) bool {
	return v != nil && (v.Storage == ir.Auto || v.Storage == ir.Static && v.Global.Space != ir.Default)
}

// findSureStores marks the stores of a loop's fast body whose place is stored to
// on every path, so that it may be unset beforehand.
func (n *nest) findSureStores(body []ir.Stmt) {
	if !n.hasGuessed {
		return
	}
	byRef := map[*ir.Ref]*access{}
	for _, a := range n.accesses {
		byRef[a.fast] = a
	}
	var sure func(body []ir.Stmt) []*access
	sure = func(body []ir.Stmt) (stores []*access) {
		for _, s := range body {
			if loops.Leaves([]ir.Stmt{s}) {
				break
			}
			if assign, ok := s.(*ir.Assign); ok && byRef[assign.Dst] != nil {
				stores = append(stores, byRef[assign.Dst])
			} else if branch, ok := s.(*ir.If); ok {
				then, otherwise := sure(branch.Then), sure(branch.Else)
				for _, a := range slices.Concat(then, otherwise) {
					isSame := func(b *access) bool { return a.group == b.group && a.offset == b.offset && a.size == b.size }
					if slices.ContainsFunc(then, isSame) && slices.ContainsFunc(otherwise, isSame) {
						stores = append(stores, a)
					}
				}
			}
		}
		return stores
	}
	for _, a := range sure(body) {
		a.inEveryArm = true
	}
}
