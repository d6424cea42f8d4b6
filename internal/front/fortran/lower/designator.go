package lower

import (
	"slices"

	"swsim/internal/front/fortran/sema"
	"swsim/internal/ir"
)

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
		if whole, ok := e.Base.(*sema.Variable); ok { // the common case, in which the base stays off the heap
			return f.section(f.variable(whole.Symbol).named(whole.Pos()), e)
		}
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
