package harness

import (
	"fmt"
	"slices"

	"swsim/internal/acc"
	"swsim/internal/analysis/depend"
	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// The analysis says which variables would have to be private or reduced, and the
// lowering says which are. This file sets the one against the other.

// A misuse is a private or reduced variable that may not be used as one.
type misuse struct {
	access    *depend.Access
	condition string // under which it is
	fault     string // what happens otherwise
}

// privateOf returns the treatment of the variable of a Node, if each CPE has its own; or else nil.
func (r *region) privateOf(n *depend.Node) *acc.Variable {
	root := n.Root()
	for _, lowered := range r.Regions {
		for _, v := range lowered.Variables {
			isOwn := root.Var != nil && v.Var.Name == root.Var.Name && v.Var.Pos == root.Var.Pos && (v.Var == root.Var || v.Var.Name != "")
			isOwn = isOwn || r.rootsOf[v.Var] == root
			isPrivate := v.Class > acc.ReadOnly || v.Clause == directive.Local
			if isOwn && isPrivate && (!root.IsAliased() || v.Item.Var != nil && v.Item.IsPointerSection() || v.Var.Descriptor != nil) {
				return v
			}
		}
	}
	return nil
}

// sortObstacles finds what stands in the way of the spread loops, as the variables are lowered.
func (r *region) sortObstacles() {
	r.rootsOf = map[*ir.Var]*depend.Node{}
	for _, access := range r.accesses {
		if v := access.Ref.Var; v != nil && v.Role == ir.Argument && access.Node.Type != ir.TypeOf(ir.Void) {
			r.rootsOf[v] = access.Node.Root()
		}
	}
	for _, loop := range r.loops {
		outcome := loop.Test()
		wouldShare := slices.Clone(outcome.Private)
		for _, reduction := range outcome.Reductions {
			wouldShare = append(wouldShare, reduction.Node)
		}
		for _, o := range outcome.Obstacles {
			switch {
			case o.Write == nil:
				r.obstacles = append(r.obstacles, o)
			case o.Kind == depend.Carried && r.privateOf(o.Write.Node) != nil:
				r.obstacles = append(r.obstacles, o)
			case o.Kind == depend.LastValue && r.staysInLDM(o.Write.Node):
			case o.Kind != depend.Alias && o.Write.Callee == nil && r.privateOf(o.Write.Node) != nil && !r.hasTwoNames(o):
			case o.Kind == depend.Conflict:
				r.obstacles = append(r.obstacles, o)
				r.conflicts = append(r.conflicts, o)
			case o.Kind == depend.Alias:
				r.obstacles = append(r.obstacles, o)
			default:
				r.obstacles = append(r.obstacles, o)
				wouldShare = append(wouldShare, o.Write.Node)
			}
		}
		for i, n := range wouldShare {
			if r.isShared(n) && !slices.Contains(wouldShare[:i], n) {
				r.conflicts = append(r.conflicts, loop.ConflictsOn(n)...)
			}
		}
		r.findMisuses(loop)
		r.findRenamings(loop)
	}
	isAtomic := func(o *depend.Obstacle) bool { return o.Write.Atomic && o.Other.Atomic }
	for _, o := range r.conflicts {
		commutes := o.Write.Accumulates() && o.Write.Operator() == o.Other.Operator()
		if isAtomic(o) && !commutes {
			r.unordered = append(r.unordered, o.Write.Name())
		}
	}
	r.conflicts = slices.DeleteFunc(r.conflicts, isAtomic)
	r.findCrossings()
}

// A crossing is a store in a spread loop, and a use of the same variable by a statement of
// the region outside all such loops. Every CPE runs that, while others may be in the loop.
type crossing struct{ store, outside *depend.Access }

func (r *region) findCrossings() {
	if len(r.Regions) != 1 { // the MPE runs what stands between the nests of a kernels construct
		return
	}
	isSpread := map[*depend.Access]bool{}
	var stores []*depend.Access
	for _, loop := range r.loops {
		for _, a := range loop.Accesses() {
			isSpread[a] = true
			if a.Write && r.isShared(a.Node) && !slices.ContainsFunc(stores, func(b *depend.Access) bool { return b.Node == a.Node }) {
				stores = append(stores, a)
			}
		}
	}
	for _, store := range stores {
		i := slices.IndexFunc(r.accesses, func(a *depend.Access) bool {
			_, isClause := a.Origin.(*ir.Directive)
			return !isSpread[a] && !isClause && a.Node.Overlaps(store.Node)
		})
		if i >= 0 {
			r.crossings = append(r.crossings, crossing{store, r.accesses[i]})
		}
	}
}

func (r *region) isShared(n *depend.Node) bool {
	v := n.Root().Var
	isTemporary := v != nil && v.Role == ir.Temporary
	return r.privateOf(n) == nil && !isTemporary && !r.staysInLDM(n)
}

// staysInLDM reports whether the stores to a Node go to a piece that is never written back.
func (r *region) staysInLDM(n *depend.Node) bool {
	return slices.ContainsFunc(r.Regions, func(lowered *acc.Region) bool {
		return slices.ContainsFunc(lowered.Pieces, func(piece *acc.Piece) bool {
			return !piece.Stores && !piece.SizeOnly && piece.Item.Var == n.Root().Var
		})
	})
}

// findMisuses looks at the reads of the private variables that a loop assigns or leaves unset.
func (r *region) findMisuses(loop *depend.Loop) {
	outcome, seen := loop.Test(), map[*depend.Node]bool{}
	for _, access := range loop.Accesses() {
		n, v := access.Node, r.privateOf(access.Node)
		if v == nil || v.Var.Role == ir.Temporary || seen[n] || access.Callee != nil || n.InDescriptor() {
			continue
		}
		isReduced := v.Clause == directive.Reduction
		if access.Write && !isReduced {
			continue
		}
		seen[n] = true
		name, line := access.Name(), access.Pos().Line
		switch {
		case isReduced && !r.accumulates(loop, n, v):
			r.misused = append(r.misused, misuse{access, name + " is only accumulated in its own type with the operator of its clause",
				fmt.Sprintf("line %d may use the partial result in %s", line, name)})
		case isReduced, slices.Contains(outcome.Private, n), r.isPreset(loop, n, v):
		case !n.IsArray() || !loop.SetsBeforeReading(n):
			r.misused = append(r.misused, misuse{access, "each iteration sets " + name + " before it reads it",
				fmt.Sprintf("an iteration may read %s at line %d before it sets it", name, line)})
		}
	}
}

// accumulates reports whether a loop only updates a Node, with the operator of its clause.
func (r *region) accumulates(loop *depend.Loop, n *depend.Node, v *acc.Variable) bool {
	if v.Operator != "" && n.Var != nil && r.routine.calledReduction(loop.For.Body, n.Var) == v.Operator {
		return true
	}
	return !slices.ContainsFunc(loop.Accesses(), func(a *depend.Access) bool {
		return a.Node == n && (a.Operator() == "" || v.Operator != "" && a.Operator() != v.Operator)
	})
}

// isPreset reports whether a loop only reads a private Node, which has a value when it starts.
func (r *region) isPreset(loop *depend.Loop, n *depend.Node, v *acc.Variable) bool {
	sets := func(a *depend.Access) bool { return a.Write && a.Node.Overlaps(n) }
	if slices.ContainsFunc(loop.Accesses(), sets) {
		return false
	}
	return v.Class == acc.FirstPrivate || v.Class == acc.Returned || slices.ContainsFunc(r.accesses, sets)
}
