package codegen

import (
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/ldm"
)

// Serve (core i32) is what a debug build exports, and never returns. It calls the host with
// site 0, runs the function in CoreEntry, and starts over.
const Serve = "serve"

// maxHomeSize is more than any variable that is split into registers.
const maxHomeSize = 4096

// A debugFrame holds the scalars that the user can name, where the debugger can
// read and change them. Only the fast version of a nest keeps them in registers.
type debugFrame struct {
	layout    *exe.FrameLayout
	place     wasm.Local
	size      int64
	marks     wasm.Local // where those of its points start, whose sites are numbered in a row
	inFast    bool
	isReached bool // since the start of the innermost loop
}

// startDebugBuild sends every host call through ImportAgain.
func (g *generator) startDebugBuild() {
	g.hasCPECode = true // so that every access looks for a watcher
	g.host = g.module.Declare(g.thunkSignature)
	c := emitter{Code: wasm.NewCode(wasm.I32, wasm.I32)}
	repeat := c.Loop()
	c.Get(core, 1)
	c.Call(uint32(ImportAgain))
	c.BrIf(repeat)
	c.End()
	g.module.Define(g.host, c.Code)

	serve := g.module.Declare(g.module.Signature([]wasm.Type{wasm.I32}, nil))
	c = emitter{Code: wasm.NewCode(wasm.I32)}
	repeat = c.Loop()
	c.Get(core)
	c.I32(0)
	c.Call(g.host)
	c.Get(core)
	c.I32(0)
	c.loadCore(wasm.I32Load, cpe.CoreEntry)
	c.CallIndirect(g.thunkSignature)
	c.Br(repeat)
	c.End()
	g.module.Define(serve, c.Code)
	g.exports[Serve] = serve
}

// layOutDebugFrame gives room to each named variable, and to those that its
// address and bounds are read from.
func (f *function) layOutDebugFrame() (size int64) {
	layout := &exe.FrameLayout{Func: f.source, Code: f.Debugging.Code, Points: f.Debugging.Points,
		Homes: map[*ir.Var]uint32{}, Slots: map[*ir.Var]uint32{}}
	f.debug.layout = layout
	size = exe.FrameHeader
	for _, p := range layout.Points {
		p.Frame, p.Site = layout, f.newSite(exe.Site{Kind: exe.SitePoint, Pos: p.Site.Pos, Point: p})
	}
	if f.Library {
		return 0
	}
	seen := map[*ir.Var]bool{nil: true}
	var add func(v *ir.Var)
	add = func(v *ir.Var) {
		if seen[v] {
			return
		}
		seen[v] = true
		switch {
		case f.InMemory[v]:
			layout.Slots[v] = uint32(size)
			size = size + 8
		case v.Storage == ir.Auto && len(v.Dims) == 0 && v.Type.Size <= maxHomeSize:
			layout.Homes[v], size = uint32(size), size+ldm.RoundUp(v.Type.Size, 8)
		}
		needed := []ir.Expr{v.Addr, v.Length}
		for _, d := range v.Dims {
			needed = append(needed, d.Lower, d.Extent, d.Stride)
		}
		for _, e := range needed {
			ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) { add(r.Var) })
		}
	}
	for _, v := range slices.Concat(f.Args, f.Params, f.Vars) {
		if v.Name != "" && !slices.Contains(layout.Vars, v) {
			layout.Vars = append(layout.Vars, v)
			add(v)
		}
	}
	return size
}

