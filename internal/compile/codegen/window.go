package codegen

import (
	"fmt"
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
)

// A window is the part of an object where one kind of access is in bounds and aligned.
// A number must be below plain, or else below logged, or for local memory local. That is
// the bytes from the object's start, or else the position in one dimension of the access.
type window struct {
	*view
	plain, local, logged ir.Expr
	aligns               bool // if not, each access must test its alignment
	// The rest is set if it goes by positions.
	base ir.Expr // the place at which all that vary are 0, as an I64
	layout
}

// A layout says which subscripts of an access vary in a loop. The window has tested the others.
type layout struct {
	varying uint64 // a bit for each
	leading int    // the one of those that the limits are for
}

func (l layout) varies(dimension int) bool { return l.varying>>dimension&1 != 0 }

// A windowKey has a view and a size, and for positions the shape of the array and the subscripts that stay the same.
type windowKey struct {
	view        *view
	size, align int64
	shape       string
}

// keyInBytes returns the key of such a window for r, which is reached through a pointer.
func (f *function) keyInBytes(r *ir.Ref, write bool) windowKey {
	key := windowKey{view: f.viewFor(f.holderOf(r), write), size: r.Scalar.Size(), align: f.Alignment(r)}
	if v := ir.VarOf(r.Base()); v == nil || v != f.holderOf(r) || !stepsAligned(r, 0, key.align) {
		key.align = 1
	}
	return key
}

// stepsAligned reports whether every element that r can select is aligned if its base is, with start added.
func stepsAligned(r *ir.Ref, start, align int64) bool {
	bits := r.Offset + start
	for _, x := range r.Index {
		stride, isConst := ir.IntValue(x.Stride)
		bits |= stride
		if !isConst {
			bits |= 1
		}
	}
	return bits&(align-1) == 0
}

// windowOf returns the window for r, or nil.
func (f *function) windowOf(r *ir.Ref, write bool) *window {
	if r.Base() == nil {
		return nil
	}
	if w := f.byPosition[use{r, write}]; w != nil {
		return w
	}
	key := f.keyInBytes(r, write)
	if w := f.windows[key]; w != nil {
		return w
	}
	return f.windows[windowKey{view: f.viewFor(f.sources[f.holderOf(r)], write), size: key.size, align: 1}]
}

// A use is a load or a store of a place.
type use struct {
	ref   *ir.Ref
	write bool
}

// layoutOf reports whether r can have a window by positions. isFixed says which expressions can be evaluated before the loop.
func (f *function) layoutOf(r *ir.Ref, isFixed func(ir.Expr) bool) (l layout, ok bool) {
	if ir.VarOf(r.Base()) != f.holderOf(r) || len(r.Index) == 0 {
		return l, false
	}
	l.leading = -1
	for i, x := range r.Index {
		if !isFixed(x.Lower) || !isFixed(x.Stride) || x.Extent != nil && !isFixed(x.Extent) {
			return l, false
		}
		if !isFixed(x.Sub) {
			l.varying |= 1 << i
			if l.leading < 0 || f.Language == ir.Fortran {
				l.leading = i
			}
		}
	}
	if l.leading < 0 {
		return l, false
	}
	for i, x := range r.Index {
		if l.varies(i) && x.Extent == nil { // a pointer may well have negative subscripts
			return l, false
		}
	}
	stride, isConst := ir.IntValue(r.Index[l.leading].Stride)
	return l, !isConst || stride > 0
}

// openInBytes makes the window with a key for r.
func (f *function) openInBytes(key windowKey, r *ir.Ref) {
	f.ignoringUnset(func() {
		last := f.materialize(ir.Bin(ir.Sub, key.view.wholeSize, ir.Int64(key.size))) // the last place at which it may start
		faults := last
		if key.align > 1 {
			faults = ir.Bin(ir.Or, faults, misalignment(ir.BitsOf(r.Base()), key.align))
		}
		f.windows[key] = f.newWindow(key, faults, ir.Bin(ir.Add, last, ir.Int64(1)))
	})
}

// misalignment is negative unless bits are a multiple of align.
func misalignment(bits ir.Expr, align int64) ir.Expr {
	return ir.Bin(ir.Sub, ir.Int64(0), ir.Bin(ir.And, bits, ir.Int64(align-1)))
}

