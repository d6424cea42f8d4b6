package optimize

import (
	"slices"

	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// unsetLoopVariables makes the scalars that a loop's body declares unset again on each trip.
// One that lives in memory is left out, since a store of its flags would keep the loop's checks from being hoisted.
func (f *function) unsetLoopVariables() {
	declared := map[source.Pos][]*ir.Var{}
	for _, v := range f.Vars {
		if v.Loop.IsValid() && !f.InMemory[v] {
			declared[v.Loop] = append(declared[v.Loop], v)
		}
	}
	if len(declared) == 0 {
		return
	}
	done := map[*ir.Var]bool{}
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		var body *[]ir.Stmt
		switch s := s.(type) {
		case *ir.For:
			body = &s.Body
		case *ir.Loop:
			body = &s.Body
		default:
			return true
		}
		// The loops of one macro share a position, and the outermost is always safe.
		for _, v := range declared[s.Position()] {
			if !done[v] && mayReadFirst(*body, v) {
				*body = slices.Insert(*body, 0, ir.Stmt(&ir.Unset{At: ir.At{Pos: s.Position()}, Var: v}))
			}
			done[v] = done[v] || uses(*body, v)
		}
		return true
	})
}

func uses(body []ir.Stmt, v *ir.Var) (found bool) {
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) { found = found || r.Var == v })
	return found
}

// mayReadFirst reports whether body uses v, and does not plainly assign it first.
func mayReadFirst(body []ir.Stmt, v *ir.Var) bool {
	i := slices.IndexFunc(body, func(s ir.Stmt) bool { return uses([]ir.Stmt{s}, v) })
	if i < 0 {
		return false
	}
	var reads, writes bool
	ir.StmtRefs(body[i], func(r *ir.Ref, use ir.Use) {
		reads = reads || r.Var == v && use != ir.Write
		writes = writes || r.Var == v && use == ir.Write
	})
	if reads || writes {
		return reads
	}
	inner := ir.Blocks(body[i])
	return uses(body[i+1:], v) || slices.ContainsFunc(inner, func(block *[]ir.Stmt) bool { return mayReadFirst(*block, v) })
}
