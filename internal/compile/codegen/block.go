package codegen

import (
	"slices"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
	"swsim/internal/rt/catalog"
	"swsim/ldm"
)

func (f *function) copyBlock(s *ir.Copy) {
	f.withSize(s.Size, func(size ir.Expr) {
		f.onPlainBlocks(s.Dst, s.Src, size, nil, func() { f.move(size) }, func() {
			f.place(access{ref: s.Src, block: size})
			from := &local{f.spill(wasm.I32), ir.I32}
			f.place(access{ref: s.Dst, block: size, write: true})
			f.callHost(exe.Site{Kind: exe.SiteCopy}, &local{f.spill(wasm.I32), ir.I32}, from, size)
		})
	})
}

func (f *function) fillBlock(s *ir.Fill) {
	f.withSize(s.Size, func(size ir.Expr) {
		fill := func() { f.fill(s.Byte, size) }
		f.onPlainBlocks(s.Dst, nil, size, nil, fill, func() {
			f.place(access{ref: s.Dst, block: size, write: true})
			to := f.tee(wasm.I32)
			f.Get(core)
			f.with32(wasm.I32Add, cpe.CoreSink)
			f.Op(wasm.I32Ne)
			f.If(wasm.None)
			f.Get(to)
			fill()
			f.End()
		})
	})
}

// move pops the places of a target and a source.
func (f *function) move(size ir.Expr) {
	f.expr(ir.Conv(ir.I32, size))
	f.Copy()
}

// fill pops the place of a target.
func (f *function) fill(value, size ir.Expr) {
	f.passOn(value)
	f.expr(ir.Conv(ir.I32, size))
	f.Fill()
}

// isBlockCall reports whether a call is worth blockCall, and has the types that it expects.
func (f *function) isBlockCall(s *ir.Call, args []ir.Expr) bool {
	callee := catalog.Lookup(s.Func)
	if !callee.Has(catalog.CopiesBlock|catalog.FillsBlock) || len(s.Results) > 0 && s.Results[0].Type.Scalar() != ir.Ptr {
		return false
	}
	fits := slices.EqualFunc(args, callee.Params, func(arg ir.Expr, param catalog.Param) bool { return param.Takes(arg.Type()) })
	return fits && args[2].Type() == ir.I64 && args[1].Type() != ir.I64 && (f.hot || f.onCPE) && !f.spins
}

// blockCall generates such a call, whose arguments are materialized. It leaves all but the
// plain cases to the host.
func (f *function) blockCall(site exe.Site, s *ir.Call, args []ir.Expr) {
	to, size := ir.Deref(args[0], 0, ir.Void, s.Pos), args[2]
	var from *ir.Ref
	isOdd := ir.Bin(ir.GeU, ir.Bin(ir.Sub, size, ir.Int64(1)), ir.Int64(memory.MaxData))
	if catalog.Lookup(s.Func).Has(catalog.CopiesBlock) {
		from = ir.Deref(args[1], 0, ir.Void, s.Pos)
		distance := ir.Bin(ir.Sub, ir.Conv(ir.I64, args[0]), ir.Conv(ir.I64, args[1]))
		isOdd = ir.Bin(ir.Or, isOdd, ir.Bin(ir.LtU, ir.Bin(ir.Add, distance, size), ir.Bin(ir.Add, size, size))) // they may overlap
	}
	f.onPlainBlocks(to, from, size, isOdd, func() {
		if from == nil {
			f.fill(args[1], size)
		} else {
			f.move(size)
		}
		f.addCycles(ir.Int64(cpe.CallCycles))
		f.storeArgs(args[:1])
	}, func() { f.callHost(site, args...) })
}

// onPlainBlocks generates plain, with the places of a target and perhaps a source on the
// stack, for when no check has any interest in them and unless is nil or false. It generates
// checked for all other cases.
func (f *function) onPlainBlocks(to, from *ir.Ref, size, unless ir.Expr, plain, checked func()) {
	if f.outOfLine || f.lessCode || f.NoHoist || f.IsProfiled() {
		checked()
		return
	}
	done, slow := f.Block(wasm.None), f.Block(wasm.None)
	if unless != nil {
		f.expr(unless)
		f.leaveIf(slow)
	}
	probe := func(block *ir.Ref, tolerates int64) wasm.Local {
		r := f.evaluate(block)
		for _, x := range r.Index {
			if x.Extent != nil {
				f.expr(ir.Bin(ir.GeU, ir.Bin(ir.Sub, x.Sub, x.Lower), x.Extent))
				f.leaveIf(slow)
			}
		}
		f.probe(&lir.Probe{Ptr: f.address(r), Size: size, Tolerates: ir.Int32(tolerates)})
		place := f.tee(wasm.I32)
		f.rarelyNot(func() { f.Br(slow) })
		return place
	}
	var source []wasm.Local
	if from != nil {
		source = append(source, probe(from, lir.Reads|int64(ldm.Clean)))
	}
	f.Get(probe(to, lir.Claims|int64(ldm.StoreClears)))
	f.Get(source...)
	plain()
	f.Br(done)
	f.End()
	checked()
	f.End()
}

// withSize generates body for a size that is positive, and nothing for any other.
func (f *function) withSize(e ir.Expr, body func(size ir.Expr)) {
	f.deciding("the size of a copy", e)
	size := f.tee(wasm.I64)
	f.with64(wasm.I64GtS, 0)
	f.If(wasm.None)
	body(&local{size, ir.I64})
	f.End()
}
