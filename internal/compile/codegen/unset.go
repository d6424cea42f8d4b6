package codegen

import (
	"maps"
	"math"
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// unsetTracking follows unset integers through registers. Each
// register that may hold one has a second register with its origin, or 0.
// Floats need none of this, since an unset one is a NaN.
type unsetTracking struct {
	suspect map[*ir.Var]bool
	isSet   map[register]bool // those that are surely set where the code now is
	origins map[register]wasm.Local
	parts   map[*ir.Var][]*ir.Ref // of the variables that may be read before they are set
	// gather, if set, receives the origin of any unset operand of the expression at hand.
	gather *wasm.Local
	// allSet says that the code at hand is reached only with values that are set.
	allSet bool
	// setsBits says that the expression at hand may give some bits of an unset word their values.
	setsBits bool
}

func newUnsetTracking() unsetTracking {
	return unsetTracking{suspect: map[*ir.Var]bool{}, isSet: map[register]bool{}, origins: map[register]wasm.Local{}, parts: map[*ir.Var][]*ir.Ref{}}
}

// findUnset finds the registers that may be unset, and makes them so on entry.
func (f *function) findUnset() {
	early := f.readBeforeSet()
	f.suspectReceived()
	ir.BodyRefs(f.Body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) {
		if f.suspect[r.Var] && r.Scalar != ir.Void && !slices.ContainsFunc(f.parts[r.Var], func(part *ir.Ref) bool { return part.Offset == r.Offset }) {
			f.parts[r.Var] = append(f.parts[r.Var], r)
		}
	})
	for changed := true; changed; {
		changed = false
		ir.Walk(f.Body, func(s ir.Stmt) bool {
			if a, ok := s.(*ir.Assign); ok && f.InRegister(a.Dst) && !a.Dst.Scalar.IsFloat() && !f.suspect[a.Dst.Var] && !f.Guarded[a.Dst.Var] && f.mayBeUnset(a.Value) {
				f.suspect[a.Dst.Var] = true
				changed = true
			}
			return true
		})
	}
	for _, v := range early {
		f.unset(v)
	}
}

// readBeforeSet marks as suspect, and returns, the user's variables in registers
// that some path may read before it assigns them.
func (f *function) readBeforeSet() (early []*ir.Var) {
	var order []register // what is surely assigned here, oldest first
	isSet, atJump := map[register]bool{}, map[*ir.Label]int{}
	rewind := func(n int) {
		for ; len(order) > n; order = order[:len(order)-1] {
			delete(isSet, order[len(order)-1])
		}
	}
	var walk func(body []ir.Stmt)
	walk = func(body []ir.Stmt) {
		for _, s := range body {
			if unset, ok := s.(*ir.Unset); ok {
				maps.DeleteFunc(isSet, func(r register, _ bool) bool { return r.v == unset.Var })
				continue
			}
			ir.StmtRefs(s, func(r *ir.Ref, use ir.Use) {
				key := register{r.Var, r.Offset}
				switch {
				case !f.InRegister(r) || r.Var.Role == ir.Temporary || slices.Contains(f.Params, r.Var) || isSet[key]:
				case use == ir.Write:
					order = append(order, key)
					isSet[key] = true
				case !f.suspect[r.Var]:
					early = append(early, r.Var)
					f.suspect[r.Var] = true
				}
			})
			for _, label := range ir.Targets(s) {
				if n, seen := atJump[label]; !seen || len(order) < n {
					atJump[label] = len(order)
				}
			}
			if label, ok := s.(*ir.Label); ok {
				if n, seen := atJump[label]; seen {
					rewind(n)
				}
			}
			for _, block := range ir.Blocks(s) {
				before := len(order)
				walk(*block)
				rewind(before)
				for label, n := range atJump {
					if n > before {
						atJump[label] = before
					}
				}
			}
		}
	}
	walk(f.Body)
	return early
}

// origin returns the number for the unset values of a variable, which may be nil.
func (f *function) origin(v *ir.Var) memory.OriginID {
	if v == nil {
		return f.originID(memory.Origin{Pos: f.pos, How: "allocated on the stack here", InMain: !f.onCPE})
	}
	return f.originID(originOfVariable(v, f.Side))
}

func originOfVariable(v *ir.Var, side ir.Side) memory.Origin {
	if side == ir.MPE {
		return memory.Origin{Name: v.Name, Pos: v.Pos, How: "declared here, and starts unset", InMain: true}
	}
	return memory.Origin{Name: v.Name, Pos: v.Pos, How: "declared here, and starts unset on each CPE"}
}

// numberOrigins numbers the program's variables beforehand, so that the bits of an unset value do not
// depend on how it is optimised. Those of the CPEs come first, in case the numbers run out.
func (g *generator) numberOrigins(funcs []*ir.Func) {
	g.originIDs = map[memory.Origin]memory.OriginID{}
	for _, side := range []ir.Side{ir.CPE, ir.MPE} {
		for _, f := range funcs {
			for _, v := range f.Vars {
				if f.Side == side && v.Storage == ir.Auto && v.Role != ir.Temporary && len(g.image.Origins) < memory.MaxOrigins/4 {
					g.originID(originOfVariable(v, side))
				}
			}
		}
	}
}

