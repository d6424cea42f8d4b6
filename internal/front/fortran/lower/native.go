package lower

import (
	"slices"

	"swsim/internal/front/fortran/gfmod"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/ir"
)

// isNative reports whether a dummy or result belongs to a routine that gfortran has compiled.
// Its conventions are swsim's, but for descriptors. Package gfmod refuses the other differences.
func isNative(sym *sema.Symbol) bool { return sym.Scope.Native != nil }

// nativeTypeCodes are the numbers that gfortran's descriptors have for types.
var nativeTypeCodes = [...]int64{sema.Integer: 1, sema.Logical: 2, sema.Real: 3, sema.Complex: 4, sema.Derived: 5, sema.Character: 6}

// nativeDescriptor returns the address of gfortran's descriptor for the elements of v, which lie side by side at base.
func (f *function) nativeDescriptor(module *gfmod.Module, v *view, base ir.Expr) ir.Expr {
	var dims []ir.Expr
	stride, offset := one, zero // in elements; the offset leads from base to the element with all subscripts 0
	for _, extent := range v.extents() {
		if extent == nil {
			extent = assumedSizeExtent
		}
		dims = append(dims, stride, one, extent)
		offset = sub(offset, stride)
		stride = mul(stride, extent)
	}
	rank, code := int64(v.Rank()), nativeTypeCodes[v.typ.Category]
	elementType := []ir.Expr{v.size, ir.Int64(rank<<32 | code<<40), v.size}
	if module.OldABI {
		elementType = []ir.Expr{add(mul(v.size, ir.Int64(1<<6)), ir.Int64(code<<3|rank))}
	}
	words := slices.Concat([]ir.Expr{base, offset}, elementType, dims)
	const wordSize = 8
	d := ir.VarRef(f.addVar(&ir.Var{Type: ir.Bytes(wordSize*int64(len(words)), wordSize), Space: ir.Private}), f.pos)
	for i, word := range words {
		f.write(d.Part(wordSize*int64(i), word.Type()), word)
	}
	return addressOf(d)
}
