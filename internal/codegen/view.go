package codegen

import (
	"swsim/internal/instrument"
	"swsim/internal/ir"
	"swsim/internal/machine"
	"swsim/internal/wasm"
)

// A view is the window of an object that needs no check but its bounds. A loop
// without calls looks it up once for each pointer that it does not change.
type view struct {
	start wasm.Local
	// limit is the size less 7, so that an access of n bytes must start below limit+8-n.
	limit wasm.Local
}

// viewVariable returns the register that holds the pointer that r starts from, or nil.
func viewVariable(r *ir.Ref) *ir.Var {
	if r.Base() == nil {
		return nil
	}
	return ir.VarOf(r.Base())
}

func (f *function) withViews(loop ir.Stmt, generate func()) {
	body := []ir.Stmt{loop}
	if f.compact || f.crowded || hasCalls(body) || f.Debugging != nil && !f.debug.inFast { // a stop may set a watchpoint
		generate()
		return
	}
	outer, views := f.views, map[*ir.Var]*view{}
	changed := map[*ir.Var]bool{}
	var pointers []*ir.Var
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		changed[r.Var] = changed[r.Var] || use == ir.Write
		if v := viewVariable(r); v != nil && use != ir.Address && v.Storage == ir.Auto && !f.InMemory[v] {
			pointers = append(pointers, v)
		}
	})
	for _, v := range pointers {
		if changed[v] || views[v] != nil {
			continue
		}
		if views[v] = outer[v]; views[v] == nil {
			views[v] = f.lookUpView(v)
		}
	}
	f.views = views
	generate()
	f.views = outer
}

func (f *function) lookUpView(pointer *ir.Var) *view {
	f.Get(f.register(ir.VarRef(pointer, f.pos)))
	f.entryOf()
	entry := f.tee(wasm.I32)
	f.Memory(wasm.I64Load, machine.ObjectTable+machine.ObjectSize)
	size := f.spill(wasm.I64)
	// An object that will not do gets a window at an address that no pointer has.
	f.Get(size)
	f.with64(wasm.I64GeS, 8)
	f.Get(entry)
	f.isQuiet()
	f.Op(wasm.I32And)
	usable := f.spill(wasm.I32)
	f.Get(entry)
	f.Memory(wasm.I64Load, machine.ObjectTable+machine.ObjectStart)
	f.I64(-1 << 62)
	f.Get(usable)
	f.Op(wasm.Select)
	start := f.spill(wasm.I64)
	f.Get(size)
	f.with64(wasm.I64Sub, 7)
	f.I64(0)
	f.Get(usable)
	f.Op(wasm.Select)
	return &view{start, f.spill(wasm.I64)}
}

// probe evaluates a Probe. Within a loop that has a view of the object, the
// common case needs no call, which matters to short inner loops.
func (f *function) probe(e *instrument.Probe) {
	f.unlessUnset(e.Ptr)
	p := f.spill(wasm.I64)
	f.ignoringUnset(func() { f.expr(e.Size) })
	size, done := f.spill(wasm.I64), f.Block(wasm.I32)
	if view := f.views[ir.VarOf(e.Base)]; view != nil {
		f.Get(p)
		f.Op(wasm.I32WrapI64)
		f.Get(p, view.start)
		f.Op(wasm.I64Sub)
		offset := f.tee(wasm.I64)
		f.Get(view.limit)
		f.with64(wasm.I64Add, 7)
		f.Get(size)
		f.Op(wasm.I64Sub)
		f.Get(offset)
		f.Op(wasm.I64Sub, wasm.I64Or)
		f.with64(wasm.I64GeS, 0)
		f.BrIf(done)
		f.Op(wasm.Drop)
	}
	f.Get(core, p, size)
	f.Call(f.helper(helper{kind: probeHelper}))
	f.End()
}