// originID returns the number of an origin. The last two numbers are for those without a name.
func (g *generator) originID(origin memory.Origin) memory.OriginID {
	id, known := g.originIDs[origin]
	if known {
		return id
	}
	nameless := memory.Origin{InMain: origin.InMain}
	if len(g.image.Origins) >= g.image.OriginRoom-2 && origin != nameless {
		return g.originID(nameless)
	}
	id = memory.OriginID(len(g.image.Origins))
	g.originIDs[origin] = id
	g.image.Origins = append(g.image.Origins, origin)
	return id
}

func (f *function) unset(v *ir.Var) {
	if slot, inFrame := f.slots[v]; inFrame {
		f.unsetMemory(slot.pointer, ir.Int64(slot.size), v)
		return
	}
	for _, part := range f.parts[v] {
		f.unsetValue(part.Scalar.Value(), f.origin(v))
		f.setRegister(part)
		delete(f.holders, register{v, part.Offset})
		if !part.Scalar.IsFloat() {
			f.I32(int64(f.origin(v)))
			f.Set(f.originOf(part))
			delete(f.isSet, register{v, part.Offset})
		}
	}
}

// unsetValue pushes what unset memory would hold.
func (f *function) unsetValue(t ir.Scalar, origin memory.OriginID) {
	word := memory.UnsetWord(origin)
	switch both := uint64(word) * (1<<32 + 1); t {
	case ir.F32:
		f.F32(math.Float32frombits(word))
	case ir.F64:
		f.F64(math.Float64frombits(both))
	default:
		f.expr(ir.IntOf(t, int64(both)))
	}
}

func (f *function) originOf(r *ir.Ref) wasm.Local {
	key := register{r.Var, r.Offset}
	if _, declared := f.origins[key]; !declared {
		f.origins[key] = f.NewLocal(wasm.I32)
	}
	return f.origins[key]
}

// mayBeUnset reports whether an unset integer may go into the value of e.
func (f *function) mayBeUnset(e ir.Expr) (may bool) {
	if f.allSet {
		return false
	}
	ir.Inspect(e, func(e ir.Expr) bool {
		load, isLoad := e.(*ir.Load)
		if isLoad && !load.Ref.Scalar.IsFloat() {
			r := load.Ref
			may = may || f.isSuspect(r) || f.mayHaveFlags(r) || f.testsValue(r)
		}
		return !isLoad && !may
	})
	return may
}

// mayHaveFlags reports whether r is a checked access that may be to local memory.
func (f *function) mayHaveFlags(r *ir.Ref) bool {
	return f.onCPE && !f.InRegister(r) && !lir.IsLinear(r) && (r.Base() != nil || f.isLocal(r.Var))
}

// noteRegister gathers the origin of a register that has been read.
func (f *function) noteRegister(r *ir.Ref) {
	if f.gather != nil && f.isSuspect(r) {
		f.Get(f.originOf(r), *f.gather, f.originOf(r))
		f.Op(wasm.Select)
		f.Set(*f.gather)
	}
}

// noteLoad gathers the origin that the host may have left after checking a load.
func (f *function) noteLoad(r *ir.Ref) {
	if !f.mayBeUnset(&ir.Load{Ref: r}) {
		return
	}
	if f.gather != nil {
		f.loadCore(wasm.I32Load, cpe.CoreUnset)
		f.Get(*f.gather, f.tee(wasm.I32))
		f.Op(wasm.Select)
		f.Set(*f.gather)
	}
	f.storeCore(wasm.I32Store, cpe.CoreUnset, func() { f.I32(0) })
}

func (f *function) ignoringUnset(generate func()) {
	outer := f.gather
	f.gather = nil
	generate()
	f.gather = outer
}

// following pushes e. If it may be an unset integer, origin tells at run time.
// A float that is made from an unset integer becomes an unset float.
func (f *function) following(e ir.Expr) (origin wasm.Local, mayBeUnset bool) {
	if !f.mayBeUnset(e) {
		f.ignoringUnset(func() { f.expr(e) })
		return 0, false
	}
	outer := f.gather
	if only := f.onlySuspect(e); only != nil {
		f.Get(f.originOf(only))
		f.gather, origin = nil, f.spill(wasm.I32)
	} else {
		f.I32(0)
		f.gather, origin = &origin, f.spill(wasm.I32)
	}
	f.expr(e)
	f.gather = outer
	if !e.Type().IsFloat() {
		return origin, true
	}
	f.Get(origin)
	f.with32(wasm.I32Or, int64(memory.UnsetWord(0)))
	f.Op(wasm.F32ReinterpretI32)
	if e.Type() == ir.F64 {
		f.Op(wasm.F64PromoteF32)
	}
	f.Get(origin)
	f.Op(wasm.I32Eqz, wasm.Select)
	return 0, false
}