// enterDebugFrame follows enterFrames.
func (f *function) enterDebugFrame() {
	size := f.layOutDebugFrame()
	f.I32(cpe.PointMarks + f.pointSite(f.Debugging.Entry))
	f.debug.marks = f.spill(wasm.I32)
	f.reached = append(f.reached, f.debug.marks)
	if f.Library {
		return
	}
	f.loadCore(wasm.I32Load, cpe.CoreFrameEnd)
	place := f.tee(wasm.I32)
	f.debug.place, f.debug.size, f.reached = place, size, append(f.reached, place)
	f.with32(wasm.I32Add, size)
	end := f.tee(wasm.I32)
	f.loadCore(wasm.I32Load, cpe.CoreFrameLimit)
	f.Op(wasm.I32GtU)
	f.If(wasm.None)
	f.callHost(exe.Site{Kind: exe.SiteStack}, ir.Int64(size), ir.Int64(privateStack))
	f.End()
	for at := size - 8; at >= exe.FrameHeader; at -= 8 {
		f.storeFrame(wasm.I64Store, at, func() { f.I64(0) })
	}
	f.storeFrame(wasm.I32Store, exe.FrameSite, func() { f.I32(f.pointSite(f.Debugging.Entry)) })
	f.storeFrame(wasm.I32Store, exe.FrameParent, func() { f.loadCore(wasm.I32Load, cpe.CoreFrame) })
	f.storeCore(wasm.I32Store, cpe.CoreFrame, func() { f.Get(place) })
	f.storeCore(wasm.I32Store, cpe.CoreFrameEnd, func() { f.Get(end) })
	for v, offset := range f.debug.layout.Slots {
		f.storeFrame(wasm.I64Store, int64(offset), func() { f.expr(f.slots[v].pointer) })
	}
	f.showUnset()
	for i, p := range f.Params {
		if offset, isHomed := f.debug.layout.Homes[p]; isHomed {
			f.storeFrame(storeOps[p.Type.Scalar()], int64(offset), func() { f.Get(wasm.Local(i + 1)) })
		}
	}
}

// showUnset gives the user's scalars an unset value for the debugger, also those that the program always assigns first.
func (f *function) showUnset() {
	for _, v := range f.Vars {
		offset, isHomed := f.debug.layout.Homes[v]
		for at := int64(0); isHomed && v.Role != ir.Temporary && v.Type.Size >= 4 && at < v.Type.Size; at += 8 {
			f.storeFrame(wasm.I64Store, int64(offset)+at, func() { f.unsetValue(ir.I64, f.origin(v)) })
		}
	}
}

// leaveDebugFrame precedes leaveFrames.
func (f *function) leaveDebugFrame() {
	f.point(f.Debugging.Exit)
	extend := func(mark, field int64, load, store, beyond wasm.Op) {
		f.storeCore(store, mark, func() {
			for range 2 {
				f.loadCore(load, field)
				f.loadCore(load, mark)
			}
			f.Op(beyond, wasm.Select)
		})
	}
	if f.frames[mainStack].used || f.frames[privateStack].used {
		extend(cpe.CoreLowStack, cpe.CoreStack, wasm.I64Load, wasm.I64Store, wasm.I64LtS)
		extend(cpe.CoreLowPrivate, cpe.CorePrivate, wasm.I64Load, wasm.I64Store, wasm.I64LtS)
		extend(cpe.CoreHighObject, cpe.CoreNextObject, wasm.I32Load, wasm.I32Store, wasm.I32GtU)
	}
	if f.Library {
		return
	}
	if len(f.results) == 1 {
		f.storeCore(storeOps[f.Results[0].Value()], cpe.CoreResult, func() { f.Get(f.results[0]) })
	}
	f.storeCore(wasm.I32Store, cpe.CoreFrameEnd, func() { f.Get(f.debug.place) })
	f.storeCore(wasm.I32Store, cpe.CoreFrame, func() {
		f.Get(f.debug.place)
		f.Memory(wasm.I32Load, exe.FrameParent)
	})
}

func (f *function) storeFrame(op wasm.Op, offset int64, value func()) {
	f.Get(f.debug.place)
	value()
	f.Memory(op, offset)
}

// home returns the offset of a register in the debug frame, if it lives there now.
func (f *function) home(r *ir.Ref) (offset int64, ok bool) {
	if f.debug.layout == nil || f.debug.inFast {
		return 0, false
	}
	start, ok := f.debug.layout.Homes[r.Var]
	return int64(start) + r.Offset, ok
}

// getRegister pushes a register.
func (f *function) getRegister(r *ir.Ref) {
	if offset, isHomed := f.home(r); isHomed {
		f.Get(f.debug.place)
		f.Memory(loadOps[r.Scalar], offset)
	} else {
		f.Get(f.register(r))
	}
}

