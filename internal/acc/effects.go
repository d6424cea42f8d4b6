package acc

import (
	"slices"

	"swsim/internal/analysis/effects"
	"swsim/internal/ir"
)

// describeAddress completes an access that takes an address.
func (l *lowerer) describeAddress(a *access) {
	use := effects.Use{Vague: true, Roams: true}
	if call, ok := a.stmt.(*ir.Call); ok {
		number := argumentNumber(call, a.ref)
		a.passed = number >= 0
		if a.passed {
			use = l.effects.ArgumentUse(nil, call, number)
		}
	}
	a.size = 0
	a.reads = use.Reads
	a.writes = use.Writes
	a.vague = use.Vague
	a.roams = use.Roams
	a.kills = use.Kills && len(a.ref.Index) == 0 && a.ref.Offset == 0
}

// calleesOf returns the functions of the program that body may run, at any depth.
func (l *lowerer) calleesOf(body []ir.Stmt) []*ir.Func {
	var found []*ir.Func
	seen := map[*ir.Func]bool{nil: true}
	scan := func(body []ir.Stmt) {
		ir.Walk(body, func(s ir.Stmt) bool {
			if call, ok := s.(*ir.Call); ok && !seen[l.funcs[call.Func]] {
				seen[l.funcs[call.Func]] = true
				found = append(found, l.funcs[call.Func])
			}
			return true
		})
	}
	scan(body)
	for i := 0; i < len(found); i++ {
		scan(found[i].Body)
	}
	return found
}

// describesResult reports whether a puts an address in a descriptor that the region
// passes to an assumed-shape dummy which the callee assigns.
func (r *Region) describesResult(a *access) bool {
	assign, ok := a.stmt.(*ir.Assign)
	if !ok || !a.roams || assign.Dst.Var == nil || assign.Dst.Var.Type.Kind != ir.Descriptor {
		return false
	}
	return slices.ContainsFunc(r.uses, func(use *access) bool {
		if !use.passed || use.ref.Var != assign.Dst.Var {
			return false
		}
		call := use.stmt.(*ir.Call)
		return r.effects.ArgumentUse(nil, call, argumentNumber(call, use.ref)).WritesBehind
	})
}

// argumentNumber returns which argument of call is the address of r, or -1.
func argumentNumber(call *ir.Call, r *ir.Ref) int {
	return slices.IndexFunc(call.Args, func(arg ir.Expr) bool {
		addr, ok := arg.(*ir.Addr)
		return ok && addr.Ref == r
	})
}