// selecting pushes one of two integers with no branch, and gathers the origin of that one alone.
func (f *function) selecting(choice wasm.Local, first, second ir.Expr) {
	if f.gather != nil && (f.mayBeUnset(first) || f.mayBeUnset(second)) {
		f.pushOrigin(first)
		f.pushOrigin(second)
		f.Get(choice)
		f.Op(wasm.Select)
		f.Get(*f.gather, f.tee(wasm.I32))
		f.Op(wasm.Select)
		f.Set(*f.gather)
	}
	f.ignoringUnset(func() {
		f.expr(first)
		f.expr(second)
	})
	f.Get(choice)
	f.Op(wasm.Select)
}

// pushOrigin pushes the origin of an integer that costs little to evaluate, or 0.
func (f *function) pushOrigin(e ir.Expr) {
	origin, mayBeUnset := f.following(e)
	f.Op(wasm.Drop)
	if mayBeUnset {
		f.Get(origin)
	} else {
		f.I32(0)
	}
}

// onlySuspect returns the register whose origin is that of e, if that is plain to see.
func (f *function) onlySuspect(e ir.Expr) (only *ir.Ref) {
	switch e := e.(type) {
	case *ir.Load:
		if f.InRegister(e.Ref) {
			return e.Ref
		}
	case *ir.Convert:
		return f.onlySuspect(e.X)
	case *ir.Binary:
		if e.Op != ir.And && !f.mayBeUnset(e.Y) {
			return f.onlySuspect(e.X)
		}
	}
	return nil
}

// setOrigin follows an assignment to a register.
func (f *function) setOrigin(r *ir.Ref, origin wasm.Local, mayBeUnset bool) {
	if !f.suspect[r.Var] || r.Scalar.IsFloat() {
		return
	}
	if len(f.isSet) > maxKnownSet {
		clear(f.isSet)
	}
	if key := (register{r.Var, r.Offset}); mayBeUnset {
		f.Get(origin)
		delete(f.isSet, key)
	} else {
		f.I32(0)
		f.isSet[key] = true
	}
	f.Set(f.originOf(r))
}

// noteSet follows a test that some registers are set. A C compiler then drops the tests of all that is made from them.
func (f *function) noteSet(registers []*ir.Ref) {
	for _, r := range registers {
		if f.isSuspect(r) {
			f.setOrigin(r, 0, false)
		}
	}
}

// maxKnownSet bounds what each branch has to copy.
const maxKnownSet = 32

func (f *function) isSuspect(r *ir.Ref) bool {
	return f.suspect[r.Var] && !r.Scalar.IsFloat() && !f.isSet[register{r.Var, r.Offset}]
}

// perhaps generates code that may be skipped.
func (f *function) perhaps(generate func()) {
	before := maps.Clone(f.isSet)
	generate()
	maps.DeleteFunc(f.isSet, func(r register, _ bool) bool { return !before[r] })
}

// repeating precedes code that may run again after all of body.
func (f *function) repeating(body ...ir.Stmt) {
	if len(f.isSet) > 0 {
		ir.BodyRefs(body, func(s ir.Stmt, r *ir.Ref, use ir.Use) {
			if use != ir.Read && f.suspect[r.Var] {
				maps.DeleteFunc(f.isSet, func(part register, _ bool) bool { return part.v == r.Var })
			}
		})
	}
}

// deciding pushes a value that decides something, and reports it if it is unset.
func (f *function) deciding(what string, e ir.Expr) { f.decidingOr(what, e, nil) }

// decidingOr is deciding, with a stand-in for the value if it is unset. It keeps
// an unset bound from making a loop run for hours.
func (f *function) decidingOr(what string, e, standIn ir.Expr) {
	origin, mayBeUnset := f.following(e)
	if !mayBeUnset {
		return
	}
	f.reportUnset(what, origin)
	if standIn != nil {
		f.expr(standIn)
		f.Get(origin)
		f.Op(wasm.I32Eqz, wasm.Select)
	}
}

// reportUnset reports the first of some origins that is not 0.
func (f *function) reportUnset(what string, origins ...wasm.Local) {
	if len(origins) == 0 {
		return
	}
	f.Get(origins[0])
	for _, origin := range origins[1:] {
		f.Get(origin)
		f.Op(wasm.I32Or)
	}
	f.rarely(func() {
		f.Get(core)
		f.I32(int64(f.newSite(exe.Site{Kind: exe.SiteUnset, What: what}).ID))
		f.Get(origins...)
		for _, origin := range slices.Backward(origins[:len(origins)-1]) {
			f.Get(origin)
			f.Op(wasm.Select)
		}
		f.Call(f.helper(helper{kind: reportHelper}))
	})
}

// anyUnset pushes whether one of some registers is unset, if it reports that one may be.
func (f *function) anyUnset(registers []*ir.Ref) (may bool) {
	for _, r := range registers {
		if f.isSuspect(r) {
			f.Get(f.originOf(r))
			if may {
				f.Op(wasm.I32Or)
			}
			may = true
		}
	}
	return may
}

// unlessUnset pushes an integer, or 0 if it is unset.
func (f *function) unlessUnset(e ir.Expr) {
	if origin, mayBeUnset := f.following(e); mayBeUnset {
		f.expr(ir.Zero(e.Type()))
		f.Get(origin)
		f.Op(wasm.I32Eqz, wasm.Select)
	}
}
