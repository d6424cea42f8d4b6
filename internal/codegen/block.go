package codegen

import (
	"swsim/internal/instrument"
	"swsim/internal/ir"
	"swsim/internal/machine"
	"swsim/internal/wasm"
)

func (f *function) copyBlock(s *ir.Copy) {
	f.withSize(s.Size, func(size ir.Expr) {
		f.onPlainBlocks([]*ir.Ref{s.Dst, s.Src}, size, func() {
			f.expr(ir.Conv(ir.I32, size))
			f.Copy()
		}, func() {
			f.place(access{ref: s.Src, block: size})
			from := &local{f.spill(wasm.I32), ir.I32}
			f.place(access{ref: s.Dst, block: size, write: true})
			f.callHost(machine.Site{Kind: machine.SiteCopy}, &local{f.spill(wasm.I32), ir.I32}, from, size)
		})
	})
}

func (f *function) fillBlock(s *ir.Fill) {
	f.withSize(s.Size, func(size ir.Expr) {
		fill := func() {
			f.passOn(s.Byte)
			f.expr(ir.Conv(ir.I32, size))
			f.Fill()
		}
		f.onPlainBlocks([]*ir.Ref{s.Dst}, size, fill, func() {
			f.place(access{ref: s.Dst, block: size, write: true})
			to := f.tee(wasm.I32)
			f.Get(core)
			f.with32(wasm.I32Add, machine.CoreSink)
			f.Op(wasm.I32Ne)
			f.If(wasm.None)
			f.Get(to)
			fill()
			f.End()
		})
	})
}

// onPlainBlocks generates plain, with the places of some blocks on the stack, for
// when no check has any interest in them, and checked for all other cases.
func (f *function) onPlainBlocks(blocks []*ir.Ref, size ir.Expr, plain, checked func()) {
	if f.terse || f.IsThrifty() || f.NoHoist || f.IsProfiled() {
		checked()
		return
	}
	done, slow := f.Block(wasm.None), f.Block(wasm.None)
	var places []wasm.Local
	for _, block := range blocks {
		r := f.evaluate(block)
		for _, x := range r.Index {
			if x.Extent != nil {
				f.expr(ir.Bin(ir.GeU, ir.Bin(ir.Sub, x.Sub, x.Lower), x.Extent))
				f.leaveIf(slow)
			}
		}
		f.probe(&instrument.Probe{Ptr: f.address(r), Size: size})
		places = append(places, f.tee(wasm.I32))
		f.rarelyNot(func() { f.Br(slow) })
	}
	f.Get(places...)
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
