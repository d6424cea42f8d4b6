package reach

import (
	"slices"

	"swsim/internal/acc/abi"
	"swsim/internal/analysis/poly"
	"swsim/internal/ir"
)

// A footprint is an abi.Footprint before its values are numbered.
type footprint struct {
	write, anywhere bool
	loop            int
	start, size     poly.Poly
	axes, sweeps    []sweep
	slot            *footprint
}

type sweep struct{ step, count poly.Poly }

type footprintKey struct {
	area            *Area
	slot            *footprint
	write, anywhere bool
	loop            int
	shape           string
}

// maxFootprints limits those of one area, since the runtime compares them in pairs.
const maxFootprints = 200

// An areaKey is the pointer that the host knows, or the place of those in a holder.
type areaKey struct {
	holder *Area
	text   string
	field  int64
}

func (w *walker) areaOf(key areaKey, a Area) *Area {
	if w.areas[key] == nil {
		a.number = len(w.Areas)
		w.areas[key], w.Areas = &a, append(w.Areas, &a)
	}
	return w.areas[key]
}

func (w *walker) areaAt(base ir.Expr) *Area {
	return w.areaOf(areaKey{text: poly.Key(base)}, Area{Base: base})
}

// startOf returns the address of a variable.
func (w *walker) startOf(v *ir.Var) value {
	o := w.frame.objects[v]
	if o == nil && v.Storage == ir.Auto && w.frame.fn != nil {
		o = &object{}
		w.frame.objects[v] = o
	}
	var start value
	switch {
	case o != nil:
		return value{object: o}
	case v.Storage == ir.Static && v.Global.Space != ir.Default:
		return value{object: w.scratch}
	case v.Storage == ir.Based:
		start = w.value(v.Addr)
	default:
		start.area = w.areaAt(&ir.Addr{Ref: &ir.Ref{Var: v}})
	}
	if start.area != nil && (v.Storage == ir.Static && v.Global.ReadOnly || w.frame.fn == nil && w.IsReadOnly(v)) {
		start.area.readOnly = true
	}
	return start
}

// locate returns the address of r, and the Use if r is the region's own access to
// what the host knows. If checked, the run keeps its subscripts in bounds.
func (w *walker) locate(r *ir.Ref, checked bool) (at value, use *Use) {
	if r.Var != nil {
		at = w.startOf(r.Var)
	} else {
		at = w.value(r.Ptr)
	}
	if base := r.Base(); w.frame.fn == nil && at.area != nil && at.area.Base != nil && at.number == nil && (base == nil || w.OnEntry(base) != nil) {
		use = &Use{w.stmt, r}
	}
	if r.Offset != 0 {
		at.number = at.number.Add(poly.Const(r.Offset))
	}
	exact := at.number
	for _, x := range r.Index {
		sub, stride := w.value(x.Sub).number.Sub(w.value(x.Lower).number), w.value(x.Stride).number
		exact = exact.Add(w.multiply(sub, stride))
		if x.Extent != nil {
			if extent := w.value(x.Extent).number; checked && at.area != nil {
				sub = w.confine(sub, extent)
			}
		}
		at.number = at.number.Add(w.multiply(sub, stride))
	}
	if whole, ok := w.recombine(exact); ok {
		at.number = whole
	}
	return at, use
}

func (w *walker) load(r *ir.Ref) value {
	var early ir.Expr
	if w.frame.fn == nil && r.Var != nil && len(r.Index) == 0 && w.IsReadOnly(r.Var) {
		// Every CPE reads it before its first iteration.
		defer func(s *spread) { w.iterating = s }(w.iterating)
		w.iterating = nil
		if isFollowed(r.Scalar) {
			early = w.OnEntry(&ir.Load{Ref: r})
		}
	}
	var at value
	var f *footprint
	if w.frame.fn != nil || !w.IsPassed(r) || early == nil && isFollowed(r.Scalar) {
		var use *Use
		at, use = w.locate(r, true)
		f = w.touch(at, poly.Const(r.Scalar.Size()), false, use)
	}
	switch {
	case early != nil:
		return w.given(early)
	case r.Volatile || !isFollowed(r.Scalar):
	case at.object != nil:
		return w.orUnknown(at.object.read(at.number, r.Scalar), r.Scalar)
	case at.area != nil:
		return w.loadShared(r, at, f)
	}
	return w.orUnknown(nil, r.Scalar)
}

