package codegen

import (
	"maps"

	"swsim/internal/instrument"
	"swsim/internal/ir"
	"swsim/internal/machine"
	"swsim/internal/poly"
	"swsim/internal/wasm"
)

// views holds what a loop without calls has looked up beforehand, for the pointers
// that it does not change and the variables in memory that it uses.
type views struct {
	objects map[*ir.Var]*view
	windows map[windowKey]*window
	quiet   map[object]wasm.Local
	// scattered holds the variables, and the pointers, that a kernel of a spread loop
	// stores to at places that cannot be checked beforehand. Their objects are likely
	// to be tracked, so the points of a trial are logged inline.
	scattered map[*ir.Var]bool
}

func (v views) count() int { return len(v.windows) + len(v.quiet) }

// A view is the object of a pointer. Its size is in one of the two, and the other
// is 0; both are if the object is tracked. trialSize is its size if it takes points.
type view struct{ start, quietSize, localSize, trialSize ir.Expr }

// A window is the part of an object where one kind of access is in bounds and aligned.
// A number must be below quiet, or else below trial, or for local memory local. That is
// the bytes from start, or without a start the position in the access's one dimension.
type window struct {
	start, quiet, local, trial ir.Expr
	aligns                     bool // if not, each access must test its alignment
}

type windowKey struct {
	pointer     *ir.Var
	size, align int64
	// Only for positions.
	offset, stride int64
	extent         string
}

// maxWindows bounds the values that must be kept through a loop.
const maxWindows = 32

// keyOf returns the key of the window in bytes for r, and of that in positions if there can be one.
func (f *function) keyOf(r *ir.Ref) (inBytes, inPositions windowKey) {
	if r.Base() == nil {
		return inBytes, inPositions
	}
	inBytes = windowKey{pointer: ir.VarOf(rootOf(r.Base())), size: r.Scalar.Size(), align: f.Alignment(r)}
	if ir.VarOf(r.Base()) == nil || !stepsAligned(r, 0, inBytes.align) {
		inBytes.align = 1
	} else if len(r.Index) == 1 && r.Index[0].Extent != nil {
		if stride, _ := ir.IntValue(r.Index[0].Stride); stride > 0 {
			inPositions = inBytes
			inPositions.offset, inPositions.stride, inPositions.extent = r.Offset, stride, poly.Key(r.Index[0].Extent)
		}
	}
	return inBytes, inPositions
}

// rootOf returns the pointer that p is computed from by adding.
func rootOf(p ir.Expr) ir.Expr {
	if sum, ok := p.(*ir.Binary); ok {
		return rootOf(sum.X)
	}
	return p
}

// holderOf returns the variable of r, or else the one with the pointer that it starts from, or nil.
func holderOf(r *ir.Ref) *ir.Var {
	if r.Base() == nil {
		return r.Var
	}
	return ir.VarOf(rootOf(r.Base()))
}

// stepsAligned reports whether every element that r can select is aligned if its base is, with start added.
func stepsAligned(r *ir.Ref, start, align int64) bool {
	bits := r.Offset + start
	for _, x := range r.Index {
		stride, isConst := ir.IntValue(x.Stride)
		if bits |= stride; !isConst {
			bits |= 1
		}
	}
	return bits&(align-1) == 0
}

func (f *function) windowOf(r *ir.Ref) *window {
	inBytes, inPositions := f.keyOf(r)
	if w := f.windows[inPositions]; w != nil {
		return w
	}
	return f.windows[inBytes]
}

// withViews generates a loop without calls. places visits those that it uses.
func (f *function) withViews(places func(visit func(*ir.Ref, ir.Use)), generate func()) {
	if f.compact || f.crowded || f.Debugging != nil && !f.debug.inFast { // a stop may set a watchpoint
		generate()
		return
	}
	outer, changed := f.views, map[*ir.Var]bool{}
	f.views = views{map[*ir.Var]*view{}, map[windowKey]*window{}, map[object]wasm.Local{}, map[*ir.Var]bool{}}
	maps.Copy(f.objects, outer.objects)
	maps.Copy(f.windows, outer.windows)
	maps.Copy(f.quiet, outer.quiet)
	places(func(r *ir.Ref, use ir.Use) {
		if changed[r.Var] = changed[r.Var] || use == ir.Write; use == ir.Write && f.spreads && !instrument.IsLinear(r) {
			f.scattered[holderOf(r)] = true
		}
	})
	isInvariant := func(e ir.Expr) bool {
		ok := f.IsCheap(e)
		ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) { ok = ok && !changed[r.Var] })
		return ok
	}
	places(func(r *ir.Ref, use ir.Use) {
		switch {
		case use == ir.Address || f.InRegister(r) || instrument.IsLinear(r) || r.Scalar == ir.Void:
		case f.views.count() >= outer.count()+maxWindows:
		case r.Base() == nil:
			f.lookUpVariable(r.Var)
		case ir.VarOf(rootOf(r.Base())) != nil && isInvariant(rootOf(r.Base())) && f.windowOf(r) == nil:
			key, inPositions := f.keyOf(r)
			if inPositions.pointer != nil && isInvariant(r.Index[0].Extent) {
				key = inPositions
			}
			f.ignoringUnset(func() { f.windows[key] = f.openWindow(key, r) })
		}
	})
	generate()
	f.views = outer
}

