package lower

import (
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

var irKinds = [...]ir.Kind{
	sema.Integer: ir.Int, sema.Logical: ir.Logical, sema.Real: ir.Real, sema.Complex: ir.Complex,
	sema.Character: ir.Character, sema.Derived: ir.Struct,
}

func (u *unit) irType(t sema.Type) *ir.Type {
	if known := u.types[t]; known != nil {
		return known
	}
	result := &ir.Type{Kind: irKinds[t.Category], Name: t.String(), Size: max(t.Size(), 0), Align: t.Align()}
	if t == sema.QuadReal {
		result.Kind = ir.Quad
	}
	u.types[t] = result
	if t.Category == sema.Derived {
		for _, field := range soundFields(t) {
			result.Fields = append(result.Fields, ir.Field{
				Name: field.Name, Type: u.fieldType(field), Offset: field.Offset, IsAllocatable: field.Has(syntax.Allocatable),
			})
		}
	}
	return result
}

// soundFields returns the components of t whose declarations have no fault.
func soundFields(t sema.Type) []*sema.Symbol {
	var fields []*sema.Symbol
	for _, field := range t.Derived.Fields() {
		if field.Failure() == nil {
			fields = append(fields, field)
		}
	}
	return fields
}

func (u *unit) fieldType(field *sema.Symbol) *ir.Type {
	stored := u.fixedVar(field, ir.Local)
	if len(stored.Dims) == 0 {
		return stored.Type
	}
	t := &ir.Type{Kind: ir.Array, Name: stored.Type.Name + field.Shape().String(), Size: field.StorageSize(), Align: stored.Type.Align, Elem: stored.Type}
	for _, dim := range stored.Dims {
		var b ir.Bound
		b.Lower, _ = ir.IntValue(dim.Lower)
		b.Extent, _ = ir.IntValue(dim.Extent)
		b.Stride, _ = ir.IntValue(dim.Stride)
		t.Bounds = append(t.Bounds, b)
	}
	return t
}

func (u *unit) descriptorType(t sema.Type, rank int) *ir.Type {
	return &ir.Type{
		Kind: ir.Descriptor, Name: "descriptor of " + t.String(),
		Size: sema.DescriptorSize(rank), Align: ir.Ptr.Size(), Elem: u.irType(t), Rank: rank,
	}
}

// namedVar returns a variable with the name and attributes of sym, and no type yet.
func namedVar(sym *sema.Symbol, role ir.Role) *ir.Var {
	v := &ir.Var{Name: sym.Name, Pos: sym.Pos, Role: role, Volatile: sym.Has(syntax.Volatile), Optional: sym.Has(syntax.Optional)}
	if sym.Has(syntax.IntentIn) {
		v.Intent |= ir.In
	}
	if sym.Has(syntax.IntentOut) {
		v.Intent |= ir.Out
	}
	return v
}

// fixedVar describes the storage of a symbol whose size is constant.
func (u *unit) fixedVar(sym *sema.Symbol, role ir.Role) *ir.Var {
	v := namedVar(sym, role)
	switch {
	case sym.Class == sema.ProcedureName:
		v.Type = ir.TypeOf(ir.Ptr)
	case sym.IsIndirect():
		if v.Type = u.descriptorType(sym.Type, sym.Rank()); sym.Has(syntax.Pointer) {
			v.Type.Name = "pointer " + v.Type.Name
		} else {
			v.Type.Name = "allocatable " + v.Type.Name
		}
	default:
		v.Type, v.Dims = u.irType(sym.Type), fixedDims(sym)
	}
	return v
}

func fixedDims(sym *sema.Symbol) []ir.Dim {
	dims := constantDims(sym.Shape())
	for i, b := range sym.Bounds {
		lower, _ := sema.IntValue(b.Lo)
		dims[i].Lower = ir.Int64(lower)
	}
	return packedDims(dims, ir.Int64(sym.Type.Size()))
}

func constantDims(shape sema.Shape) []ir.Dim {
	var dims []ir.Dim
	for _, extent := range shape {
		dims = append(dims, ir.Dim{Lower: one, Extent: ir.Int64(extent)})
	}
	return dims
}

// dimsOf returns dimensions that start at 1 and have no strides yet.
func dimsOf(extents []ir.Expr) []ir.Dim {
	var dims []ir.Dim
	for _, extent := range extents {
		dims = append(dims, ir.Dim{Lower: one, Extent: extent})
	}
	return dims
}

// packedDims sets the strides of contiguous elements of the given size.
func packedDims(dims []ir.Dim, size ir.Expr) []ir.Dim {
	for i := range dims {
		if dims[i].Stride = size; i+1 < len(dims) {
			size = mul(size, dims[i].Extent)
		}
	}
	return dims
}