// maxStride keeps the arithmetic of a window from overflowing, as it does its extents.
const maxStride = 1 << 29

// openByPosition gives a use a window with a layout.
func (f *function) openByPosition(u use, l layout) {
	r := u.ref
	first := *r // the element at which all that varies is least
	first.Index = slices.Clone(r.Index)
	shape := ""
	for i, x := range r.Index {
		if l.varies(i) {
			first.Index[i].Sub = x.Lower
		}
		if x.Extent != nil {
			shape += poly.Key(x.Extent)
		}
		shape += ","
	}
	key := windowKey{f.viewFor(f.holderOf(r), u.write), r.Scalar.Size(), f.Alignment(r), fmt.Sprint(l, shape, poly.Key(&ir.Addr{Ref: &first}))}
	if f.windows[key] == nil {
		f.ignoringUnset(func() { f.windows[key] = f.newByPosition(key, &first, l) })
	}
	f.byPosition[u] = f.windows[key]
}

func (f *function) newByPosition(key windowKey, first *ir.Ref, l layout) *window {
	// outside is negative unless a number is from 0 up to a limit.
	outside := func(number, limit ir.Expr) ir.Expr {
		return ir.Bin(ir.Or, number, ir.Bin(ir.Sub, ir.Bin(ir.Sub, limit, ir.Int64(1)), number))
	}
	pointer := f.materialize(ir.BitsOf(f.address(first)))
	before := f.materialize(ir.Bin(ir.Sub, pointer, key.view.start))
	room := ir.Bin(ir.Sub, ir.Bin(ir.Sub, key.view.wholeSize, ir.Int64(key.size)), before)
	faults, bits := before, pointer
	for i, x := range first.Index {
		switch {
		case l.varies(i):
			bits = ir.Bin(ir.Or, bits, x.Stride)
			faults = ir.Bin(ir.Or, faults, outside(ir.Bin(ir.Sub, x.Stride, ir.Int64(1)), ir.Int64(maxStride)))
			faults = ir.Bin(ir.Or, faults, outside(x.Extent, ir.Int64(maxStride)))
			if i != l.leading {
				room = ir.Bin(ir.Sub, room, ir.Bin(ir.Mul, ir.Bin(ir.Sub, x.Extent, ir.Int64(1)), x.Stride))
			}
		case x.Extent != nil:
			faults = ir.Bin(ir.Or, faults, outside(ir.Bin(ir.Sub, x.Sub, x.Lower), x.Extent))
		}
	}
	room = f.materialize(room)
	faults = ir.Bin(ir.Or, ir.Bin(ir.Or, faults, room), misalignment(bits, key.align))
	leading := first.Index[l.leading]
	fitting := f.quotient(room, ir.Bin(ir.Max, leading.Stride, ir.Int64(1)))
	w := f.newWindow(key, faults, ir.Bin(ir.Min, ir.Bin(ir.Add, fitting, ir.Int64(1)), leading.Extent))
	w.aligns = true
	w.layout = l
	w.base = f.materialize(ir.Bin(ir.Add, pointer, ir.Conv(ir.I64, key.view.shift)))
	return w
}

// quotient divides without a sign, by what is not 0.
func (f *function) quotient(x, y ir.Expr) ir.Expr {
	if isConst(y) {
		return ir.Bin(ir.DivU, x, y)
	}
	f.expr(x)
	f.expr(y)
	f.Op(wasm.I64DivU)
	return f.kept(ir.I64)
}

// newWindow makes one whose limits are count, unless faults is negative.
func (f *function) newWindow(key windowKey, faults, count ir.Expr) *window {
	v := key.view
	count = f.materialize(f.zeroUnless(ir.Bin(ir.Ge, faults, ir.Int64(0)), count))
	limit := func(objectSize ir.Expr) ir.Expr {
		if objectSize == nil {
			return nil
		}
		return f.zeroUnless(ir.Bin(ir.Ne, objectSize, ir.Int64(0)), count)
	}
	w := &window{view: v, plain: limit(v.plainSize), local: limit(v.localSize), logged: limit(v.loggedSize), aligns: key.align > 1}
	f.keepUnflagged(v, w.plain)
	return w
}
