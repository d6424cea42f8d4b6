package lower

import (
	"slices"

	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// The values that gfortran gives to stat=.
const (
	statAllocation   = 5014
	statDeallocation = 1
)

// heap allocates bytes. It gives null, rather than a finding, if it fails and mayFail holds.
func (f *function) heap(bytes ir.Expr, name string, mayFail ir.Expr) ir.Expr {
	return f.result(ir.Ptr, "_f_allocate", slices.Concat([]ir.Expr{bytes}, f.text(name), []ir.Expr{mayFail})...)
}

// allocate gives v new unset storage with the bounds, element size and tag of l.
func (f *function) allocate(v *view, l layout, mayFail ir.Expr) {
	l.dims, l.size = slices.Clone(l.dims), f.freeze(l.size)
	bytes := l.size
	// The size is also worked out in floating point, so that one which overflows fails.
	estimate := ir.Conv(ir.F64, bytes)
	for _, dim := range packedDims(l.dims, l.size) {
		bytes, estimate = mul(bytes, dim.Extent), mul(estimate, ir.Conv(ir.F64, dim.Extent))
	}
	if _, known := ir.IntValue(bytes); len(l.dims) > 1 || !known && len(l.dims) > 0 {
		const tooLarge = 1 << 62
		bytes = &ir.Cond{If: less(estimate, ir.Float(ir.F64, tooLarge)), Then: bytes, Else: ir.Int64(tooLarge)}
	}
	name := v.entity.Name
	if v.ref.Var == nil {
		name = trimSubscripts(v)
	}
	l.base = f.heap(bytes, name, mayFail)
	f.fill(*v.holder, l)
}

// trimSubscripts returns the text of a whole array without the places for its subscripts.
func trimSubscripts(v *view) string {
	if v.Rank() == 0 {
		return v.ref.Text
	}
	return v.ref.Text[:len(v.ref.Text)-2*v.Rank()-1]
}

// A status is the stat= and errmsg= of a statement.
type status struct{ stat, message *view }

func (f *function) newStatus(specs syntax.Specs) status {
	var s status
	if e := specs.Get("stat"); e != nil {
		s.stat = f.output(e, sema.Integer)
		f.storeNumber(s.stat, zero)
	}
	if e := specs.Get("errmsg"); e != nil {
		s.message = f.output(e, sema.Character)
	}
	return s
}

// output returns a scalar variable that a statement sets.
func (f *function) output(e syntax.Expr, category sema.Category) *view {
	x := f.scope.Typed(e, category)
	sema.CheckDefinable(x)
	return f.view(x)
}

// fail sets stat= and errmsg=, or else ends the program with a message of its own.
func (f *function) fail(s status, code int64, errmsg, message string) {
	if s.stat == nil {
		f.runtimeError(message)
		return
	}
	f.storeNumber(s.stat, ir.Int64(code))
	if s.message != nil {
		f.store(s.message, f.scalar(sema.StringConst(errmsg, f.pos)), initially)
	}
}

func (f *function) allocatable(e syntax.Expr) (*view, string) {
	x := f.scope.Expr(e)
	if sym := sema.Entity(x); sym == nil || !sym.IsIndirect() {
		sema.Fail(x.Pos(), "%s is neither allocatable nor a pointer", sema.Describe(x))
	}
	sema.CheckDefinable(x)
	return f.view(x), sema.Describe(x)
}

func (f *function) allocateStatement(stmt *syntax.Allocate) {
	s := f.newStatus(stmt.Specs)
	var model *array
	source := stmt.Specs.Get("source")
	if source != nil {
		model = f.array(f.scope.Expr(source))
	} else if mold := stmt.Specs.Get("mold"); mold != nil {
		model = f.shapeOf(f.scope.Expr(mold))
	}
	for _, object := range stmt.Objects {
		var bounds []syntax.Arg
		if apply, ok := object.(*syntax.Apply); ok {
			object, bounds = apply.X, apply.Args
		}
		v, name := f.allocatable(object)
		l := layout{size: v.size, dims: f.allocationBounds(v, name, bounds, model)}
		f.allocationType(v, &l, stmt.Type, model)
		inUse, mayFail := no, no
		if v.entity.Has(syntax.Allocatable) {
			inUse = v.holder.isSet()
		}
		if s.stat != nil {
			mayFail = yes
		}
		f.branch(inUse, func() {
			f.fail(s, statAllocation, "Attempt to allocate an allocated object", name+" is allocated already")
		}, func() {
			f.allocate(v, l, mayFail)
			f.branch(both(mayFail, equal(v.holder.base(), null)), func() {
				f.fail(s, statAllocation, "Allocation would exceed memory limit", "")
			}, func() {
				if source == nil {
					f.createElements(v)
					return
				}
				f.each(v.extents(), func(at []ir.Expr) { f.store(v.holding(model.typ).item(at), model.at(at), initially) })
				f.checkShapes("the array that is allocated", v.extents(), "its source", model.extents)
			})
		})
	}
}

func (f *function) allocationBounds(v *view, name string, bounds []syntax.Arg, model *array) []ir.Dim {
	var dims []ir.Dim
	if bounds == nil && model != nil {
		dims = dimsOf(model.extents)
		for i := range dims {
			dims[i].Lower = model.lower(i)
		}
	}
	for _, arg := range bounds {
		lo, hi := one, arg.Value
		if r, ok := hi.(*syntax.Range); ok {
			if r.Lo == nil || r.Hi == nil || r.Step != nil {
				sema.Fail(r.Pos, "the bounds to allocate are written upper or lower:upper")
			}
			lo, hi = f.freeze(f.index(f.scope.Integer(r.Lo))), r.Hi
		}
		dims = append(dims, ir.Dim{Lower: lo, Extent: f.freeze(extentOf(lo, f.index(f.scope.Integer(hi))))})
	}
	if len(dims) != v.Rank() {
		sema.Fail(v.Pos(), "%s has rank %d, but %d bounds are given", name, v.Rank(), len(dims))
	}
	if model != nil && len(model.extents) > 0 && len(model.extents) != v.Rank() {
		sema.Fail(v.Pos(), "%s has rank %d, but its source has rank %d", name, v.Rank(), len(model.extents))
	}
	return dims
}

// allocationType sets the element size and tag, from a type or a model if there is one.
func (f *function) allocationType(v *view, l *layout, written *syntax.TypeSpec, model *array) {
	t, size := v.typ.Declared(), ir.Expr(nil)
	switch {
	case written != nil:
		spec := f.scope.TypeSpec(written)
		if t = spec.Type; spec.Length != nil {
			size = f.declaredLength(spec.Length)
		}
	case model != nil:
		t, size = model.typ, model.elementSize()
	}
	if t.IsUnlimited() && model == nil {
		sema.Fail(v.Pos(), "%s is class(*), so it needs a type or a source", v.entity.Name)
	}
	if !v.typ.Accepts(t) {
		sema.Fail(v.Pos(), "%s is %s, so it cannot be allocated as %s", v.entity.Name, v.typ, t)
	}
	if !v.typ.Class && v.entity.LengthForm != sema.DeferredLength {
		return
	}
	if size == nil && t.Size() == sema.Unknown {
		sema.Fail(v.Pos(), "%s needs a length: write allocate(character(n) :: %[1]s)", v.entity.Name)
	} else if size == nil {
		size = ir.Int64(t.Size())
	}
	switch l.size = size; {
	case t.Class && model != nil:
		l.tag = f.dynamicTag(model)
	case v.typ.Class:
		l.tag = f.typeTag(t)
	}
}

func (f *function) deallocateStatement(stmt *syntax.Deallocate) {
	s := f.newStatus(stmt.Specs)
	for _, object := range stmt.Objects {
		v, name := f.allocatable(object)
		f.branch(v.holder.isSet(), func() { f.destroy(v, finalizeAll) }, func() {
			f.fail(s, statDeallocation, "Attempt to deallocate an unallocated object", name+" is not allocated, so it cannot be deallocated")
		})
	}
}
