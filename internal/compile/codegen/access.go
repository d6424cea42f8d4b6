package codegen

import (
	"slices"

	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/ldm"
)

// An access is one checked use of memory.
type access struct {
	ref          *ir.Ref
	size         int64
	block        ir.Expr // the size, if it is a block
	write, touch bool
	value        *local // to be stored
	mayMake      bool   // see place
}

func (f *function) load(r *ir.Ref) {
	if f.InRegister(r) {
		f.getRegister(r)
		f.noteRegister(r)
	} else if lir.IsLinear(r) {
		f.Memory(loadOps[r.Scalar], f.placeToLoad(r))
	} else if !f.place(access{ref: r, size: r.Scalar.Size(), mayMake: true}) {
		f.Memory(loadOps[r.Scalar], 0)
	}
	if f.holdsBareAddress(r) {
		f.identify()
	}
}

// placeToLoad pushes a place in linear memory, and returns the offset of r from it.
func (f *function) placeToLoad(r *ir.Ref) (offset int64) {
	if lir.IsLinear(r) {
		f.linearPlace(r)
		return r.Offset
	}
	f.place(access{ref: r, size: r.Scalar.Size()})
	return 0
}

// linearPlace pushes the place of a Linear access, without its offset.
func (f *function) linearPlace(r *ir.Ref) {
	linear := r.Ptr.(*lir.Linear)
	f.expr(ir.Get(linear.Var))
	if linear.Ahead != nil {
		f.expr(linear.Ahead)
		f.Op(wasm.I32Add)
	}
}

func (f *function) store(r *ir.Ref, value ir.Expr) {
	if f.InRegister(r) && r.Scalar != r.Scalar.Value() {
		value = &ir.Convert{To: r.Scalar, X: value}
	}
	if f.scattered[f.holderOf(r)] && !lir.IsLinear(r) {
		f.updated = r
	}
	op, isBinary := topOperator(value)
	isBitwise := isBinary && (op == ir.And || op == ir.Or)
	f.setsBits = isBitwise && (op == ir.Or || !f.InRegister(r) || r.WholeScalar() == nil)
	origin, mayBeUnset := f.following(value)
	f.setsBits = false
	f.updated = nil
	f.willAssign(r, value)
	if f.InRegister(r) {
		f.setRegister(r)
		f.setOrigin(r, origin, mayBeUnset)
		return
	}
	if f.holdsBareAddress(r) {
		f.bareAddress()
	}
	stored, offset := &local{f.spill(wasmType(r.Scalar)), r.Scalar.Value()}, int64(0)
	if lir.IsLinear(r) {
		f.linearPlace(r)
		offset = r.Offset
	} else if f.place(access{ref: r, size: r.Scalar.Size(), write: true, value: stored, mayMake: !mayBeUnset}) {
		return
	}
	var place wasm.Local
	if mayBeUnset {
		place = f.tee(wasm.I32)
	}
	f.Get(stored.Local)
	f.Memory(storeOps[r.Scalar], offset)
	if mayBeUnset {
		site := exe.Site{Kind: exe.SiteStoreUnset, Hoisted: f.hoisted, Integer: isBinary && (op == ir.Add || op == ir.Sub), Bitwise: isBitwise}
		if load, isLoad := value.(*ir.Load); !isLoad || f.InRegister(load.Ref) && load.Ref.Var.Role != ir.Temporary {
			site.What = "what is stored to main memory"
		}
		f.Get(origin)
		f.rarely(func() {
			f.callHost(site, ir.Bin(ir.Add, &local{place, ir.I32}, ir.Int32(offset)), ir.Int64(r.Scalar.Size()), &local{origin, ir.I32})
			f.forgetUnflagged()
		})
	}
}

// base returns the pointer that r starts from, without its offset.
func (f *function) base(r *ir.Ref) ir.Expr {
	switch {
	case r.Base() != nil:
		return r.Base()
	case r.Var.Storage == ir.Auto:
		return f.slots[r.Var].pointer
	}
	return ir.IntOf(ir.Ptr, int64(f.staticStart(r.Var.Global).Add(r.Var.Offset)))
}

func (f *function) staticStart(g *ir.Global) memory.Pointer {
	if f.onCPE {
		return f.statics[g].Start
	}
	return f.statics[g].ForMPE
}

// address returns the pointer to r.
func (f *function) address(r *ir.Ref) ir.Expr {
	var offset ir.Expr = ir.Int64(r.Offset)
	for _, x := range r.Index {
		offset = ir.Bin(ir.Add, offset, ir.Bin(ir.Mul, ir.Bin(ir.Sub, x.Sub, x.Lower), x.Stride))
	}
	return ir.Bin(ir.Add, f.base(r), offset)
}

func (f *function) accessSite(a access) *exe.Site {
	r := a.ref
	key := siteKey{r.Pos, r.Name() + r.Text, r.Offset, a.size, r.Scalar, len(r.Index), a.write, a.touch, r.Clause.IsValid()}
	if !key.pos.IsValid() {
		key.pos = f.pos
	}
	site := f.sites[key]
	testsValue := a.size > 0 && !a.write && !a.touch && f.testsValue(r)
	if site == nil || site.Polls != f.Polls[r] || site.TestsValue != testsValue || !sameChecks(site.Ref, r) {
		site = f.newSite(exe.Site{Kind: exe.SiteAccess, Pos: key.pos, Ref: r, Size: a.size, Align: 1,
			Write: a.write, Touch: a.touch, Integer: a.size > 0 && !r.Scalar.IsFloat(), Polls: f.Polls[r] && !a.write, TestsValue: testsValue})
		site.Cached = f.Cached[r]
		site.Until = f.Awaited[r].Until
		if a.size > 0 && !a.touch {
			site.Align = f.Alignment(r)
		}
		f.sites[key] = site
	}
	return site
}