// loadShared returns an integer or pointer in main memory, as it is on entry. The
// runtime makes sure that the region does not change those that are relied on.
func (w *walker) loadShared(r *ir.Ref, at value, f *footprint) value {
	isOne := !at.area.manyRows && w.isFixed(at.number)
	switch size := r.Scalar.Size(); {
	case r.Scalar != ir.Ptr && isOne:
		return value{number: w.compute(abi.Value{Op: abi.Load, From: at.area.number, ItemSize: size}, at.number)}
	case r.Scalar != ir.Ptr && !at.area.manyRows:
		return value{number: w.add(&symbol{kind: varying, item: &item{at.area, at.number, size}})}
	case r.Scalar != ir.Ptr || f.anywhere:
		return value{number: w.unknown()}
	case isOne:
		return value{area: w.areaOf(areaKey{holder: at.area, text: at.number.Key() + ";"}, Area{holder: at.area, Roams: true}), slot: f}
	}
	return value{area: w.areaOf(areaKey{holder: at.area, field: r.Offset}, Area{holder: at.area, Roams: true, manyRows: true}), slot: f}
}

// store notes an assignment of v, which may be nil.
func (w *walker) store(r *ir.Ref, v *value) {
	at, use := w.locate(r, true)
	if size := poly.Const(r.Scalar.Size()); at.object != nil && at.area == nil {
		w.write(at.object, at.number, size, r.Scalar, v)
	} else {
		w.touch(at, size, true, use)
	}
}

func (w *walker) touchBlock(r *ir.Ref, size poly.Poly, write bool) {
	at, use := w.locate(r, true)
	w.touch(at, size, write, use)
}

// roam notes accesses anywhere in what a pointer leads to.
func (w *walker) roam(at value, write bool) {
	at.number = w.anywhere
	w.touch(at, nil, write, nil)
}

// touch notes an access to size bytes, and returns its footprint if it has an area.
func (w *walker) touch(at value, size poly.Poly, write bool, use *Use) *footprint {
	if at.object != nil && write {
		w.write(at.object, at.number, size, ir.Void, nil)
	}
	a := at.area
	if a == nil {
		if at.object == nil {
			w.UnknownReads, w.UnknownWrites = true, w.UnknownWrites || write
		}
		return nil
	}
	if w.rehearsing {
		return &footprint{anywhere: w.footprintOf(at.number, size) == nil}
	}
	a.Written = a.Written || write
	if use == nil || len(a.Uses) > 0 && a.Array != use.Ref.Var {
		a.Roams = true
	} else {
		a.Uses, a.Array = append(a.Uses, *use), use.Ref.Var
	}
	f := w.footprintOf(at.number, size)
	if f == nil || len(a.footprints) >= maxFootprints {
		f = &footprint{anywhere: true}
		if w.iterating != nil {
			f.loop, f.axes = w.iterating.number, w.axes(nil)
		}
	}
	f.write, f.slot = write, at.slot
	key := footprintKey{a, f.slot, write, f.anywhere, f.loop, keyOf(f.start, f.size)}
	for _, s := range slices.Concat(f.axes, f.sweeps) {
		key.shape += keyOf(s.step, s.count)
	}
	if w.seen[key] == nil {
		w.seen[key], a.footprints = f, append(a.footprints, f)
	}
	return w.seen[key]
}

// footprintOf returns the footprint of size bytes at an offset, or nil if there is no bound on them.
func (w *walker) footprintOf(offset, size poly.Poly) *footprint {
	offset, isBoxed := w.box(offset)
	start, strides, isAffine := w.split(offset)
	size, isBounded := w.end(w.boundsOf(size, upper), upper)
	if !isBoxed || !isAffine || !isBounded {
		return nil
	}
	f := &footprint{start: start, size: size}
	var axes []poly.Atom
	if s := w.iterating; s != nil {
		f.loop, f.axes, axes = s.number, w.axes(offset), s.axes
		isSegment := func(x stride) bool { return w.symbol(x.counter).segment != 0 }
		if i := slices.IndexFunc(strides, isSegment); i >= 0 {
			x, index := strides[i], w.symbol(strides[i].counter)
			f.loop, f.axes, axes = index.segment, []sweep{{x.step, index.count}}, []poly.Atom{x.counter}
		}
	}
	for _, x := range strides {
		if !slices.Contains(axes, x.counter) {
			f.sweeps = append(f.sweeps, sweep{x.step, w.symbol(x.counter).count})
		}
	}
	return f
}

// axes returns how an affine offset moves with each index of the spread loop.
func (w *walker) axes(offset poly.Poly) (axes []sweep) {
	for _, x := range w.iterating.axes {
		step, _ := offset.Split(x)
		axes = append(axes, sweep{step, w.symbol(x).count})
	}
	return axes
}
