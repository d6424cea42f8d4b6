package ir

import "slices"

// Subscripts returns a place that has the subscripts and bounds of r, which is Fortran's, and no storage.
func (r *Ref) Subscripts() *Ref {
	r = r.Unconfined()
	bare := &Ref{Ptr: Zero(Ptr), Index: slices.Clone(r.Index), Pos: r.Pos, Clause: r.Clause}
	bare.Text = r.Spell(Fortran, slices.Repeat([]string{"#"}, len(r.Index)))
	for i := range bare.Index {
		bare.Index[i].Stride = Int64(0)
	}
	return bare
}

// IsOnlySubscripts reports whether r comes from Subscripts.
func (r *Ref) IsOnlySubscripts() bool {
	_, isConst := r.Ptr.(*Const)
	return isConst && r.Scalar == Void && len(r.Index) > 0 && !slices.ContainsFunc(r.Index, func(x Index) bool {
		stride, isKnown := IntValue(x.Stride)
		return !isKnown || stride != 0
	})
}

// MayBeOutside reports whether a subscript has bounds, and is not known to be within them.
func (x Index) MayBeOutside() bool {
	if x.Extent == nil {
		return false
	}
	isInside, _ := IntValue(Bin(LtU, Bin(Sub, x.Sub, x.Lower), x.Extent))
	return isInside == 0
}

// PassedElement returns the array element that argument number i of a call in f is, if f is Fortran and
// the callee takes it for a scalar and uses it. Its subscripts are then checked at the call.
// An element that starts an array is not, since programs pass a(n+1) for an array of no elements.
func (f *Func) PassedElement(call *Call, i int, funcs func(name string) *Func) *Ref {
	addr, isAddr := call.Args[i].(*Addr)
	if f.Language != Fortran || !isAddr || !slices.ContainsFunc(addr.Ref.Unconfined().Index, Index.MayBeOutside) {
		return nil
	}
	const maxHandOvers = 3
	if !usesAsScalar(funcs(call.Func), i, funcs, maxHandOvers) {
		return nil
	}
	return addr.Ref
}

// DummyAt returns the dummy argument whose address a parameter holds, or nil.
func (f *Func) DummyAt(param *Var) *Var {
	i := slices.IndexFunc(f.Args, func(v *Var) bool { return v.Addr != nil && VarOf(v.Addr) == param })
	if i < 0 {
		return nil
	}
	return f.Args[i]
}

// usesAsScalar reports whether a parameter of f is a scalar dummy that f, or a function
// that it is handed to, reads or writes.
func usesAsScalar(f *Func, param int, funcs func(name string) *Func, handOvers int) (uses bool) {
	if f == nil || f.Language != Fortran || param >= len(f.Params) {
		return false
	}
	dummy := f.DummyAt(f.Params[param])
	if dummy == nil || len(dummy.Dims) > 0 || dummy.Length != nil || dummy.Type.Kind == Descriptor {
		return false
	}
	Walk(f.Body, func(s Stmt) bool {
		if uses {
			return false
		}
		StmtRefs(s, func(r *Ref, use Use) { uses = uses || r.Var == dummy && use != Address })
		call, isCall := s.(*Call)
		if !isCall || handOvers == 0 {
			return true
		}
		for j, arg := range call.Args {
			addr, isAddr := arg.(*Addr)
			uses = uses || isAddr && addr.Ref.Var == dummy && usesAsScalar(funcs(call.Func), j, funcs, handOvers-1)
		}
		return true
	})
	return uses
}
