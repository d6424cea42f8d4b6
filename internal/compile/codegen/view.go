package codegen

import (
	"maps"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// views holds what a loop has looked up beforehand, for the variables
// in memory that it uses and the objects that its pointers start from.
type views struct {
	objects    map[anchor]*view
	windows    map[windowKey]*window
	byPosition map[use]*window
	// sources holds what the pointers that change in the loop are likely to stay within.
	sources map[*ir.Var]*ir.Var
	// scattered holds what a kernel of a spread loop stores to at places that cannot be
	// checked beforehand. Such objects are likely to be tracked, so their points
	// are logged inline.
	scattered map[*ir.Var]bool
	// updated is the place that the statement at hand stores to, if it is scattered.
	updated *ir.Ref
	// unflagged holds the values that must become 0 when local memory gets a flag.
	unflagged []*local
	// lease is nil unless this loop or one around it has calls.
	lease *lease
	// areLeased says that they are those of the loop with the calls.
	areLeased bool
}

func (v views) count() int { return len(v.windows) + len(v.objects) }

// A view is an object. It is plain if no check has any interest in it: untracked in main
// memory, or without a flag in local memory. Each size is 0 unless the object is of
// that kind, and nil if it cannot be. shift leads from an address in it to its place.
type view struct {
	start, wholeSize, shift, isPlain       ir.Expr
	size, plainSize, localSize, loggedSize ir.Expr // the first for main memory
	isProbed                               bool    // local memory may be plain
	// forReads, if not nil, is the view for loads, to which main memory is plain more often.
	forReads *view
}

// An anchor is a static block, a variable in a frame, or a pointer in a register.
type anchor struct {
	*ir.Global
	*ir.Var
}

func anchorOf(v *ir.Var) anchor {
	if v != nil && v.Storage == ir.Static {
		return anchor{Global: v.Global}
	}
	return anchor{Var: v}
}

func (f *function) isRegister(v *ir.Var) bool { return v.Storage == ir.Auto && !f.InMemory[v] }

// holderOf returns the variable of r, or else the register with the pointer that it starts from, or nil.
func (f *function) holderOf(r *ir.Ref) *ir.Var {
	if r.Base() == nil {
		return r.Var
	}
	return f.rootOf(r.Base())
}

// rootOf is holderOf for what a pointer is computed from by adding.
func (f *function) rootOf(p ir.Expr) *ir.Var {
	switch p := p.(type) {
	case *ir.Binary:
		return f.rootOf(p.X)
	case *ir.Addr:
		return f.holderOf(p.Ref)
	}
	if v := ir.VarOf(p); v != nil && f.isRegister(v) && p.Type() == ir.Ptr {
		return v
	}
	return nil
}

// findSources adds those of the pointers that body assigns. One that only advances is its own.
func (f *function) findSources(body []ir.Stmt) {
	from := map[*ir.Var]*ir.Var{}
	ir.Walk(body, func(s ir.Stmt) bool {
		if assign, ok := s.(*ir.Assign); ok && assign.Dst.Scalar == ir.Ptr && f.InRegister(assign.Dst) {
			v, root := assign.Dst.Var, f.rootOf(assign.Value)
			if other, seen := from[v]; !seen || other == v {
				from[v] = root
			} else if root != v && root != other {
				from[v] = nil
			}
		}
		return true
	})
	for v, source := range from {
		for steps := 0; source != nil; steps++ {
			next, changes := from[source]
			if !changes || next == source {
				break
			}
			source = next
			if steps > len(from) {
				source = nil // they are swapped
			}
		}
		if f.sources[v] == nil {
			f.sources[v] = source
		}
	}
}

// A placeVisitor visits the places that a loop uses.
type placeVisitor func(visit func(*ir.Ref, ir.Use))

func placesIn(body []ir.Stmt) placeVisitor {
	return func(visit func(*ir.Ref, ir.Use)) {
		ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) { visit(r, use) })
	}
}

func (f *function) mayHaveViews() bool {
	return !f.cold && !f.tooLong && (f.Debugging == nil || f.debug.inFast) // a stop may set a watchpoint
}

// withViews generates a loop without calls, whose assignments body holds. If it cannot give
// local memory a flag, isClosed may be set.
func (f *function) withViews(body []ir.Stmt, places placeVisitor, isClosed bool, generate func()) {
	if !f.mayHaveViews() {
		generate()
		return
	}
	outer := f.views
	f.views = outer.inner()
	mayProbe := isClosed && f.mayProbe()
	f.makeViews(body, places, places, mayProbe, mayProbe && !f.spreads)
	generate()
	f.views = outer
}

func (f *function) mayProbe() bool { return f.onCPE && !f.NoHoist && !f.lessCode }

