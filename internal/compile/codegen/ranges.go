package codegen

import (
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
)

// checkRanges calls the host with a bit for each of the first ranges that has passed its
// probe, and then the start, strides and counts of each.
func (f *function) checkRanges(s *lir.CheckRanges) {
	site, args := exe.Site{Kind: exe.SiteRanges}, []ir.Expr{ir.Int64(0)}
	var places []*ir.Var
	firstArg, bits := map[*ir.Var]int{}, map[*ir.Var]int64{}
	for i, r := range s.Ranges {
		if firstArg[r.Place] == 0 {
			places = append(places, r.Place)
			firstArg[r.Place] = len(args)
		}
		if len(s.Ranges) <= 64 {
			bits[r.Place] |= 1 << i
		}
		r.Site = f.accessSite(access{ref: r.Ref, size: r.Ref.Scalar.Size(), write: r.Write, touch: r.Touch})
		site.Ranges = append(site.Ranges, r.Range)
		args = append(args, r.Lowest)
		for i := range r.Strides {
			args = append(args, r.Strides[i], r.Counts[i])
		}
	}
	f.ignoringUnset(func() {
		for _, place := range places {
			args[0] = ir.Bin(ir.Or, args[0], f.zeroUnless(ir.Get(place), ir.Int64(bits[place])))
		}
		f.callHost(site, args...)
		for _, place := range places {
			f.expr(ir.Get(place))
			f.loadArg(firstArg[place], ir.I32)
			f.expr(ir.Get(place))
			f.Op(wasm.Select)
			f.Set(f.register(ir.VarRef(place, s.Pos)))
		}
	})
	f.loadArg(0, ir.I32)
	f.Set(f.register(ir.VarRef(s.OK, s.Pos)))
}
