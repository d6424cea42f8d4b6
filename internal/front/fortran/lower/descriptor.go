package lower

import (
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A descriptor is the place of an ir.Descriptor.
type descriptor struct{ ref *ir.Ref }

func (d descriptor) field(offset int64, s ir.Scalar) *ir.Ref { return d.ref.Part(offset, s) }

func (d descriptor) baseField() *ir.Ref { return d.field(ir.DescriptorBase, ir.Ptr) }
func (d descriptor) sizeField() *ir.Ref { return d.field(ir.DescriptorElemSize, ir.I64) }
func (d descriptor) tagField() *ir.Ref  { return d.field(ir.DescriptorTypeTag, ir.Ptr) }

func (d descriptor) dimField(dim int, offset int64) *ir.Ref {
	return d.field(ir.DescriptorDims+int64(dim)*ir.DescriptorDimSize+offset, ir.I64)
}

func (d descriptor) base() ir.Expr  { return load(d.baseField()) }
func (d descriptor) size() ir.Expr  { return load(d.sizeField()) }
func (d descriptor) tag() ir.Expr   { return load(d.tagField()) }
func (d descriptor) isSet() ir.Expr { return differ(d.base(), null) }

func (d descriptor) dim(i int) ir.Dim {
	return ir.Dim{
		Lower:  load(d.dimField(i, ir.DescriptorLower)),
		Extent: load(d.dimField(i, ir.DescriptorExtent)),
		Stride: load(d.dimField(i, ir.DescriptorStride)),
	}
}

func (d descriptor) elementSize(t sema.Type) ir.Expr {
	if hasDynamicSize(t) {
		return d.size()
	}
	return ir.Int64(t.Size())
}

// isPacked reports whether what an entity's descriptor points at is always contiguous.
func isPacked(entity *sema.Symbol) bool {
	return !entity.Has(syntax.Pointer) || entity.Has(syntax.Contiguous) || entity.Rank() == 0
}

// dims returns the dimensions of entity, with strides that show when it is contiguous.
func (d descriptor) dims(entity *sema.Symbol) []ir.Dim {
	var dims []ir.Dim
	for i := range entity.Rank() {
		dims = append(dims, d.dim(i))
	}
	if isPacked(entity) {
		return packedDims(dims, d.elementSize(entity.Type))
	}
	return dims
}

// hold records that v is all that the descriptor of entity points at.
func (v *view) hold(d descriptor, entity *sema.Symbol) {
	v.holder, v.entity, v.dense = &d, entity, isPacked(entity)
	if entity.Type.Class {
		v.tag = d.tag()
	}
}

// newDescriptor returns an unset descriptor for the current statement.
func (f *function) newDescriptor(t sema.Type, rank int) descriptor {
	return descriptor{ir.VarRef(f.addVar(&ir.Var{Type: f.descriptorType(t, rank), Space: ir.Private}), f.pos)}
}

// A layout is the contents of a descriptor. tag is nil where no one will ask for it.
type layout struct {
	base, size, tag ir.Expr
	dims            []ir.Dim
}

func (v *view) layout() layout {
	l := layout{base: v.address(), size: v.size, tag: v.tag}
	if v.holder != nil {
		l.base = v.holder.base()
	}
	for _, a := range v.axes {
		l.dims = append(l.dims, ir.Dim{Lower: a.lower, Extent: a.extent, Stride: v.stride(a)})
	}
	return l
}

// fill stores l, all of which is read first since it may come from d itself.
func (f *function) fill(d descriptor, l layout) {
	type store struct {
		field *ir.Ref
		value ir.Expr
	}
	if l.tag == nil {
		l.tag = null
	}
	stores := []store{{d.sizeField(), l.size}, {d.tagField(), l.tag}}
	for i, dim := range l.dims {
		stores = append(stores, store{d.dimField(i, ir.DescriptorLower), dim.Lower},
			store{d.dimField(i, ir.DescriptorExtent), dim.Extent}, store{d.dimField(i, ir.DescriptorStride), dim.Stride})
	}
	stores = append(stores, store{d.baseField(), l.base})
	for i := range stores {
		if v := d.ref.Var; v == nil || v.Role != ir.Temporary {
			stores[i].value = f.freeze(stores[i].value)
		}
	}
	for _, s := range stores {
		f.write(s.field, s.value)
	}
}

// point makes d describe v.
func (f *function) point(d descriptor, v *view) { f.fill(d, v.layout()) }

// layoutFor returns the layout of v as an entity of type t sees it.
func (f *function) layoutFor(t sema.Type, v *view) layout {
	l := v.layout()
	if t.Class {
		l.tag = f.tagOf(v)
	}
	return l
}

// tagOf returns the dynamic type of v.
func (f *function) tagOf(v *view) ir.Expr {
	if v.tag != nil {
		return v.tag
	}
	return f.typeTag(v.typ)
}
