package acc

import (
	"slices"

	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// atomicTargets returns the variables that atomic directives protect.
func (l *lowerer) atomicTargets(body []ir.Stmt) map[*ir.Var]bool {
	targets := map[*ir.Var]bool{}
	for _, d := range ir.Directives(body) {
		if !directive.IsAtomic(d.Kind) {
			continue
		}
		list := l.accessesIn(d.Body)
		for _, a := range list {
			root := rootOf(a.ref)
			updated := slices.ContainsFunc(list, func(b *access) bool { return b.reads && rootOf(b.ref) == root })
			takesAddress := a.vague && !a.passed
			isSource := d.Kind == directive.AtomicRead && a.reads && !isSubscript(a.ref, list)
			if a.writes && (updated || d.Kind == directive.AtomicWrite) || takesAddress || isSource {
				targets[root] = true
			}
		}
	}
	return targets
}

func isSubscript(r *ir.Ref, list []*access) bool {
	return subscriptsRead(list, func(inner *ir.Ref) bool { return inner == r })
}

// isAtomic reports whether a is an atomic statement's access to its target.
func (r *Region) isAtomic(a *access) bool {
	return r.atomic[rootOf(a.ref)] && r.underAtomic[a.stmt]
}

// atomicsCommute reports whether the region's atomics only accumulate integers
// that it does not look at, so that their order cannot show.
func (r *Region) atomicsCommute() bool {
	for target := range r.atomic {
		if target == nil {
			return false
		}
		isPointer := len(target.Dims) == 0 && target.Type.Kind == ir.Pointer
		uses := r.usesOfElements(target, isPointer)
		if _, onlyUpdates := r.updateOperator(uses); !onlyUpdates ||
			slices.ContainsFunc(uses, func(a *access) bool { return a.ref.Scalar.IsFloat() || !r.isAtomic(a) }) {
			return false
		}
	}
	return true
}

// isAtomicTarget excludes the arrays that an atomic statement only takes values from.
func (e *emitter) isAtomicTarget(r *ir.Ref) bool {
	root := rootOf(r)
	return root == nil || e.Region.atomic[root] || r.Var == nil && root.Role == ir.Temporary
}