// inner returns the views that an inner loop starts from. It renews those that a call may have ended.
func (v views) inner() views {
	inner := views{objects: map[anchor]*view{}, windows: map[windowKey]*window{}, byPosition: map[use]*window{}, sources: map[*ir.Var]*ir.Var{},
		unflagged: slices.Clip(v.unflagged), lease: v.lease}
	if !v.areLeased {
		maps.Copy(inner.objects, v.objects)
		maps.Copy(inner.windows, v.windows)
		maps.Copy(inner.byPosition, v.byPosition)
		maps.Copy(inner.sources, v.sources)
	}
	return inner
}

// makeViews adds the views for those of a loop's places that are wanted.
func (f *function) makeViews(body []ir.Stmt, places, wanted placeVisitor, mayProbe, mayGather bool) {
	changed := map[*ir.Var]bool{}
	inherited := f.views.count()
	f.findSources(body)
	stored := map[*ir.Var]bool{}
	places(func(r *ir.Ref, use ir.Use) {
		changed[r.Var] = changed[r.Var] || use == ir.Write
		if use == ir.Write && !f.InRegister(r) && !lir.IsLinear(r) {
			stored[f.holderOf(r)], stored[f.sources[f.holderOf(r)]] = true, true
		}
	})
	if f.spreads {
		f.scattered = stored
	}
	isFixed := func(e ir.Expr) bool {
		ok := f.IsHarmless(e)
		ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) { ok = ok && !changed[r.Var] })
		return ok
	}
	isRare := f.rarePlaces(body)
	var gathers map[*ir.Ref]bool
	if mayGather {
		gathers = f.gathersIn(body)
	}
	wanted(func(r *ir.Ref, how ir.Use) {
		if how == ir.Address || f.InRegister(r) || lir.IsLinear(r) || r.Scalar == ir.Void || f.views.count() >= inherited+maxViews {
			return
		}
		holder := f.holderOf(r)
		lookUp := func(v *ir.Var) bool {
			if !f.lookUp(v, mayProbe) {
				return false
			}
			if mayGather && !stored[v] && (body == nil || gathers[r]) {
				f.askToGather(anchorOf(v), r)
			}
			return true
		}
		u := use{r, how == ir.Write}
		switch {
		case holder == nil || f.byPosition[u] != nil:
		case r.Base() == nil:
			if f.hasCPECode && f.staysInside(access{ref: r, size: r.Scalar.Size()}) {
				lookUp(holder)
			}
		case isRare[r] && f.isRegister(holder) && changed[holder]:
			if source := f.sources[holder]; source != nil {
				lookUp(source)
			}
		case isRare[r]: // the view serves the probe of its guard
			lookUp(holder)
		case f.isRegister(holder) && changed[holder]:
			if source := f.sources[holder]; source != nil && f.windowOf(r, u.write) == nil && lookUp(source) {
				f.openInBytes(windowKey{view: f.viewFor(source, u.write), size: r.Scalar.Size(), align: 1}, r)
			}
		case lookUp(holder):
			if l, hasLayout := f.layoutOf(r, isFixed); hasLayout {
				f.openByPosition(u, l)
			} else if f.windowOf(r, u.write) == nil {
				f.openInBytes(f.keyInBytes(r, u.write), r)
			}
		}
	})
}

// rarePlaces returns those that the slow versions in body use.
func (f *function) rarePlaces(body []ir.Stmt) map[*ir.Ref]bool {
	places := map[*ir.Ref]bool{}
	var search func(body []ir.Stmt)
	search = func(body []ir.Stmt) {
		for i := 0; i < len(body); i++ {
			label, _ := body[i].(*ir.Label)
			if end := f.SlowVersions[label]; end != nil {
				slow := body[i:][:slices.Index(body[i:], ir.Stmt(end))]
				ir.BodyRefs(slow, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) {
					if !f.InRegister(r) {
						places[r] = true
					}
				})
				i += len(slow)
			}
			for _, block := range ir.Blocks(body[i]) {
				search(*block)
			}
		}
	}
	search(body)
	return places
}

// maxViews bounds the values that must be kept through a loop.
const maxViews = 48

// viewFor returns the view for a load or a store that starts from v, or nil.
func (f *function) viewFor(v *ir.Var, write bool) *view {
	view := f.objects[anchorOf(v)]
	if view != nil && view.forReads != nil && !write {
		return view.forReads
	}
	return view
}

// entryFor pushes the offset of a pointer's entry in the object table.
func (f *function) entryFor(pointer ir.Expr) {
	if bits, isConst := ir.IntValue(pointer); isConst {
		f.I32(bits >> memory.AddressBits & (memory.MaxObjects - 1) << memory.ObjectShift)
	} else {
		f.expr(pointer)
		f.entryOf()
	}
}

