// Package subobject confines pointers to the part of an object that they were made from.
//
// A pointer's identity names a whole object, so it does not show an overrun from one array of a
// structure or a COMMON block into the next, past the piece that a clause copies, or a store to a
// constant. Such pointers are followed through registers and direct calls instead. Each variable on
// the way gets three companions, which are hidden arguments of a call: where its subobject starts,
// its size and its number. An access gets them as one more subscript, with the stride 0:
//
//	clear(s.a, 9)          clear(s.a, 9, bits(s.a), 64, 1)
//	p[i] = 0               p[i][1 + bits(&p[i]) - start] = 0, with the bounds 1 and size - 7
//
// So guards hoist this check as they do any other. Only variables that both may hold such a pointer
// and may leave its subobject have companions, so most code does not change.
package subobject

import (
	"math"
	"slices"
	"strings"

	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// Confine returns prog with its pointers confined, and table with its subobjects added. It does not change prog.
func Confine(prog *ir.Program, table []exe.Subobject) (*ir.Program, []exe.Subobject) {
	g := newGraph(prog)
	g.solve()
	confined := *prog
	confined.Funcs = slices.Clone(prog.Funcs)
	for i, f := range prog.Funcs {
		if g.concerns(f) {
			confined.Funcs[i] = g.rewrite(f, &table)
		}
	}
	return &confined, table
}

// An origin is an address that starts a confined pointer.
type origin struct {
	exe.Subobject
	start, size ir.Expr // I64s; nil if it is read-only
	room        int64   // the bytes from the address that are sure to be inside
	holdsBytes  bool    // its elements are characters
}

// originOf describes the subobject that an address in f is confined to. isPassed says that it is an argument.
func originOf(f *ir.Func, r *ir.Ref, isPassed bool) (o origin, found bool) {
	o.Pos = r.Pos
	o.Name = r.Name()
	switch {
	case r.Constant && r.Clause.IsValid():
		o.Kind, o.Pos = exe.Promised, r.Clause
		return o, true
	case r.Constant, r.Var != nil && r.Var.Storage == ir.Static && r.Var.Global.ReadOnly:
		o.Kind = exe.Constant
		return o, true
	case r.Confined:
		limit := r.Index[len(r.Index)-1]
		o.Kind, o.Pos = exe.Piece, r.Clause
		o.start, o.size = limit.Lower, limit.Extent
		return o, true
	case f.Language == ir.Fortran && !isPassed:
		return o, false // it may be the base of a section that steps over other components
	case f.Language == ir.Fortran:
		o.Kind = exe.MemberOfFortran
	}
	array, size, stride := memberArray(r)
	if size == 0 {
		return o, false
	}
	if r.Text != "" {
		o.Name = array.Text
	}
	o.start, o.size = ir.BitsOf(&ir.Addr{Ref: array}), ir.Int64(size)
	o.holdsBytes = stride == 1
	o.room = size - largestOffset(r.Index[len(array.Index):], nil)
	return o, true
}

// memberArray returns the array that r lies in, with its bytes and those of an element if they
// are known. The size is 0 unless the array has neighbours in its object.
func memberArray(r *ir.Ref) (array *ir.Ref, size, stride int64) {
	whole := *r
	if r.ArraySize > 0 {
		return &whole, r.ArraySize, 0
	}
	if r.Components() == 0 {
		whole.Index, whole.Offset, whole.Text = nil, 0, r.Name()
		return &whole, sizeInBlock(r.Var), 0
	}
	last := strings.LastIndexAny(r.Text, "%.>")
	rank := strings.Count(r.Text[last:], "#")
	if rank == 0 || rank > len(r.Index) {
		return nil, 0, 0
	}
	whole.Index = r.Index[:len(r.Index)-rank]
	whole.Text = r.Text[:last+strings.IndexAny(r.Text[last:], "([#")]
	stride = math.MaxInt64
	for _, x := range r.Index[len(whole.Index):] {
		extent, hasExtent := ir.IntValue(x.Extent)
		step, hasStep := ir.IntValue(x.Stride)
		if !hasExtent || !hasStep {
			return nil, 0, 0
		}
		size, stride = max(size, extent*step), min(stride, step)
	}
	return &whole, size, stride
}

// sizeInBlock returns the bytes of an array that another variable follows in its COMMON block, or else 0.
// An array of one element, and one that overlaps others, is an old way to name the storage from there on.
func sizeInBlock(v *ir.Var) int64 {
	if v == nil || v.Storage != ir.Static || len(v.Dims) == 0 {
		return 0
	}
	size, _ := v.ConstSize()
	if size <= v.Type.Size || v.Offset+size >= v.Global.Size {
		return 0
	}
	for _, other := range v.Global.Members {
		otherSize, _ := other.ConstSize()
		if other.Offset < v.Offset+size && other.Offset+otherSize > v.Offset+size {
			return 0
		}
	}
	return size
}

// unbounded stands for any number of bytes.
const unbounded = 1 << 60

// largestOffset returns the most bytes that some subscripts can add, or unbounded. limits holds the
// largest value of loop indices that are never negative.
func largestOffset(index []ir.Index, limits map[*ir.Var]int64) (offset int64) {
	for _, x := range index {
		stride, hasStride := ir.IntValue(x.Stride)
		last, isKnown := ir.IntValue(ir.Bin(ir.Sub, x.Sub, x.Lower))
		if convert, ok := x.Sub.(*ir.Convert); ok && lir.IsZero(x.Lower) {
			last, isKnown = limits[ir.VarOf(convert.X)]
		}
		if extent, hasExtent := ir.IntValue(x.Extent); hasExtent && !isKnown {
			last, isKnown = extent-1, true
		}
		if !hasStride || !isKnown || min(last, stride) < 0 || max(last, stride) >= 1<<28 {
			return unbounded
		}
		offset += last * stride
	}
	return offset
}
