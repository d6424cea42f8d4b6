package codegen

import (
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// gathersIn returns the places that body reads one by one as a rule.
func (f *function) gathersIn(body []ir.Stmt) map[*ir.Ref]bool {
	gathers := map[*ir.Ref]bool{}
	ir.Walk(body, func(s ir.Stmt) bool {
		ir.StmtRefs(s, func(r *ir.Ref, use ir.Use) {
			if use == ir.Read && (len(r.Index) > 0 || r.Var == nil) && !lir.IsLinear(r) {
				gathers[r] = true
			}
		})
		loop, _ := s.(*ir.For)
		return !f.Fallbacks[loop]
	})
	return gathers
}

// askToGather gives a view one for loads, which is plain if the host has found r to read
// all over its object, and agrees to take that as one read.
func (f *function) askToGather(a anchor, r *ir.Ref) {
	v := *f.objects[a]
	if v.forReads != nil || v.size == nil {
		return
	}
	site, reads := f.accessSite(access{ref: r, size: r.Scalar.Size()}), v
	f.I32(0)
	f.Memory(wasm.I32Load8U, memory.GatherMarks+int64(site.ID))
	f.expr(v.isPlain)
	f.Op(wasm.I32GtU)
	f.If(wasm.I32)
	f.expr(v.start)
	start := f.spill(wasm.I64)
	f.expr(v.size)
	f.isReadable(start, f.spill(wasm.I64))
	f.If(wasm.I32)
	f.I32(1)
	f.Else()
	f.callHost(exe.Site{Kind: exe.SiteGather}, v.start, ir.Int64(int64(site.ID)))
	f.loadArg(0, ir.I32)
	f.End()
	f.Else()
	f.expr(v.isPlain)
	f.End()
	reads.isPlain = f.kept(ir.I32)
	reads.plainSize = f.zeroUnless(reads.isPlain, v.size)
	f.keepUnflagged(&reads, reads.isPlain, reads.plainSize)
	v.forReads = &reads
	f.objects[a] = &v
}
