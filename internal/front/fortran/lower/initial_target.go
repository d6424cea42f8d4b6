package lower

import (
	"encoding/binary"

	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// setInitialTargets gives the pointers in sym, which lies at offset in g, their initial targets.
func (u *unit) setInitialTargets(g *ir.Global, offset int64, sym *sema.Symbol) {
	switch target := sym.InitialTarget(); {
	case target != nil && sema.IsProcedure(target):
		g.Relocs = append(g.Relocs, ir.Reloc{Offset: offset, Func: u.linkName(sema.Entity(target))})
	case target != nil:
		u.describeStatically(g, offset, sym, target)
	case sym.Has(syntax.Allocatable|syntax.Pointer) || sym.Value != nil || !sym.Type.HasInitialTargets():
	default:
		for i := range sym.Shape().Count() {
			for _, field := range soundFields(sym.Type) {
				u.setInitialTargets(g, offset+i*sym.Type.Size()+field.Offset, field)
			}
		}
	}
}

// describeStatically makes the initial data at offset in g a descriptor of target.
func (u *unit) describeStatically(g *ir.Global, offset int64, pointer *sema.Symbol, target sema.Expr) {
	constant := func(x ir.Expr) int64 {
		n, known := ir.IntValue(x)
		if !known {
			sema.Fail(target.Pos(), "the subscripts of an initial target must be constant")
		}
		return n
	}
	set := func(field int64, x ir.Expr) {
		g.Init = append(g.Init, ir.Chunk{Offset: offset + field, Data: binary.LittleEndian.AppendUint64(nil, uint64(constant(x))), Repeat: 1})
	}
	v := u.newFunction(&ir.Func{}, pointer.Scope).view(target)
	if v.Rank() != pointer.Rank() || v.hasVector() {
		sema.Fail(target.Pos(), "the initial target of %s must be a variable or section of rank %d", pointer.Name, pointer.Rank())
	}
	start := v.ref.Var.Offset + v.ref.Offset
	for _, index := range v.ref.Index {
		start += constant(mul(sub(index.Sub, index.Lower), index.Stride))
	}
	g.Relocs = append(g.Relocs, ir.Reloc{Offset: offset + ir.DescriptorBase, Global: v.ref.Var.Global, Addend: start})
	if pointer.Type.Class {
		g.Relocs = append(g.Relocs, ir.Reloc{Offset: offset + ir.DescriptorTypeTag, Global: u.typeTable(v.typ).Global})
	}
	set(ir.DescriptorElemSize, v.size)
	for i, dim := range v.layout().dims {
		at := sema.DescriptorSize(i)
		set(at+ir.DescriptorLower, dim.Lower)
		set(at+ir.DescriptorExtent, dim.Extent)
		set(at+ir.DescriptorStride, dim.Stride)
	}
}
