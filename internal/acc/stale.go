package acc

import (
	"slices"

	"swsim/internal/analysis/effects"
	"swsim/internal/ir"
)

// mayBeStale reports whether a subscript of a rests on a private scalar that polyOf
// looks through, though its one assignment may have run in another iteration or not
// at all. A piece may be cut on that guess, since the run checks each access against
// the piece. A proof may not.
func (p *piecePlanner) mayBeStale(a *access) bool {
	return slices.ContainsFunc(a.ref.Index, func(x ir.Index) bool { return p.readsStale(x.Sub) })
}

func (p *piecePlanner) readsStale(e ir.Expr) (stale bool) {
	ir.ExprRefs(e, func(r *ir.Ref, _ ir.Use) { stale = stale || p.values[r.Var] != nil && p.isStale(r.Var) })
	return stale
}

func (p *piecePlanner) isStale(v *ir.Var) bool {
	if _, known := p.stale[v]; !known {
		p.stale[v] = true // if it is defined by itself
		p.stale[v] = v.Role != ir.Temporary && !p.isAssignedAfresh(p.variables[v]) || p.readsStale(p.values[v])
	}
	return p.stale[v]
}

// isAssignedAfresh reports whether each read of v follows its assignment within one
// iteration of the loop around that, so that the indices which it used still hold.
func (p *piecePlanner) isAssignedAfresh(v *Variable) bool {
	assignment := v.uses[slices.IndexFunc(v.uses, writes)].stmt
	loop, body := p.parent[assignment], p.body()
	if loop != nil {
		body = loop.Body
	}
	if p.bodyFlows[loop] == nil {
		p.bodyFlows[loop] = effects.FlowOf(body)
	}
	return len(p.exposedReads(p.bodyFlows[loop], v.Var, 0, false)) == 0 &&
		!v.is(func(a *access) bool { return loop != nil && !p.encloses(loop, a.stmt) }) &&
		!slices.ContainsFunc(p.accessesOf(assignment), func(operand *access) bool {
			index := p.variables[operand.ref.Var]
			return index != nil && index.is(setsIndex) && !index.is(func(a *access) bool {
				return setsIndex(a) && p.encloses(a.stmt.(*ir.For), assignment)
			})
		})
}
