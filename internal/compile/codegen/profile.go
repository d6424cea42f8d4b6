package codegen

import (
	"cmp"
	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// count adds to a counter of the current line.
func (f *function) count(kind exe.CounterKind, variable string, amount int64) {
	f.addTo(exe.Counter{Kind: kind, Line: source.Pos{File: f.pos.File, Line: f.pos.Line}, Variable: variable}, ir.Int64(amount))
}

// countOnMPE adds cycles to the nest at hand, if this is the MPE's code in a profile build.
func (f *function) countOnMPE(cycles ir.Expr) {
	if f.Nests == nil {
		return
	}
	nest := f.Nests[f.pos.WholeLine()]
	f.addTo(exe.Counter{Kind: exe.CountsMPECycles, Line: nest, Routine: cmp.Or(f.Inlined[nest], f.source)}, cycles)
}

func (f *function) addTo(counter exe.Counter, amount ir.Expr) {
	place, known := f.counters[counter]
	if !known {
		if len(f.image.Counters) == cpe.MaxCounters {
			f.diags.Errorf(diag.Limit, source.Pos{}, "the program is too large to profile: the limit is %d counters", cpe.MaxCounters)
			return
		}
		if f.counters == nil {
			f.counters = map[exe.Counter]int64{}
		}
		place = cpe.CounterPlace(len(f.image.Counters))
		f.counters[counter] = place
		f.image.Counters = append(f.image.Counters, counter)
	}
	f.I32(0)
	f.I32(0)
	f.Memory(wasm.I64Load, place)
	f.ignoringUnset(func() { f.expr(amount) })
	f.Op(wasm.I64Add)
	f.Memory(wasm.I64Store, place)
}

func (f *function) tally(s *lir.Tally) {
	f.count(exe.CountsCycles, "", s.Cycles)
	f.charge(ir.Int64(s.Cycles))
}

func (f *function) addCount(s *lir.Count) {
	f.addTo(exe.Counter{Kind: s.Kind, Line: source.Pos{File: s.Pos.File, Line: s.Pos.Line}, Variable: s.Variable}, ir.Get(s.Amount))
	f.addCycles(ir.Bin(ir.Mul, ir.Get(s.Amount), ir.Int64(s.Cycles)))
}

// countDirect charges an access if base, which is materialized, is in main memory.
func (f *function) countDirect(a access, base ir.Expr) {
	kind := exe.CountsLoads
	if a.write {
		kind = exe.CountsStores
	}
	f.ignoringUnset(func() { f.expr(base) })
	f.with64(wasm.I64And, cpe.SegmentBits)
	f.with64(wasm.I64Ne, 0)
	f.If(wasm.None)
	f.count(kind, a.ref.Name(), 1)
	f.addCycles(ir.Int64(cpe.GlobalCycles))
	f.End()
}

// notePeakLDM follows the making of a frame.
func (f *function) notePeakLDM() {
	f.I64(f.Chip.LDMSize)
	f.loadCore(wasm.I64Load, cpe.CoreStack)
	f.Op(wasm.I64Sub)
	f.loadCore(wasm.I64Load, cpe.CoreStackLimit)
	f.Op(wasm.I64Add)
	used := f.tee(wasm.I64)
	f.I32(0)
	f.Memory(wasm.I64Load, cpe.PeakLDM)
	f.Op(wasm.I64GtS)
	f.If(wasm.None)
	f.I32(0)
	f.Get(used)
	f.Memory(wasm.I64Store, cpe.PeakLDM)
	f.End()
}
