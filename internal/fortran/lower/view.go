package lower

import (
	"slices"
	"strings"

	"swsim/internal/fortran/arith"
	"swsim/internal/fortran/sema"
	"swsim/internal/ir"
	"swsim/internal/source"
)

// A view is a variable or a part of one. Views are not changed once they are handed out.
type view struct {
	typ  sema.Type
	ref  ir.Ref // of the first element
	axes []axis
	size ir.Expr // bytes of one element
	tag  ir.Expr // the dynamic type, if it is polymorphic

	whole bool // all of ref.Var
	dense bool // known to be contiguous
	fresh bool // a temporary that nothing else refers to
	plain bool // ref needs no Text

	entity  *sema.Symbol // the variable or component that this is all of
	holder  *descriptor  // of an allocatable or pointer
	present ir.Expr      // of an optional dummy
}

// An axis is a dimension of a view. Position n of it, counted from 0, has the
// subscript start + n*step in ref.Index[slot], or else that which vector holds at n.
type axis struct {
	slot          int
	lower, extent ir.Expr
	start, step   ir.Expr
	vector        *array
}

// A view is also an expression, so that it can be the argument of a call.

func (v *view) Pos() source.Pos   { return v.ref.Pos }
func (v *view) Type() sema.Type   { return v.typ }
func (v *view) Rank() int         { return len(v.axes) }
func (v *view) Shape() sema.Shape { return slices.Repeat(sema.Shape{sema.Unknown}, len(v.axes)) }

func wholeView(variable *ir.Var, t sema.Type) *view {
	v := &view{
		typ: t, size: elementSize(variable), whole: true, dense: true, plain: true,
		ref: ir.Ref{Var: variable, Volatile: variable.Volatile, Text: variable.Name},
	}
	v.addAxes(variable.Dims)
	return v
}

// viewAt returns the view of a scalar at a place.
func viewAt(ref *ir.Ref, t sema.Type, size ir.Expr) *view {
	return &view{typ: t, ref: *ref, size: size, dense: true, plain: ref.Text == ""}
}

func (v *view) addAxes(dims []ir.Dim) {
	for _, dim := range dims {
		v.axes = append(v.axes, axis{slot: len(v.ref.Index), lower: dim.Lower, extent: dim.Extent, start: dim.Lower, step: one})
		v.ref.Index = append(v.ref.Index, ir.Index{Sub: dim.Lower, Dim: dim})
	}
	if len(dims) > 0 {
		v.ref.Text += "(#" + strings.Repeat(",#", len(dims)-1) + ")"
	}
}

// part returns a copy of v, to be narrowed.
func (v *view) part() *view {
	p := &view{typ: v.typ, ref: v.ref, axes: slices.Clone(v.axes), size: v.size, tag: v.tag, dense: v.dense, plain: v.plain}
	p.ref.Index = slices.Clone(v.ref.Index)
	return p
}

// named returns v as it is used at pos.
func (v *view) named(pos source.Pos) *view {
	used := *v
	used.ref.Pos = pos
	return &used
}

func (v *view) extents() []ir.Expr {
	var extents []ir.Expr
	for _, a := range v.axes {
		extents = append(extents, a.extent)
	}
	return extents
}

func (v *view) bytes() ir.Expr { return mul(product(v.extents()), v.size) }

func (v *view) hasVector() bool {
	return slices.ContainsFunc(v.axes, func(a axis) bool { return a.vector != nil })
}

// stride returns the bytes between neighbours along an axis.
func (v *view) stride(a axis) ir.Expr { return mul(v.ref.Index[a.slot].Stride, a.step) }

// subscriptAt returns the subscript in memory of a position, counted from 0.
func (a axis) subscriptAt(position ir.Expr) ir.Expr {
	if a.vector != nil {
		return wide(a.vector.at([]ir.Expr{position}).Re)
	}
	return add(a.start, mul(position, a.step))
}

// subscriptOf returns the subscript in memory of one that the user gives.
func (a axis) subscriptOf(written ir.Expr) ir.Expr {
	if a.start == a.lower && a.step == one && a.vector == nil {
		return written
	}
	return a.subscriptAt(sub(written, a.lower))
}

// place returns the element at the given positions; nil means the first.
func (v *view) place(at []ir.Expr) *ir.Ref {
	ref := v.ref
	ref.Scalar = v.typ.Memory()
	if v.plain {
		ref.Text = ""
	}
	if len(at) > 0 && len(v.axes) > 0 {
		ref.Index = slices.Clone(ref.Index)
		for i, a := range v.axes {
			ref.Index[a.slot].Sub = a.subscriptAt(at[i])
		}
	}
	return &ref
}

// start returns the place where v begins, with no subscripts if it is a whole variable.
func (v *view) start() *ir.Ref {
	ref := v.place(nil)
	if v.whole {
		ref.Index = nil
	}
	return ref
}

func (v *view) address() ir.Expr { return addressOf(v.start()) }

