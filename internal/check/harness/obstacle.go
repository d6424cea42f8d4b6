package harness

import (
	"cmp"
	"fmt"
	"slices"

	"swsim/internal/analysis/depend"
	"swsim/internal/analysis/effects"
	"swsim/internal/check/advice"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

func followsData(a *depend.Analysis, o *depend.Obstacle) bool {
	return o.Kind == depend.Conflict && (a.FollowsData(o.Write) || a.FollowsData(o.Other))
}

// fateOf returns the fate of the variable of a LastValue.
func (r *Routine) fateOf(loop *depend.Loop, o *depend.Obstacle) effects.Fate {
	return r.fate(loop.For.Pos, ir.Item{Var: o.Write.Node.Root().Var})
}

// isAvoidable reports whether sensible inputs, or what is known of the callers, may rule
// out an obstacle. The check of the proposed directive then decides.
func (r *Routine) isAvoidable(loop *depend.Loop, o *depend.Obstacle) bool {
	switch {
	case o.Kind == depend.LastValue:
		l := loss{variable: o.Write.Node.Root().Var, store: o.Write, fate: r.fateOf(loop, o)}
		reader := l.fate.Reader().Liveness
		return reader == effects.Dead || reader == effects.Unseen && !l.isLikely()
	case o.Kind != depend.Conflict || followsData(r.analysis, o):
		return o.Kind == depend.Alias
	}
	ways := loop.Running(huge)
	if len(ways) == 0 {
		ways = loop.Running(max(loop.Stride, 1))
	}
	return len(ways) > 0 && !slices.ContainsFunc(o.Hazards, func(h *depend.Hazard) bool {
		return !slices.ContainsFunc(h.Escapes(), ways[0].Allows)
	})
}

// isVouchedFor reports whether the author's word settles an obstacle: it concerns a variable
// that the hint names, it is a message or a stop, or the analysis only suspects it.
func (r *Routine) isVouchedFor(o *depend.Obstacle, h *hint) bool {
	if call, isCall := o.Stmt.(*ir.Call); isCall && h != nil && o.Kind == depend.Effect {
		kind := catalog.Lookup(call.Func).Kind
		return kind == catalog.Prints || kind == catalog.Stops
	}
	if h == nil || o.Write == nil || o.Kind == depend.InCallee {
		return false
	}
	isSuspected := followsData(r.analysis, o) || o.Kind == depend.Conflict && !isRegular(o)
	return isSuspected || o.Write.Callee == nil && o.Other.Callee == nil && o.Write.Node.Named(h.names)
}

func isRegular(o *depend.Obstacle) bool {
	return slices.ContainsFunc(o.Hazards, func(h *depend.Hazard) bool { return h.Regular })
}

// firstObstacle returns the most telling reason why a loop cannot be spread, or nil.
func (r *Routine) firstObstacle(loop *depend.Loop, h *hint) *depend.Obstacle {
	if loop == nil {
		return &depend.Obstacle{Kind: depend.Gap, Reason: "the analysis does not reach it"}
	}
	obstacles := slices.DeleteFunc(slices.Clone(loop.Test().Obstacles), func(o *depend.Obstacle) bool {
		return r.isVouchedFor(o, h) || r.reductionOf(loop, o) != "" || r.isAvoidable(loop, o)
	})
	if call, callee := r.callWithRegion(loop.For.Body); call != nil {
		obstacles = append(obstacles, &depend.Obstacle{Kind: depend.Effect, Pos: call.Pos, Stmt: call, Reason: "it calls " + callee.Display + ", which has a region"})
	}
	if len(obstacles) == 0 {
		return nil
	}
	rank := func(o *depend.Obstacle) int {
		if followsData(r.analysis, o) {
			return 4
		}
		// What follows from a Gap is a guess, so that comes first.
		return [...]int{depend.Effect: 0, depend.Gap: 1, depend.Carried: 2, depend.InCallee: 2, depend.Conflict: 3, depend.LastValue: 5}[o.Kind]
	}
	return slices.MinFunc(obstacles, func(x, y *depend.Obstacle) int { return cmp.Compare(rank(x), rank(y)) })
}

// callWithRegion returns a call in body that leads to a function with a region, and that function.
func (r *Routine) callWithRegion(body []ir.Stmt) (found *ir.Call, host *ir.Func) {
	ir.Walk(body, func(s ir.Stmt) bool {
		call, isCall := s.(*ir.Call)
		if !isCall || found != nil {
			return found == nil
		}
		for _, callee := range r.index.Callees(r.fn, []ir.Stmt{call}) {
			if len(Regions(callee)) > 0 {
				found, host = call, callee
			}
		}
		return true
	})
	return found, host
}

// sharingOf returns the clauses that a loop with no obstacle needs.
func (r *Routine) sharingOf(loop *depend.Loop, h *hint) *advice.Sharing {
	outcome, sharing := loop.Test(), new(advice.Sharing)
	isTaken := map[*ir.Var]bool{nil: true, loop.For.Var: true}
	reduce := func(v *ir.Var, operator string) {
		if !isTaken[v] && operator != "" && isInScope(v, loop.For) {
			isTaken[v] = true
			sharing.Reductions = append(sharing.Reductions, advice.Reduction{Var: v, Operator: operator})
		}
	}
	makePrivate := func(v *ir.Var) {
		if !isTaken[v] && v.Name != "" && v.Role != ir.Temporary && v.Type.Kind != ir.Descriptor && isInScope(v, loop.For) && !isIndexOf(loop.For.Body, v) {
			isTaken[v] = true
			sharing.Private = append(sharing.Private, v)
		}
	}
	for _, reduction := range outcome.Reductions {
		reduce(reduction.Node.Var, reduction.Operator)
	}
	for _, node := range outcome.Private {
		if !readsOtherPart(loop, node) {
			makePrivate(node.Root().Var)
		}
	}
	for _, o := range outcome.Obstacles {
		if o.Write == nil {
			continue
		}
		v := o.Write.Node.Root().Var
		reduce(v, r.reductionOf(loop, o))
		if !h.names(v) {
			continue
		}
		for _, reduction := range h.reductions {
			if reduction.Var == v {
				reduce(v, reduction.Operator)
			}
		}
		makePrivate(v)
	}
	return sharing
}

// readsOtherPart reports whether a loop reads a component beside a private one that it never assigns.
// A clause would leave that unset, while a structure that no clause names starts with the host's value.
func readsOtherPart(loop *depend.Loop, private *depend.Node) bool {
	accesses := slices.DeleteFunc(slices.Clone(loop.Accesses()), func(a *depend.Access) bool { return a.Node.Root() != private.Root() })
	isAssigned := func(node *depend.Node) bool {
		return slices.ContainsFunc(accesses, func(a *depend.Access) bool { return a.Write && (a.Node == node || a.Node.Parent == nil) })
	}
	return private.Parent != nil && slices.ContainsFunc(accesses, func(a *depend.Access) bool { return a.Node.Parent != nil && !isAssigned(a.Node) })
}

const cannotBeSpread = "cannot be spread as it stands"

// summarize says what an obstacle means for its loop, and whether the analysis is sure of it.
func (r *Routine) summarize(loop *depend.Loop, o *depend.Obstacle) (_ string, isCertain bool) {
	const unproved = "is not proved independent"
	switch {
	case followsData(r.analysis, o):
		return "can be spread only if " + dataCondition(r.analysis, o), true
	case o.Kind == depend.Conflict && !isRegular(o):
		return unproved, false
	case o.Kind == depend.LastValue && r.fateOf(loop, o).Reader().Liveness == effects.Perhaps:
		return unproved, false
	}
	return cannotBeSpread, true
}

// remedy returns the change that would remove an obstacle.
func (r *Routine) remedy(o *depend.Obstacle) string {
	openMP := "!$omp parallel do"
	if r.fn.Language == ir.C {
		openMP = "#pragma omp parallel for"
	}
	switch {
	case o.Kind == depend.Gap:
		return fmt.Sprintf("give swsim the source of all that line %d needs, or move it out of the loop", o.Pos.Line)
	case o.Kind == depend.Effect && o.Stmt == nil:
		return "let every iteration run to its end, and find the one that would have left with a reduction"
	case o.Kind == depend.Effect:
		return fmt.Sprintf("move what leads to %s into a loop of its own", o.Pos.FileLine())
	}
	name := o.Write.Name()
	switch {
	case o.Kind == depend.InCallee:
		return fmt.Sprintf("pass %s as an argument, so that each CPE can have its own", name)
	case o.Kind == depend.LastValue:
		return fmt.Sprintf("give the loop a variable of its own in place of %s, and compute the last value after the loop", name)
	case o.Kind == depend.Carried:
		return fmt.Sprintf("set %s on every path of an iteration before it is read, or compute it from the loop's index", name)
	case o.Write.Accumulates() && o.Other.Accumulates():
		return fmt.Sprintf("put atomic before the update of %s, or let each iteration gather into elements of its own", name)
	case followsData(r.analysis, o) || !isRegular(o):
		return fmt.Sprintf("if no two iterations meet in %s, say so with %s", name, openMP)
	case !movesWithLoop(o):
		return fmt.Sprintf("if %s is scratch space, set all that an iteration reads of it first, or say so with %s private(%[1]s)", name, openMP)
	}
	return fmt.Sprintf("write the new values of %s to a second array, or spread a loop along which it carries nothing", name)
}

// movesWithLoop reports whether the store of a Conflict has the index of an enclosing loop in its subscripts.
func movesWithLoop(o *depend.Obstacle) bool {
	return o.Write.IsElement() && !o.Other.Write || len(o.Shifts) > 0
}