// setRegister pops into a register.
func (f *function) setRegister(r *ir.Ref) {
	f.Set(f.register(r))
	if offset, isHomed := f.home(r); isHomed {
		f.storeFrame(storeOps[r.Scalar], offset, func() { f.Get(f.register(r)) })
	}
}

func (f *function) pointSite(p *ir.Point) int64 { return int64(f.Debugging.Points[p.Number].Site.ID) }

func (f *function) loadMarks(p *ir.Point) {
	f.Get(f.debug.marks)
	f.Memory(wasm.I32Load8U, int64(p.Number))
}

func (f *function) point(p *ir.Point) {
	if !f.debug.isReached {
		f.debug.isReached = true
		f.Get(f.debug.marks)
		f.assertMapped(int64(len(f.Debugging.Points)))
		f.Get(f.debug.place)
		f.assertMapped(f.debug.size)
	}
	f.loadMarks(p)
	f.loadCore(wasm.I32Load, cpe.CoreMask)
	f.Op(wasm.I32And)
	f.loadCore(wasm.I64Load, cpe.CoreFuel)
	f.with64(wasm.I64Sub, 1)
	fuel := f.spill(wasm.I64)
	f.storeCore(wasm.I64Store, cpe.CoreFuel, func() { f.Get(fuel) })
	f.Get(fuel)
	f.Op(wasm.I64Eqz, wasm.I32Or)
	f.If(wasm.None)
	f.Get(core)
	f.I32(f.pointSite(p))
	f.Call(f.host)
	f.End()
	if !f.Debugging.Points[p.Number].Quiet {
		f.storeFrame(wasm.I32Store, exe.FrameSite, func() { f.I32(f.pointSite(p)) })
	}
}

// mustNotLog pushes whether the debugger wants each access checked at once.
func (c emitter) mustNotLog() {
	c.loadCore(wasm.I32Load, cpe.CoreMask)
	c.with32(wasm.I32And, cpe.MarkUnlogged)
}

func (f *function) unwatched(e *lir.Unwatched) {
	f.I32(cpe.MarkNest)
	if e.Checked {
		f.with32(wasm.I32Or, cpe.MarkChecked)
	}
	for _, p := range e.Points {
		f.loadMarks(p)
		f.Op(wasm.I32Or)
	}
	f.loadCore(wasm.I32Load, cpe.CoreMask)
	f.Op(wasm.I32And, wasm.I32Eqz)
	f.loadCore(wasm.I64Load, cpe.CoreFuel)
	f.expr(e.Steps)
	f.Op(wasm.I64GtS, wasm.I32And)
	f.loadCore(wasm.I64Load, cpe.CoreCycles)
	f.expr(e.Cycles)
	f.Op(wasm.I64Add)
	f.loadCore(wasm.I64Load, cpe.CoreDeadline)
	f.Op(wasm.I64LeS, wasm.I32And)
}

// eachHomed visits once each register of the debug frame that body uses, or only
// each that it writes.
func (f *function) eachHomed(body []ir.Stmt, onlyWritten bool, visit func(*ir.Ref)) {
	seen := map[register]bool{}
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, use ir.Use) {
		key := register{r.Var, r.Offset}
		if _, isHomed := f.home(r); isHomed && r.Scalar != ir.Void && !seen[key] && (use == ir.Write || !onlyWritten) {
			seen[key] = true
			visit(r)
		}
	})
}

func (f *function) enterFast(s *lir.EnterFast) {
	f.eachHomed(s.Body, false, func(r *ir.Ref) {
		f.getRegister(r)
		f.Set(f.register(r))
	})
	f.debug.inFast = true
}

func (f *function) leaveFast(s *lir.LeaveFast) {
	f.debug.inFast = false
	f.eachHomed(s.Body, true, func(r *ir.Ref) {
		f.Get(f.register(r))
		f.setRegister(r)
	})
	f.storeCore(wasm.I64Store, cpe.CoreFuel, func() {
		f.loadCore(wasm.I64Load, cpe.CoreFuel)
		f.ignoringUnset(func() { f.expr(s.Steps) })
		f.Op(wasm.I64Sub)
	})
}
