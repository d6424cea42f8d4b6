package link

import (
	"slices"

	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// These runtime functions take the address of a static variable, and return that of the caller's copy.
const (
	sharedCopy = "__swsim_shared_copy" // of the CPEs that pool their LDM
	threadCopy = "__swsim_thread_copy" // of a thread of the MPE
)

// reachOwnCopies makes each function ask, on entry, for its copies of the variables
// that have several in main memory.
func (l *linker) reachOwnCopies() {
	hasThreads := slices.ContainsFunc(l.prog.Funcs, startsThreads)
	for _, f := range l.prog.Funcs {
		copies := map[*ir.Var]*ir.Var{}
		var entry []ir.Stmt
		for i, v := range f.Vars {
			var lookup string
			switch {
			case v.Storage != ir.Static:
				continue
			case v.Global.SharedLDM && f.Side == ir.MPE:
				l.diags.Errorf(diag.Link, f.Pos, "%s runs on the MPE, and uses %s, which is in shared LDM", f.Display, v.Name).Fix = "use it only in CPE code"
				continue
			case v.Global.SharedLDM:
				lookup = sharedCopy
			case v.Global.Space == ir.Private && f.Side == ir.MPE && hasThreads:
				lookup = threadCopy
			default:
				continue
			}
			pointer, own := f.NewTemp(ir.Ptr), *v
			original := &ir.Addr{Ref: ir.VarRef(v, f.Pos).Part(0, ir.Void)}
			entry = append(entry, &ir.Call{At: ir.At{Pos: f.Pos}, Func: lookup, Args: []ir.Expr{original}, Results: []*ir.Var{pointer}})
			own.Storage = ir.Based
			own.Addr = ir.Get(pointer)
			own.Global = nil
			own.Offset = 0
			copies[v] = &own
			f.Vars[i] = &own // the debugger finds the first of a name
			f.Vars = append(f.Vars, v)
		}
		if len(copies) > 0 {
			useCopies(f.Body, copies)
			f.Body = append(entry, f.Body...)
		}
	}
}

func useCopies(body []ir.Stmt, copies map[*ir.Var]*ir.Var) {
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) {
		if own := copies[r.Var]; own != nil {
			r.Staged = r.Staged || r.Var.Global.SharedLDM
			r.Var = own
		}
	})
	ir.Walk(body, func(s ir.Stmt) bool {
		if loop, isLoop := s.(*ir.For); isLoop && copies[loop.Var] != nil {
			loop.Var = copies[loop.Var]
		}
		return true
	})
}

func startsThreads(f *ir.Func) (starts bool) {
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		if call, isCall := s.(*ir.Call); isCall && catalog.Lookup(call.Func).Has(catalog.StartsThreads) {
			starts = true
		}
		return !starts
	})
	return starts
}