func sameChecks(a, b *ir.Ref) bool {
	for i := range a.Index {
		if (a.Index[i].Extent == nil) != (b.Index[i].Extent == nil) {
			return false
		}
	}
	return a.Align == b.Align && a.Packed == b.Packed && a.Atomic == b.Atomic && a.Volatile == b.Volatile
}

// place pushes the place in linear memory of an access, once it is checked. The
// common cases are tested inline, and the rest go to a shared function. If that may
// make the access too, place reports whether it has, in which case there is no place.
func (f *function) place(a access) (made bool) {
	site, r := f.accessSite(a), f.evaluate(a.ref)
	f.testFloats() // so that findings keep their order
	if f.Direct[a.ref] {
		f.countDirect(a, r.Ptr)
	}
	check := inlineCheck{function: f, access: a, site: site, evaluated: r, giveUp: f.giveUp, onlyPlain: f.giveUp != nil && !r.Clause.IsValid(), inside: f.staysInside(a)}
	if a.size == a.ref.Scalar.Size() {
		check.window = f.windowOf(a.ref, a.write)
	}
	hasInline := check.inside || check.window != nil || f.hot
	if f.cold || f.tooLong || a.block != nil || a.touch && a.size > 8 || !hasInline || site.Polls {
		makes := ir.Void
		if a.mayMake {
			makes = r.Scalar
		}
		f.checkOutOfLine(a, site, r, makes)
		return a.mayMake
	}
	check.generate()
	return false
}

func (f *function) checkOnly(s *ir.Touch) {
	a := access{ref: s.Ref, size: s.Size, write: s.Write, touch: true}
	if !s.Ref.IsOnlySubscripts() {
		f.place(a)
		f.Op(wasm.Drop)
		return
	}
	site, r := f.accessSite(a), f.evaluate(s.Ref)
	f.testFloats()
	var isOutside ir.Expr = ir.Int32(0)
	for _, x := range r.Index {
		if x.MayBeOutside() {
			isOutside = ir.Bin(ir.Or, ir.Bin(ir.GeU, ir.Bin(ir.Sub, x.Sub, x.Lower), x.Extent), isOutside)
		}
	}
	if lir.IsZero(isOutside) {
		return
	}
	a.block = ir.Int64(0)
	f.expr(isOutside)
	f.rarely(func() {
		f.checkOutOfLine(a, site, r, ir.Void)
		f.Op(wasm.Drop)
	})
}

// evaluate returns a place with its operands materialized, and its base as a Ptr.
// They share one test for unset values.
func (f *function) evaluate(original *ir.Ref) *ir.Ref {
	var origins []wasm.Local
	var tested []lir.Place
	operand := func(e ir.Expr) ir.Expr {
		if !f.mayBeUnset(e) {
			return f.materialize(e)
		}
		only := f.onlySuspect(e)
		if only == nil || !f.IsHarmless(e) {
			origin, _ := f.following(e)
			origins = append(origins, origin)
			return f.kept(e.Type())
		}
		if !slices.Contains(tested, lir.PlaceOf(only)) {
			tested = append(tested, lir.PlaceOf(only))
			origins = append(origins, f.originOf(only))
		}
		f.ignoringUnset(func() { f.expr(e) })
		return f.kept(e.Type())
	}
	r := *original
	r.Var, r.Ptr, r.Index = nil, operand(f.base(original)), make([]ir.Index, len(r.Index))
	for i, x := range original.Index {
		r.Index[i] = ir.Index{Sub: operand(x.Sub), Dim: ir.Dim{Lower: operand(x.Lower), Stride: operand(x.Stride)}}
		if x.Extent != nil {
			r.Index[i].Extent = operand(x.Extent)
		}
	}
	f.reportUnset("an address", origins...)
	return &r
}

// trapsOf returns the flags of local memory that bring an access to the host.
func trapsOf(site *exe.Site) ldm.Flags {
	switch {
	case site.Write:
		return ldm.StoreTraps
	case site.Integer:
		return ldm.IntLoadTraps
	}
	return ldm.LoadTraps
}

func (f *function) isLocal(v *ir.Var) bool {
	return f.onCPE && (v.Storage == ir.Auto || v.Global.Space != ir.Default)
}

// staysInside reports whether an access whose subscripts are in bounds is sure
// to lie in a live object that this core may use.
func (f *function) staysInside(a access) bool {
	r := a.ref
	if r.Base() != nil {
		return false
	}
	start, room := r.Offset, f.slots[r.Var].size
	if g := r.Var.Global; r.Var.Storage == ir.Static {
		start = start + r.Var.Offset
		room = g.Size
		if g.Space == ir.LDM && !f.onCPE {
			return false
		}
	}
	if start < 0 || start > room {
		return false
	}
	end := start + a.size
	for _, x := range r.Index {
		extent, extentOK := ir.IntValue(x.Extent)
		stride, strideOK := ir.IntValue(x.Stride)
		if !extentOK || !strideOK || stride < 0 || extent < 0 || stride > 0 && extent-1 > room/stride {
			return false
		}
		end += (extent - 1) * stride
	}
	return end <= room
}
