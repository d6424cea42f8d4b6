package acc

import (
	"slices"

	"swsim/internal/acc/directive"
	"swsim/internal/depend"
	"swsim/internal/ir"
	"swsim/internal/poly"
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

// apartness returns an I32 for the host to compute, which is true if no two
// iterations of the region can race on an area.
func (p *piecePlanner) apartness(a *area) ir.Expr {
	no, yes := ir.Int32(0), ir.Int32(1)
	if !a.written || a.roams {
		return no
	}
	if !slices.ContainsFunc(a.uses, func(use *access) bool { return !p.isAtomic(use) }) {
		return yes
	}
	loop := p.onlyLoop()
	if loop == nil || slices.ContainsFunc(a.uses, func(use *access) bool { return p.iterationOf[use] != loop || len(use.ref.Index) == 0 }) {
		return no
	}
	if p.separatingDims(a.uses) != nil || p.followsIndex(a.uses) && !p.sameInEveryIteration(a.uses) && !p.opts.SharedScalars &&
		len(p.atomic) == 0 && p.hostFacts.objection(loop.Nest, true, p.Directive, loop.Directive) == "" {
		return yes
	}
	stores := slices.DeleteFunc(slices.Clone(a.uses), func(use *access) bool { return !use.mayWrite() })
	if p.separatingDims(stores) == nil || len(stores)*len(a.uses) > maxPairs {
		return no
	}
	condition, seen := ir.Expr(yes), map[string]bool{}
	for _, read := range a.uses {
		for _, store := range stores {
			if p.separatingDims([]*access{store, read}) != nil {
				continue
			}
			if misses := p.misses(loop, store.ref, read.ref); !seen[poly.Key(misses)] {
				seen[poly.Key(misses)], condition = true, ir.Bin(ir.And, condition, misses)
			}
		}
	}
	return condition
}

// maxPairs limits the pairs of accesses to one array that are compared.
const maxPairs = 2000

// misses returns a condition on entry under which two accesses never meet: they
// are in different time levels of an array, or in distant parts of it.
func (p *piecePlanner) misses(loop *Loop, store, read *ir.Ref) ir.Expr {
	at, condition := p.siteOf(loop.Nest[0], false), ir.Expr(ir.Int32(0))
	for dim := range min(len(store.Index), len(read.Index)) {
		value := p.polyOf(at, store.Index[dim].Sub)
		gap := p.table.Expr(value.Sub(p.polyOf(at, read.Index[dim].Sub)))
		if !sameDimension(store, read, dim) || !p.onEntry(gap) {
			continue
		}
		travel := zero // of the subscript, over all iterations
		for _, f := range loop.Nest {
			var coef poly.Poly
			if coef, value = value.Split(p.atomOf(f)); coef != nil {
				travel = add(travel, absolute(p.table.Expr(coef.Mul(p.polyOf(at, subtract(f.Hi, f.Lo))))))
			}
		}
		if p.isKnown(at, value) && p.onEntry(travel) {
			condition = ir.Bin(ir.Or, condition, ir.Bin(ir.Gt, absolute(early(gap)), early(travel)))
		}
	}
	return condition
}

func absolute(x ir.Expr) ir.Expr { return ir.Bin(ir.Max, x, subtract(zero, x)) }

// isAtomic reports whether a is an atomic statement's access to its target.
func (r *Region) isAtomic(a *access) bool {
	return r.atomic[rootOf(a.ref)] && slices.ContainsFunc(r.directives(), func(d *ir.Directive) bool {
		return directive.IsAtomic(d.Kind) && slices.Contains(r.accessesIn(d.Body), a)
	})
}

// atomicsCommute reports whether the region's atomics only accumulate integers
// that it does not look at, so that their order cannot show.
func (r *Region) atomicsCommute() bool {
	for target := range r.atomic {
		if target == nil {
			return false
		}
		isPointer := len(target.Dims) == 0 && target.Type.Kind == ir.Pointer
		uses := slices.DeleteFunc(slices.Clone(r.uses), func(a *access) bool { return rootOf(a.ref) != target || (a.ref.Var == nil) != isPointer })
		if _, onlyUpdates := r.updateOperator(uses); !onlyUpdates ||
			slices.ContainsFunc(uses, func(a *access) bool { return a.ref.Scalar.IsFloat() || !r.isAtomic(a) }) {
			return false
		}
	}
	return true
}
