package acc

import (
	"slices"

	"swsim/internal/ir"
)

// shapeOf returns the dimensions of an array, or of what a C pointer points to.
func shapeOf(v *ir.Var) (dims []ir.Dim, elem *ir.Type) {
	if len(v.Dims) > 0 || v.Type.Kind != ir.Pointer {
		return v.Dims, v.Type
	}
	elem = v.Type.Elem
	dims = []ir.Dim{{Lower: zero, Stride: ir.Int64(elem.Size)}}
	for ; elem.Kind == ir.Array; elem = elem.Elem {
		for _, bound := range elem.Bounds {
			dims = append(dims, ir.Dim{Lower: ir.Int64(bound.Lower), Extent: ir.Int64(bound.Extent), Stride: ir.Int64(bound.Stride)})
		}
	}
	return dims, elem
}

// hasRunTimeStride reports whether a dimension from shapeOf is that of a
// variable-length array, which only the accesses describe.
func hasRunTimeStride(d ir.Dim) bool {
	stride, isConst := ir.IntValue(d.Stride)
	return isConst && stride == 0
}

func elementType(item ir.Item) *ir.Type {
	if !item.IsPointerSection() {
		return item.Var.Type
	}
	_, elem := shapeOf(item.Var)
	return elem
}

// byteRange returns the bytes that an item spans, and their offset from the first
// element of its array.
func byteRange(item ir.Item) (offset, size ir.Expr, known bool) {
	v := item.Var
	dims := v.Dims
	if item.IsPointerSection() {
		dims, _ = shapeOf(v)
		if slices.ContainsFunc(dims, hasRunTimeStride) {
			return zero, zero, false
		}
	}
	offset, size = zero, v.Length
	if size == nil {
		size = ir.Int64(elementType(item).Size)
	}
	empty := ir.Expr(ir.Int32(0))
	for i, d := range dims {
		var limits ir.Range
		if i < len(item.Section) {
			limits = item.Section[i]
		}
		if limits.Lo == nil {
			limits.Lo = d.Lower
		}
		if limits.Hi == nil && d.Extent == nil {
			return zero, zero, false
		} else if limits.Hi == nil {
			limits.Hi = d.Upper()
		}
		first, last := multiply(subtract(limits.Lo, d.Lower), d.Stride), multiply(subtract(limits.Hi, d.Lower), d.Stride)
		offset = add(offset, ir.Bin(ir.Min, first, last))
		size = add(size, subtract(ir.Bin(ir.Max, first, last), ir.Bin(ir.Min, first, last)))
		empty = ir.Bin(ir.Or, empty, ir.Bin(ir.Lt, limits.Hi, limits.Lo))
	}
	if v.Optional || v.Descriptor != nil {
		empty = &ir.Cond{If: isPresent(v), Then: empty, Else: ir.Int32(1)}
	}
	return choose(empty, zero, offset), choose(empty, zero, size), len(item.Section) <= len(dims) || v.Type.Kind == ir.Character
}

// startOf returns the address of the first element of what an item names.
func startOf(item ir.Item, v *ir.Var) ir.Expr {
	if item.IsPointerSection() {
		return ir.Get(v)
	}
	return addressOf(v)
}

// baseOf returns the address of an array's first element, or a C pointer's value.
func baseOf(v *ir.Var) ir.Expr {
	if len(v.Dims) == 0 && v.Type.Kind == ir.Pointer {
		return ir.Get(v)
	}
	return addressOf(v)
}
