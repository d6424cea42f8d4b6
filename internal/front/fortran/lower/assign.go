package lower

import (
	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A storeMode says what to do about the allocatable components of a structure.
type storeMode uint8

const (
	bitwise   storeMode = iota // share them with the source
	initially                  // copy them; the target has none yet
	replacing                  // copy them, and release those that the target had
)

// store gives the scalar dst the value x, which has its type.
func (f *function) store(dst *view, x value, mode storeMode) {
	ref := dst.place(nil)
	switch t := dst.typ; {
	case t.Category == sema.Complex:
		im := f.freeze(x.Im)
		f.write(ref, x.Re)
		f.write(ref.Part(int64(t.Kind), ref.Scalar), im)
	case t.InRegisters():
		f.write(ref, ir.Conv(ref.Scalar.Value(), x.Re))
	case t.Category == sema.Character:
		f.storeString(ref, dst.size, x)
	case mode == replacing && dst.tag == nil && t.AssignsComponent():
		// The source may be a part of what is replaced.
		source := f.scalarTemporary(t)
		f.store(source, x, initially)
		f.finalizeInPlace(dst, finalizeAll)
		f.assignComponents(dst, source)
		f.destroy(source, finalizeNone)
	case mode == bitwise || !t.Owns() && dst.tag == nil:
		f.copyBytes(ref, x.ref, dst.size)
	case mode == initially:
		f.copyBytes(ref, x.ref, dst.size)
		f.runHelper(deepenHelper, dst)
	default:
		// The source may be a part of what is replaced, so that goes last.
		old := f.temporary(t, dst.size, nil)
		old.tag = dst.tag
		f.copyBytes(old.place(nil), ref, dst.size)
		f.store(dst, x, initially)
		f.destroy(old, finalizeAll)
	}
}

// assignComponents assigns a finalized structure part by part, calling the type-bound assignments.
func (f *function) assignComponents(dst, source *view) {
	for _, part := range dst.typ.Derived.AssignedParts() {
		to := f.component(dst, part, part.Name)
		from := f.component(source, part, part.Name)
		switch call := sema.ComponentAssignment(part, to, from); {
		case call != nil:
			f.subroutineCall(call)
		case part.Class == sema.ProcedureName:
			f.copyBytes(to.place(nil), from.place(nil), to.size)
		case part.Has(syntax.Pointer):
			f.copyBytes(to.holder.ref, from.holder.ref, ir.Int64(part.StorageSize()))
		case part.Has(syntax.Allocatable):
			f.destroy(to, finalizeAll)
			f.copyBytes(to.holder.ref, from.holder.ref, ir.Int64(part.StorageSize()))
			f.deepen(f.component(dst, part, part.Name))
		case part.Type.Owns() || part.Type.AssignsComponent():
			f.each(to.extents(), func(at []ir.Expr) { f.assignComponents(to.item(at), from.item(at)) })
		default:
			f.copyBytes(to.start(), from.start(), to.bytes())
		}
	}
}

// storeNumber stores a number of any type in an integer, logical or real variable.
func (f *function) storeNumber(dst *view, n ir.Expr) {
	if dst.typ == sema.QuadReal {
		f.store(dst, f.toQuad(n), initially)
		return
	}
	f.store(dst, number(ir.Conv(dst.typ.Scalar(), n)), initially)
}

func (f *function) assignment(stmt *syntax.Assign) {
	if stmt.Pointer {
		f.pointerAssignment(stmt)
		return
	}
	a := f.scope.Assignment(stmt)
	if a.Call != nil {
		f.subroutineCall(a.Call)
		return
	}
	f.checkNotIndex(a.Target)
	changesSize := sema.EntityHas(a.Target, syntax.Allocatable) && hasDynamicSize(a.Target.Type())
	f.assign(f.assignable(a.Target), a.Value, overlaps(a.Target, a.Value) || changesSize && reads(a.Value, a.Target))
}

// assignable returns the elements that target names before any of them changes.
func (f *function) assignable(target sema.Expr) *view {
	v := f.view(target)
	if v.Rank() == 0 || !subscriptsRead(target, target) {
		return v
	}
	v = f.pinned(v)
	for i, a := range v.axes {
		if a.vector != nil {
			v.axes[i].vector = f.materialize(a.vector).array()
		}
	}
	return v
}

// assign lowers intrinsic assignment. With overlap, the value is worked out in full first.
func (f *function) assign(target *view, e sema.Expr, overlap bool) {
	allocatable := target.holder != nil && target.entity.Has(syntax.Allocatable)
	if target.Rank() == 0 && !allocatable {
		f.store(target, f.scalar(e), replacing)
		return
	}
	a := f.array(e)
	resizes := allocatable && e.Rank() == target.Rank() && !f.keepsShape(target)
	switch {
	case overlap && e.Rank() > 0:
		lowers := a.lowers
		a = f.materialize(a).array()
		a.lowers = lowers
	case overlap && !e.Type().InRegisters():
		a = uniform(f.spill(a.at(nil), e.Type()).element(nil), e.Type())
	}
	if resizes {
		f.reallocate(target, a)
	} else if target.holder != nil && !f.region.IsValid() && e.Rank() == 0 {
		// An array that was never allocated has no elements, so no access would show it.
		f.when(arith.Not(target.holder.isSet()), func() {
			f.runtimeError(target.entity.Name + " is assigned a scalar, but is not allocated or associated")
		})
	}
	target = target.holding(a.typ)
	f.each(target.extents(), func(at []ir.Expr) { f.store(target.item(at), a.at(at), replacing) })
	if !resizes {
		// This comes last, so that an array which is not allocated is named as such.
		f.checkShapes("the left side of this assignment", target.extents(), "the right side", a.extents)
	}
}

// holding returns an unlimited polymorphic variable as what it holds, which is of type t.
func (v *view) holding(t sema.Type) *view {
	if !v.typ.IsUnlimited() || t.Category == sema.Derived {
		return v
	}
	narrowed := *v
	narrowed.typ, narrowed.tag = t, nil
	return &narrowed
}

// keepsShape reports whether an allocatable is declared outside the current
// compute region, whose CPEs share its descriptor and so must not change it.
func (f *function) keepsShape(v *view) bool {
	variable := v.ref.Var
	return f.region.IsValid() && variable != nil && !hasDynamicSize(v.typ) &&
		(variable.Role != ir.Local || variable.Pos.File != f.region.File || variable.Pos.Line < f.region.Line)
}

// reallocate gives an allocatable the shape, length and type of a, unless it has them.
func (f *function) reallocate(target *view, a *array) {
	l := layout{size: target.size}
	fits := yes
	for i, extent := range a.extents {
		dim := ir.Dim{Lower: a.lower(i), Extent: f.freeze(extent)}
		l.dims, fits = append(l.dims, dim), both(fits, equal(target.axes[i].extent, dim.Extent))
	}
	switch {
	case target.typ.Class:
		if l.size, l.tag = f.freeze(a.elementSize()), f.typeTag(a.typ); a.typ.Class {
			l.tag = f.freeze(f.dynamicTag(a))
		}
		fits = both(fits, both(equal(target.tag, l.tag), equal(target.size, l.size)))
	case target.entity.LengthForm == sema.DeferredLength:
		l.size = f.freeze(a.elementSize())
		fits = both(fits, equal(target.size, l.size))
	}
	f.branch(both(target.holder.isSet(), fits), func() {}, func() {
		f.destroy(target, finalizeAll)
		f.allocate(target, l, no)
		f.createElements(target)
	})
}

// dynamicTag returns the dynamic type of a polymorphic array or scalar.
func (f *function) dynamicTag(a *array) ir.Expr {
	switch {
	case len(a.extents) == 0:
		return a.at(nil).tag
	case a.view == nil:
		sema.Refuse(f.pos, "an expression of polymorphic arrays")
	}
	return a.view.tag
}
