package lower

import (
	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// nullify makes an allocatable or pointer refer to nothing.
func (f *function) nullify(v *view) {
	if v.holder == nil {
		f.write(v.place(nil).Part(0, ir.Ptr), null)
		return
	}
	f.write(v.holder.baseField(), null)
}

// pointerAssignment lowers pointer => target, with any new bounds on the left.
func (f *function) pointerAssignment(stmt *syntax.Assign) {
	left, bounds := stmt.Target, []syntax.Arg(nil)
	if apply, ok := left.(*syntax.Apply); ok {
		left, bounds = apply.X, apply.Args
	}
	pointer := f.pointer(left)
	target := f.scope.Target(pointer, stmt.Value)
	sema.CheckTarget(sema.Entity(pointer), target)
	if bounds == nil {
		f.associate(f.view(pointer), target)
		return
	}
	v, to := f.view(pointer), f.view(target)
	if len(bounds) != v.Rank() || v.holder == nil {
		sema.Fail(pointer.Pos(), "%s has rank %d, but %d bounds are given", sema.Describe(pointer), v.Rank(), len(bounds))
	}
	f.checkBounds(to)
	l := f.layoutFor(v.typ, to)
	var dims []ir.Dim
	for i, arg := range bounds {
		r, ok := arg.Value.(*syntax.Range)
		if !ok || r.Lo == nil || r.Step != nil || i > 0 && (r.Hi == nil) != (dims[0].Extent == nil) {
			sema.Fail(arg.Value.Position(), "the bounds of a pointer are all written lower: or all lower:upper")
		}
		dims = append(dims, ir.Dim{Lower: f.freeze(f.index(f.scope.Integer(r.Lo)))})
		if r.Hi != nil {
			dims[i].Extent = extentOf(dims[i].Lower, f.index(f.scope.Integer(r.Hi)))
		}
	}
	switch {
	case dims[0].Extent != nil && to.Rank() > 0:
		l.dims = packedDims(dims, l.dims[0].Stride)
	case to.Rank() != v.Rank():
		failRank(v, target)
	default:
		for i := range dims {
			l.dims[i].Lower = dims[i].Lower
		}
	}
	f.fill(*v.holder, l)
}

func failRank(pointer *view, target sema.Expr) {
	sema.Fail(target.Pos(), "this has rank %d, but %s has rank %d", target.Rank(), pointer.entity.Name, pointer.Rank())
}

func (f *function) pointer(e syntax.Expr) sema.Expr {
	pointer := f.scope.Pointer(e)
	if !sema.EntityHas(pointer, syntax.Pointer) {
		sema.Fail(pointer.Pos(), "%s is not a pointer", sema.Describe(pointer))
	}
	return pointer
}

// associate points a data or procedure pointer at target.
func (f *function) associate(pointer *view, target sema.Expr) {
	switch _, isNull := target.(*sema.Null); {
	case isNull:
		f.nullify(pointer)
	case pointer.holder == nil:
		f.write(pointer.place(nil).Part(0, ir.Ptr), f.procedureAddress(target))
	case pointer.Rank() != target.Rank():
		failRank(pointer, target)
	default:
		to := f.view(target)
		if to.hasVector() {
			sema.Fail(target.Pos(), "a pointer cannot point at a section with a vector subscript")
		}
		f.checkBounds(to)
		f.fill(*pointer.holder, f.layoutFor(pointer.typ, to))
	}
}

func (f *function) associated(pointer, target sema.Expr) ir.Expr {
	_, isNull := target.(*sema.Null)
	if isNull {
		return no
	}
	if sema.IsProcedure(pointer) {
		address := f.procedureAddress(pointer)
		if target != nil {
			return both(differ(address, null), equal(address, f.procedureAddress(target)))
		}
		return differ(address, null)
	}
	v := f.view(pointer)
	if target == nil {
		return v.holder.isSet()
	}
	l, other := v.layout(), f.view(target).layout()
	if len(l.dims) != len(other.dims) {
		failRank(v, target)
	}
	result := both(v.holder.isSet(), both(equal(l.base, other.base), differ(l.size, zero)))
	for i, dim := range l.dims {
		sameStep := either(equal(dim.Stride, other.dims[i].Stride), equal(dim.Extent, one))
		result = both(result, both(equal(dim.Extent, other.dims[i].Extent), both(less(zero, dim.Extent), sameStep)))
	}
	return arith.Choose(f.presence(target), result, v.holder.isSet())
}
