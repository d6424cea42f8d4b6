package acc

import (
	"slices"

	"swsim/internal/acc/directive"
	"swsim/internal/depend"
	"swsim/internal/ir"
)

// dependences returns the analysis of the function. It is made at most once, and
// only for a loop that needs a proof.
func (h *host) dependences() *depend.Analysis {
	if h.analysis == nil {
		h.analysis = depend.Analyze(h.fn, depend.Options{Callee: func(name string) *ir.Func { return h.funcs[name] }})
	}
	return h.analysis
}

func needsProof(d *ir.Directive) bool {
	return (hasClause(d, directive.Auto) || d.Kind == directive.KernelsLoop) && !hasClause(d, directive.Independent)
}

// objection returns why the loops of nest are not proved independent, or "".
// Their clauses are those of the given directives. If aliases are ruled out
// otherwise, different names count as different memory.
func (h *host) objection(nest []*ir.For, aliasesRuledOut bool, directives ...*ir.Directive) string {
	named := map[*ir.Var]bool{}
	for _, d := range directives {
		for _, item := range itemsOf(d, directive.Private, directive.Local, directive.FirstPrivate, directive.Reduction) {
			named[item.Var] = true
		}
	}
	for _, d := range directivesIn(nest[0].Body) {
		for _, item := range itemsOf(d, directive.Private, directive.Local) {
			named[item.Var] = true
		}
	}
	for _, f := range nest {
		loop := h.dependences().Loop(f)
		if loop == nil {
			return "it never runs"
		}
		outcome := *loop.Test()
		if aliasesRuledOut {
			outcome.Obstacles = slices.DeleteFunc(slices.Clone(outcome.Obstacles), func(o *depend.Obstacle) bool { return o.Kind == depend.Alias })
		}
		if why := outcome.Objection(func(v *ir.Var) bool { return named[v] }); why != "" {
			return why
		}
	}
	return ""
}

// isApart reports whether no two iterations of the region use one element of an area.
func (p *piecePlanner) isApart(a *area) bool {
	loop := p.onlyLoop()
	if loop == nil || a.roams || slices.ContainsFunc(a.uses, func(use *access) bool { return p.iterationOf[use] != loop || len(use.ref.Index) == 0 }) {
		return false
	}
	return p.separatingDims(a.uses) != nil ||
		p.followsIndex(a.uses) && !p.sameInEveryIteration(a.uses) && !p.opts.SharedScalars &&
			p.hostFacts.objection(loop.Nest, true, p.Directive, loop.Directive) == ""
}
