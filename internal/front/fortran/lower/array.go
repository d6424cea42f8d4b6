package lower

import (
	"fmt"
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// An array is an expression of any rank whose scalar parts have been evaluated.
type array struct {
	typ     sema.Type
	extents []ir.Expr
	lowers  []ir.Expr // the lower bounds of a variable; nil if they are all 1
	size    ir.Expr   // bytes of one element; may be nil if typ says it
	// at lowers the element at the given positions, counted from 0. A scalar ignores them.
	at   func(at []ir.Expr) value
	view *view // where the elements are, if they are in memory
}

func (a *array) elementSize() ir.Expr {
	if a.size != nil {
		return a.size
	}
	return ir.Int64(a.typ.Size())
}

func (a *array) lower(dim int) ir.Expr {
	if a.lowers == nil {
		return one
	}
	return a.lowers[dim]
}

func (v *view) array() *array {
	a := &array{typ: v.typ, extents: v.extents(), size: v.size, at: v.element, view: v}
	if !v.fresh {
		for _, axis := range v.axes {
			a.lowers = append(a.lowers, axis.lower)
		}
	}
	return a
}

// uniform returns a scalar as an array.
func uniform(x value, t sema.Type) *array {
	return &array{typ: t, size: x.size, at: func([]ir.Expr) value { return x }}
}

// rearranged returns an array of a's type with other extents and elements.
func (a *array) rearranged(extents []ir.Expr, at func([]ir.Expr) value) *array {
	return &array{typ: a.typ, extents: extents, size: a.size, at: at}
}

func (f *function) array(e sema.Expr) *array {
	if e.Rank() == 0 && !(f.masked && divides(e)) {
		x := f.scalar(e)
		if x.fresh = false; e.Type().InRegisters() && isConst(f.presence(e), 1) {
			x = value{Num: arith.Num{Re: f.freeze(x.Re), Im: f.freeze(x.Im)}}
		}
		return uniform(x, e.Type())
	}
	if isStored(e) {
		return f.view(e).array()
	}
	switch e := e.(type) {
	case *sema.Call:
		if e.IsElemental() {
			return f.elementalCall(e)
		}
		return f.functionResult(e).array()
	case *sema.ArrayValue:
		return f.constructor(e).array()
	case *sema.Intrinsic:
		if !e.Elemental {
			return f.intrinsic(e)
		}
	case *sema.Unary, *sema.Convert, *sema.Binary:
	default:
		sema.Fail(e.Pos(), "a value is needed here")
	}
	return f.elementwise(e)
}

// divides reports whether e is arithmetic with a division in it.
func divides(e sema.Expr) bool {
	if b, ok := e.(*sema.Binary); ok && b.Op == syntax.Div {
		return true
	}
	switch e.(type) {
	case *sema.Unary, *sema.Convert, *sema.Binary:
		return e.Type().IsNumeric() && slices.ContainsFunc(sema.Operands(e), divides)
	}
	return false
}

func (f *function) elementwise(e sema.Expr) *array {
	var operands []*array
	for _, operand := range sema.Operands(e) {
		if operands = append(operands, nil); operand != nil {
			operands[len(operands)-1] = f.array(operand)
		}
	}
	result := &array{typ: e.Type(), extents: commonExtents(operands), at: func(at []ir.Expr) value {
		args := make([]value, len(operands))
		for i, operand := range operands {
			if operand != nil {
				args[i] = operand.at(at)
			}
		}
		return f.combine(e, args)
	}}
	if _, ok := e.(*sema.Binary); ok {
		f.checkShapes("one operand in this statement", operands[0].extents, "the other", operands[1].extents)
	}
	if c, ok := e.(*sema.Convert); ok && c.Implicit {
		result.lowers = operands[0].lowers
	}
	if e.Type().Size() == sema.Unknown {
		result.size = operands[0].elementSize()
		if b, ok := e.(*sema.Binary); ok && b.Op == syntax.Concat {
			result.size = add(result.size, operands[1].elementSize())
		}
	}
	return result
}

// commonExtents returns the extents of the first operand that is an array.
func commonExtents(operands []*array) []ir.Expr {
	for _, operand := range operands {
		if operand != nil && len(operand.extents) > 0 {
			return operand.extents
		}
	}
	return nil
}

// checkShapes reports two arrays that differ in shape, unless both are empty.
// In a compute region that takes no branch, which the analyses would have to reason about.
func (f *function) checkShapes(name string, extents []ir.Expr, otherName string, other []ir.Expr) {
	if len(extents) != len(other) || slices.Contains(extents, nil) || slices.Contains(other, nil) {
		return
	}
	for dim, extent := range extents {
		if poly.Key(extent) == poly.Key(other[dim]) {
			continue
		}
		message := fmt.Sprintf("%s has the extent %%d in dimension %d, but %s has %%d", name, dim+1, otherName)
		differs := differ(extent, other[dim])
		hasElements := less(zero, add(product(extents), product(other)))
		if f.region.IsValid() {
			f.invoke(catalog.ShapeCheck, append(f.text(message), extent, other[dim], ir.Bin(ir.And, differs, hasElements))...)
			continue
		}
		f.when(differs, func() {
			f.when(hasElements, func() { f.invoke("_f_error_continue", append(f.text(message), extent, other[dim])...) })
		})
	}
}

// materialize returns a temporary that holds the elements of a.
func (f *function) materialize(a *array) *view {
	if a.view != nil && a.view.fresh {
		return a.view
	}
	v := f.temporary(a.typ, a.elementSize(), a.extents)
	if a.view != nil {
		v.typ, v.tag = a.view.typ, f.freeze(a.view.tag)
	} else if a.typ.Class {
		sema.Refuse(f.pos, "an expression of polymorphic arrays")
	}
	f.each(v.extents(), func(at []ir.Expr) { f.store(v.item(at), a.at(at), initially) })
	f.releaseAfterwards(v)
	return v
}

// inMemory returns an array whose elements can be read many times at little cost.
func (f *function) inMemory(e sema.Expr) *array {
	a := f.array(e)
	if a.view != nil || e.Rank() == 0 {
		return a
	}
	return f.materialize(a).array()
}

// contiguous returns the elements of e side by side in memory, for reading.
func (f *function) contiguous(e sema.Expr) *view {
	v := f.view(e)
	if isConst(v.isContiguous(), 1) {
		return v
	}
	return f.materialize(v.array())
}

// flat returns a contiguous view as a vector.
func flat(v *view) *view {
	result := &view{typ: v.typ, size: v.size, tag: v.tag, dense: true, ref: ir.Ref{Ptr: v.address(), Pos: v.ref.Pos, Text: v.ref.Name()}}
	result.addAxes([]ir.Dim{{Lower: one, Extent: product(v.extents()), Stride: v.size}})
	return result
}