// item returns the view of one element.
func (v *view) item(at []ir.Expr) *view {
	item := viewAt(v.place(at), v.typ, v.size)
	item.tag, item.ref.Text, item.plain = v.tag, v.ref.Text, v.plain
	return item
}

// element returns the value of one element.
func (v *view) element(at []ir.Expr) value {
	x := value{ref: v.place(at), size: v.size, tag: v.tag, fresh: v.fresh}
	switch {
	case v.typ.Category == sema.Complex:
		x.Num = arith.Num{Re: load(x.ref), Im: load(x.ref.Part(int64(v.typ.Kind), x.ref.Scalar))}
	case v.typ.InRegisters():
		x.Re = ir.Conv(v.typ.Scalar(), load(x.ref))
	}
	return x
}

// isContiguous tests whether the elements are adjacent in memory.
func (v *view) isContiguous() ir.Expr {
	if v.dense {
		return yes
	}
	if v.hasVector() {
		return no
	}
	result, expected := yes, v.size
	for _, a := range v.axes {
		fits := equal(v.stride(a), expected)
		if !isConst(fits, 0) || isConst(a.extent, 1) {
			fits = either(fits, equal(a.extent, one))
		}
		if isConst(fits, 0) {
			return no
		}
		result, expected = both(result, fits), mul(expected, a.extent)
	}
	return result
}

// isStored reports whether view finds e in memory, rather than computes it.
func isStored(e sema.Expr) bool {
	switch e := e.(type) {
	case *view, *sema.Variable, *sema.Component, *sema.Index, *sema.Substring, *sema.ComplexPart:
		return true
	case *sema.Const:
		return e.Rank() > 0 || !e.Type().InRegisters()
	case *sema.Call:
		return e.ReturnsPointer()
	}
	return false
}

// isVariable reports whether changing the view of e changes a variable.
func isVariable(e sema.Expr) bool {
	_, isView := e.(*view)
	return isView || sema.IsVariable(e)
}

// view returns the storage that e names, or else a temporary that holds its value.
func (f *function) view(e sema.Expr) *view {
	switch e := e.(type) {
	case *view:
		return e
	case *sema.Variable:
		return f.variable(e.Symbol).named(e.Pos())
	case *sema.ProcedureRef:
		return f.variable(e.Symbol).named(e.Pos())
	case *sema.Component:
		return f.component(f.view(e.Base), e.Field, sema.Describe(e))
	case *sema.Index:
		return f.section(f.view(e.Base), e)
	case *sema.Substring:
		return f.substring(f.view(e.Base), e)
	case *sema.ComplexPart:
		v := f.view(e.Base).part()
		v.typ, v.size, v.dense = e.Type(), ir.Int64(e.Type().Size()), v.Rank() == 0
		if e.Imaginary {
			v.ref.Offset += e.Type().Size()
		}
		return v
	case *sema.Const:
		if e.Named != nil {
			return f.variable(e.Named).named(e.Pos())
		} else if isStored(e) {
			return wholeView(f.addVar(f.literal(e)), e.Type()).named(e.Pos())
		}
	case *sema.Call:
		if e.Rank() == 0 || !e.IsElemental() {
			return f.functionResult(e)
		}
	}
	if e.Rank() > 0 {
		return f.materialize(f.array(e))
	}
	return f.spill(f.scalar(e), e.Type())
}

// component selects a field. name is the whole designator, for what lies behind a pointer.
func (f *function) component(base *view, field *sema.Symbol, name string) *view {
	v := base.part()
	v.typ, v.tag, v.plain, v.dense = field.Type, nil, false, base.Rank() == 0
	v.ref.Offset += field.Offset
	v.ref.Text += "%" + field.Name
	for i := range v.axes {
		v.axes[i].lower = one
	}
	switch {
	case field.IsIndirect():
		return f.behind(descriptor{v.place(nil).Part(0, ir.Void)}, field, name)
	case field.Class == sema.ProcedureName:
		v.size = ir.Int64(ir.Ptr.Size())
	default:
		v.size = ir.Int64(field.Type.Size())
		v.addAxes(fixedDims(field))
	}
	v.entity = field
	return v
}

// behind returns the view of what a descriptor of entity points at.
func (f *function) behind(d descriptor, entity *sema.Symbol, name string) *view {
	v := &view{typ: entity.Type, size: d.elementSize(entity.Type), ref: ir.Ref{Ptr: d.base(), Pos: d.ref.Pos, Text: name}}
	v.addAxes(d.dims(entity))
	v.hold(d, entity)
	return v
}