// lookUp makes the view of a variable or of a pointer's object, and reports whether there is one.
func (f *function) lookUp(v *ir.Var, mayProbe bool) bool {
	if f.objects[anchorOf(v)] != nil {
		return true
	}
	if v.Storage == ir.Static && v.Global.Space == ir.LDM && !f.onCPE {
		return false
	}
	f.ignoringUnset(func() { f.objects[anchorOf(v)] = f.newView(v, mayProbe) })
	return true
}

func (f *function) newView(v *ir.Var, mayProbe bool) *view {
	var start, size, isLocal ir.Expr
	var entry wasm.Local
	switch {
	case f.isRegister(v):
		f.entryFor(ir.Get(v))
		entry = f.tee(wasm.I32)
		f.assertMapped(memory.ObjectTable + memory.ObjectDecl)
		field := func(offset int64) ir.Expr {
			f.Get(entry)
			f.Memory(wasm.I64Load, memory.ObjectTable+offset)
			return f.kept(ir.I64)
		}
		start = field(memory.ObjectStart)
		if f.makesPointers {
			start = f.materialize(ir.Bin(ir.Or, start, ir.Bin(ir.And, ir.BitsOf(ir.Get(v)), ir.Int64(memory.GuessBit))))
		}
		size = field(memory.ObjectSize)
		isLocal = ir.Int32(0)
		if f.onCPE {
			isLocal = f.materialize(ir.Bin(ir.Eq, ir.Bin(ir.And, start, ir.Int64(memory.MainBit)), ir.Int64(0)))
		}
	case v.Storage == ir.Static:
		start = ir.Int64(int64(f.staticStart(v.Global)))
		size = ir.Int64(v.Global.Size)
		isLocal = truth(f.isLocal(v))
	default:
		start = f.materialize(&ir.Bitcast{To: ir.I64, X: f.slots[v].pointer})
		size = ir.Int64(f.slots[v].size)
		isLocal = truth(f.isLocal(v))
	}
	surely, isKnown := ir.IntValue(isLocal)
	mayBeLocal, mayBeMain := !isKnown || surely != 0, surely == 0
	view := &view{start: start, wholeSize: size, shift: ir.Int32(0), isPlain: ir.Int32(0), isProbed: mayProbe && mayBeLocal}
	if mayBeMain {
		view.size = size
		if !f.isRegister(v) {
			f.entryFor(start)
			entry = f.spill(wasm.I32)
		}
		f.Get(entry)
		f.isUntracked()
		view.isPlain = f.kept(ir.I32)
		if f.scattered[v] {
			f.Get(entry)
			f.takesPoints()
			view.loggedSize = f.zeroUnless(f.kept(ir.I32), size)
		}
	}
	if mayBeLocal {
		f.loadCore(wasm.I32Load, cpe.CoreLocalBase)
		view.shift, view.localSize = f.zeroUnless(isLocal, f.kept(ir.I32)), f.zeroUnless(isLocal, size)
	}
	if view.isProbed {
		// A single word may be the reply of another CPE's transfer, which can come at any time.
		f.expr(ir.Bin(ir.Gt, view.localSize, ir.Int64(8)))
		f.If(wasm.I32)
		f.callProbe(start, size, nil)
		f.with32(wasm.I32Ne, 0)
		f.Else()
		f.expr(view.isPlain)
		f.End()
		view.isPlain = f.kept(ir.I32)
	}
	view.plainSize = f.zeroUnless(view.isPlain, size)
	f.keepUnflagged(view, view.isPlain, view.plainSize)
	return view
}

func truth(holds bool) ir.Expr {
	if holds {
		return ir.Int32(1)
	}
	return ir.Int32(0)
}

// keepUnflagged notes values that rely on the probe of a view, if it has had one.
func (f *function) keepUnflagged(v *view, values ...ir.Expr) {
	for _, value := range values {
		if v.isProbed {
			f.unflagged = append(f.unflagged, value.(*local))
		}
	}
}

// forgetUnflagged follows what gives local memory a flag.
func (f *function) forgetUnflagged() { f.zero(f.unflagged) }

func (f *function) zero(values []*local) {
	for _, value := range values {
		f.expr(ir.Zero(value.scalar))
		f.Set(value.Local)
	}
}

// kept pops a value of a type.
func (f *function) kept(s ir.Scalar) *local { return &local{f.spill(wasmType(s)), s} }

// zeroUnless evaluates an integer that is value if cond holds, and else 0.
func (f *function) zeroUnless(cond, value ir.Expr) ir.Expr {
	if holds, isConst := ir.IntValue(cond); isConst && holds != 0 {
		return value
	} else if isConst {
		return ir.Zero(value.Type())
	}
	f.expr(value)
	f.expr(ir.Zero(value.Type()))
	f.expr(cond)
	f.Op(wasm.Select)
	return f.kept(value.Type())
}

func (v *view) placeOf(pointer ir.Expr) ir.Expr {
	return ir.Bin(ir.Add, ir.Conv(ir.I32, pointer), v.shift)
}