// An object is a static block or a variable in a frame.
type object struct {
	*ir.Global
	*ir.Var
}

func objectOf(v *ir.Var) object {
	if v.Storage == ir.Static {
		return object{Global: v.Global}
	}
	return object{Var: v}
}

func (f *function) lookUpVariable(v *ir.Var) {
	if _, known := f.quiet[objectOf(v)]; !known && f.hasCPECode && !f.isLocal(v) {
		f.entryFor(f.base(&ir.Ref{Var: v}))
		f.isQuiet()
		f.quiet[objectOf(v)] = f.spill(wasm.I32)
	}
}

// entryFor pushes the offset of a pointer's entry in the object table.
func (f *function) entryFor(pointer ir.Expr) {
	if bits, isConst := ir.IntValue(pointer); isConst {
		f.I32(bits >> machine.AddressBits & (machine.MaxObjects - 1) << machine.ObjectShift)
	} else {
		f.expr(pointer)
		f.entryOf()
	}
}

func (f *function) viewOf(pointer *ir.Var) *view {
	if f.objects[pointer] != nil {
		return f.objects[pointer]
	}
	f.expr(ir.Get(pointer))
	p := f.tee(wasm.I64)
	f.entryOf()
	entry := f.tee(wasm.I32)
	f.isQuiet()
	quiet := &local{f.spill(wasm.I32), ir.I32}
	field := func(offset int64) ir.Expr {
		f.Get(entry)
		f.Memory(wasm.I64Load, machine.ObjectTable+offset)
		return &local{f.spill(wasm.I64), ir.I64}
	}
	size := field(machine.ObjectSize)
	v := &view{start: field(machine.ObjectStart), quietSize: f.zeroUnless(quiet, size)}
	if f.onCPE {
		f.emitter.isLocal(p)
		v.localSize = f.zeroUnless(&local{f.spill(wasm.I32), ir.I32}, size)
	}
	if f.scattered[pointer] {
		f.Get(entry)
		f.takesPoints()
		v.trialSize = f.zeroUnless(&local{f.spill(wasm.I32), ir.I32}, size)
	}
	f.objects[pointer] = v
	return v
}

// zeroUnless evaluates an I64 that is value if cond holds, and else 0.
func (f *function) zeroUnless(cond, value ir.Expr) ir.Expr {
	f.expr(value)
	f.I64(0)
	f.expr(cond)
	f.Op(wasm.Select)
	return &local{f.spill(wasm.I64), ir.I64}
}

func (f *function) openWindow(key windowKey, r *ir.Ref) *window {
	v, pointer := f.viewOf(key.pointer), &ir.Bitcast{To: ir.I64, X: ir.Get(key.pointer)}
	limit := func(objectSize ir.Expr) ir.Expr {
		if objectSize == nil {
			return nil
		}
		last := ir.Bin(ir.Sub, objectSize, ir.Int64(key.size)) // the last place at which it may start
		var before ir.Expr = ir.Int64(0)
		if key.stride != 0 {
			before = f.settled(ir.Bin(ir.Add, ir.Bin(ir.Sub, pointer, v.start), ir.Int64(key.offset)))
		}
		last = f.settled(ir.Bin(ir.Sub, last, before))
		count := ir.Bin(ir.Add, last, ir.Int64(1))
		if key.stride != 0 {
			count = ir.Bin(ir.Min, ir.Bin(ir.Add, ir.Bin(ir.DivU, last, ir.Int64(key.stride)), ir.Int64(1)), ir.Bin(ir.Max, r.Index[0].Extent, ir.Int64(0)))
		}
		faults := ir.Bin(ir.Or, last, before) // which is negative if there is one
		if key.align > 1 {
			faults = ir.Bin(ir.Or, faults, ir.Bin(ir.Sub, ir.Int64(0), ir.Bin(ir.And, pointer, ir.Int64(key.align-1))))
		}
		return f.zeroUnless(ir.Bin(ir.Ge, faults, ir.Int64(0)), count)
	}
	w := &window{quiet: limit(v.quietSize), local: limit(v.localSize), trial: limit(v.trialSize), aligns: key.align == f.Alignment(r)}
	if key.stride == 0 {
		w.start = v.start
	}
	return w
}

// probe evaluates a Probe. Within a loop that has a view of the object, the
// common case needs no call, which matters to short inner loops.
func (f *function) probe(e *instrument.Probe) {
	f.unlessUnset(e.Ptr)
	p := f.spill(wasm.I64)
	f.ignoringUnset(func() { f.expr(e.Size) })
	size := f.spill(wasm.I64)
	ask := func() {
		f.Get(core, p, size)
		f.Call(f.helper(helper{kind: probeHelper}))
	}
	view := f.objects[ir.VarOf(e.Base)]
	if view == nil {
		ask()
		return
	}
	offset := f.settled(ir.Bin(ir.Sub, &local{p, ir.I64}, view.start))
	spare := ir.Bin(ir.Sub, ir.Bin(ir.Sub, view.quietSize, &local{size, ir.I64}), offset)
	f.expr(ir.Bin(ir.Ge, ir.Bin(ir.Or, offset, spare), ir.Int64(0)))
	f.If(wasm.I32)
	f.Get(p)
	f.Op(wasm.I32WrapI64)
	f.Else()
	ask()
	f.End()
}
