package codegen

import (
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// A window is the part of an object where one kind of access is in bounds and aligned.
// A number must be below plain, or else below logged, or for local memory local. That is
// the bytes from the object's start, or else the position in the access's one dimension.
type window struct {
	*view
	plain, local, logged ir.Expr
	base                 ir.Expr // the place of the pointer, as an I64, if it goes by positions
	aligns               bool    // if not, each access must test its alignment
}

type windowKey struct {
	view        *view
	size, align int64
	// Only for positions.
	offset, stride int64
	extent         string
}

// keyOf returns the key of the window in bytes for r, and of that in positions if there can be one.
func (f *function) keyOf(r *ir.Ref, write bool) (inBytes, inPositions windowKey) {
	if r.Base() == nil {
		return inBytes, inPositions
	}
	inBytes = windowKey{view: f.viewFor(f.holderOf(r), write), size: r.Scalar.Size(), align: f.Alignment(r)}
	if v := ir.VarOf(r.Base()); v == nil || v != f.holderOf(r) || !stepsAligned(r, 0, inBytes.align) {
		inBytes.align = 1
	} else if len(r.Index) == 1 && r.Index[0].Extent != nil {
		if stride, _ := ir.IntValue(r.Index[0].Stride); stride > 0 {
			inPositions = inBytes
			inPositions.offset, inPositions.stride, inPositions.extent = r.Offset, stride, poly.Key(r.Index[0].Extent)
		}
	}
	return inBytes, inPositions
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

func (f *function) windowOf(r *ir.Ref, write bool) *window {
	inBytes, inPositions := f.keyOf(r, write)
	if w := f.windows[inPositions]; w != nil {
		return w
	}
	if w := f.windows[inBytes]; w != nil || r.Base() == nil {
		return w
	}
	return f.windows[windowKey{view: f.viewFor(f.sources[f.holderOf(r)], write), size: inBytes.size, align: 1}]
}

// openWindow makes the window for r, within a view.
func (f *function) openWindow(key windowKey, r *ir.Ref) {
	f.ignoringUnset(func() { f.windows[key] = f.newWindow(key, r) })
}

func (f *function) newWindow(key windowKey, r *ir.Ref) *window {
	v, pointer := key.view, &ir.Bitcast{To: ir.I64, X: r.Base()}
	limit := func(objectSize ir.Expr) ir.Expr {
		if objectSize == nil {
			return nil
		}
		last := ir.Bin(ir.Sub, objectSize, ir.Int64(key.size)) // the last place at which it may start
		var before ir.Expr = ir.Int64(0)
		if key.stride != 0 {
			before = f.materialize(ir.Bin(ir.Add, ir.Bin(ir.Sub, pointer, v.start), ir.Int64(key.offset)))
		}
		last = f.materialize(ir.Bin(ir.Sub, last, before))
		count := ir.Bin(ir.Add, last, ir.Int64(1))
		if key.stride != 0 {
			count = ir.Bin(ir.Min, ir.Bin(ir.Add, ir.Bin(ir.DivU, last, ir.Int64(key.stride)), ir.Int64(1)), ir.Bin(ir.Max, r.Index[0].Extent, ir.Int64(0)))
		}
		faults := ir.Bin(ir.Or, last, before) // which is negative if there is one
		if key.align > 1 {
			faults = ir.Bin(ir.Or, faults, ir.Bin(ir.Sub, ir.Int64(0), ir.Bin(ir.And, pointer, ir.Int64(key.align-1))))
		}
		return f.materialize(f.zeroUnless(ir.Bin(ir.Ge, faults, ir.Int64(0)), count))
	}
	w := &window{view: v, plain: limit(v.plainSize), local: limit(v.localSize), logged: limit(v.loggedSize), aligns: key.align > 1}
	f.keepUnflagged(v, w.plain)
	if key.stride != 0 {
		w.base = f.materialize(ir.Bin(ir.Add, pointer, ir.Conv(ir.I64, v.shift)))
	}
	return w
}
