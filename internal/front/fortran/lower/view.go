package lower

import (
	"slices"
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/ir"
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
	anyRank *anyRank     // of an assumed-rank dummy, which has no axes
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

// declaredParts returns the part of each element of a polymorphic array that has its declared type.
func (v *view) declaredParts() *view {
	parts := *v
	parts.typ = v.typ.Declared()
	parts.size = ir.Int64(parts.typ.Size())
	parts.tag = nil
	parts.dense = false
	return &parts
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