func (f *function) section(base *view, e *sema.Index) *view {
	v, outer := base.part(), base.Rank()-len(e.Subs)
	v.axes = v.axes[:outer]
	varies := func(x ir.Expr) ir.Expr { return x }
	if e.Rank() > 0 {
		varies = f.steady
	}
	gap := false // an earlier dimension is not taken whole
	for i, s := range e.Subs {
		a := base.axes[outer+i]
		picked := axis{slot: a.slot, lower: one, extent: a.extent, start: a.start, step: a.step, vector: a.vector}
		switch {
		case s.Value != nil && s.Value.Rank() == 0:
			v.ref.Index[a.slot].Sub, gap = a.subscriptOf(varies(f.index(s.Value))), true
			continue
		case s.Value != nil:
			picked.vector, v.dense = f.vector(a, s.Value), false
			picked.extent = picked.vector.extents[0]
		case s.Lo != nil || s.Hi != nil || s.Step != nil:
			lo, step := f.indexOr(s.Lo, a.lower), f.indexOr(s.Step, one)
			if s.Hi != nil {
				picked.extent = trips(lo, f.indexOr(s.Hi, nil), step)
			} else {
				picked.extent = trips(lo, sub(add(a.lower, a.extent), one), step)
			}
			picked.start, picked.step = a.subscriptOf(lo), mul(a.step, step)
			v.ref.Index[a.slot].Sub = picked.start
			v.dense, gap = v.dense && !gap && isConst(step, 1), true
		default:
			v.dense = v.dense && !gap
		}
		if known := e.Shape()[len(v.axes)]; known != sema.Unknown {
			picked.extent = ir.Int64(known)
		}
		v.axes = append(v.axes, picked)
	}
	v.dense = v.dense || v.Rank() == 0
	return v
}

// indexOr lowers a limit of a section, which may be left out.
func (f *function) indexOr(e sema.Expr, otherwise ir.Expr) ir.Expr {
	if e == nil {
		return otherwise
	}
	return f.steady(f.index(e))
}

// vector returns the subscripts in memory that a vector subscript selects.
func (f *function) vector(a axis, e sema.Expr) *array {
	written := f.array(e)
	return &array{typ: sema.LongInteger, extents: written.extents, at: func(at []ir.Expr) value {
		return number(a.subscriptOf(wide(written.at(at).Re)))
	}}
}

func (f *function) substring(base *view, e *sema.Substring) *view {
	v, lo := base.part(), f.indexOr(e.Lo, one)
	if length := e.Type().Len; length != sema.Unknown {
		v.size = ir.Int64(length)
	} else {
		v.size = f.freeze(extentOf(lo, f.indexOr(e.Hi, base.size)))
	}
	v.typ, v.dense, v.plain = e.Type(), v.Rank() == 0, false
	v.ref.Index = append(v.ref.Index, ir.Index{Sub: lo, Dim: ir.Dim{Lower: one, Extent: base.size, Stride: one}})
	if v.Rank() == 0 && e.Hi != nil && !isConst(v.size, 1) {
		f.checkSubstringEnd(v, sub(add(lo, v.size), one), base.size)
	}
	v.ref.Text += "(#:)"
	for i := range v.axes {
		v.axes[i].lower = one
	}
	return v
}

// checkSubstringEnd reads the last character of a substring if that is past the
// length of its string, since only the start of a block is checked as a subscript.
func (f *function) checkSubstringEnd(v *view, hi, length ir.Expr) {
	f.when(both(less(length, hi), less(zero, v.size)), func() {
		last := v.part()
		last.ref.Index[len(last.ref.Index)-1].Sub = hi
		last.ref.Text += "(:#)"
		f.newTemp(load(last.place(nil).Part(0, ir.U8)))
	})
}

// pinned returns a view of the same elements, whatever its subscripts become.
func (f *function) pinned(v *view) *view {
	p := *v
	p.axes, p.ref.Index = slices.Clone(v.axes), slices.Clone(v.ref.Index)
	if v.holder != nil && v.ref.Var != nil || v.whole {
		return &p
	}
	p.ref.Ptr, p.size, p.tag = f.freeze(p.ref.Ptr), f.freeze(p.size), f.freeze(p.tag)
	for i, x := range p.ref.Index {
		if p.ref.Index[i].Sub = f.freeze(x.Sub); p.ref.Var == nil {
			p.ref.Index[i].Dim = ir.Dim{Lower: f.freeze(x.Lower), Extent: f.freeze(x.Extent), Stride: f.freeze(x.Stride)}
		}
	}
	for i, a := range p.axes {
		a.extent, a.step = f.freeze(a.extent), f.freeze(a.step)
		if sameStart := a.lower == a.start; sameStart {
			a.lower = p.ref.Index[a.slot].Sub
		}
		a.start = p.ref.Index[a.slot].Sub
		p.axes[i] = a
	}
	return &p
}

// advance returns the place that lies n bytes into a string or buffer.
func advance(ref *ir.Ref, n ir.Expr) *ir.Ref {
	if offset, known := ir.IntValue(n); known {
		return ref.Part(offset, ir.Void)
	}
	moved := ref.Part(0, ir.Void)
	if moved.Text == "" {
		moved.Text = ref.Spell(ir.Fortran, slices.Repeat([]string{"#"}, len(ref.Index)))
	}
	moved.Index = append(slices.Clip(ref.Index), ir.Index{Sub: n, Dim: ir.Dim{Lower: zero, Stride: one}})
	return moved
}
