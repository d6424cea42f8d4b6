package lower

import (
	"slices"

	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
)

// overlaps reports whether storing each element of target as soon as it is worked
// out could change what the rest of e reads.
func overlaps(target, e sema.Expr) bool {
	if target.Rank() == 0 && !sema.EntityHas(target, syntax.Allocatable) || e.Rank() == 0 && e.Type().InRegisters() {
		return false
	}
	if sema.Parent(e) != nil || sema.Root(e) != nil {
		if subscriptsRead(e, target) {
			return true
		}
		return mayAlias(target, e) && !(e.Rank() > 0 && inStep(target, e))
	}
	switch e := e.(type) {
	case *sema.ArrayValue:
		return false
	case *sema.Call:
		if !e.IsElemental() || e.Rank() == 0 {
			return e.ReturnsPointer()
		} else if visibleToCallees(target) {
			return true
		}
	case *sema.Intrinsic:
		if !e.Elemental {
			return reads(e, target)
		}
	}
	return slices.ContainsFunc(sema.Operands(e), func(x sema.Expr) bool { return x != nil && overlaps(target, x) })
}

// subscriptsRead reports whether a scalar or vector subscript of e may read target's variable.
func subscriptsRead(e, target sema.Expr) bool {
	for ; e != nil; e = sema.Parent(e) {
		if index, ok := e.(*sema.Index); ok && slices.ContainsFunc(index.Subs, func(s sema.Subscript) bool { return reads(s.Value, target) }) {
			return true
		}
	}
	return false
}

// reads reports whether e may read any part of the variable of target.
func reads(e, target sema.Expr) bool {
	return sema.Contains(e, func(x sema.Expr) bool {
		if call, ok := x.(*sema.Call); ok && call.IsElemental() && visibleToCallees(target) {
			return true
		}
		return sema.IsVariable(x) && mayAlias(target, x)
	})
}

func visibleToCallees(e sema.Expr) bool {
	root := origin(e)
	return root == nil || sema.IsTarget(e) || root.Saved() || len(root.Scope.Owner().Children) > 0
}

// origin is like sema.Root, but sees through associate names.
func origin(e sema.Expr) *sema.Symbol {
	root := sema.Root(e)
	if root != nil && root.Selector != nil && sema.Root(root.Selector) != nil {
		return origin(root.Selector)
	}
	return root
}

func followsPointer(e sema.Expr) bool {
	root := sema.Root(e)
	return sema.ThroughPointer(e) || root != nil && (root.Selector != nil && followsPointer(root.Selector) || root.Dummy && root.Has(syntax.Target))
}

func mayAlias(a, b sema.Expr) bool {
	x, y := origin(a), origin(b)
	switch {
	case followsPointer(a) && sema.IsTarget(b), followsPointer(b) && sema.IsTarget(a):
		return true
	case x == nil || y == nil:
		return false
	case x.Block != nil && x.Block == y.Block && x != y:
		return x.Offset < y.Offset+y.StorageSize() && y.Offset < x.Offset+x.StorageSize()
	}
	return x == y
}

// inStep reports whether two designators that may alias can share an element
// only at the same position.
func inStep(a, b sema.Expr) bool {
	x, y := path(a), path(b)
	if sema.Root(a) != sema.Root(b) {
		return false
	}
	// Two pointers that are reached differently may point anywhere.
	exact := sema.ThroughPointer(a) || sema.ThroughPointer(b)
	for i := 1; i < max(len(x), len(y)); i++ {
		if i >= len(x) || i >= len(y) {
			longer := slices.MaxFunc([][]sema.Expr{x, y}, func(p, q []sema.Expr) int { return len(p) - len(q) })
			index, ok := longer[i].(*sema.Index)
			return ok && i == len(longer)-1 && !slices.ContainsFunc(index.Subs, func(s sema.Subscript) bool { return s.Text != ":" })
		}
		switch p := x[i].(type) {
		case *sema.Component:
			q, ok := y[i].(*sema.Component)
			if !ok || p.Field != q.Field {
				return ok && !exact && p.Field.Pos.IsValid() && q.Field.Pos.IsValid()
			}
		case *sema.Index:
			q, ok := y[i].(*sema.Index)
			if !ok || !sameSections(p, q, exact && i < len(x)-1) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// sameSections reports whether two sections have equal ranges. Unless exact is
// set their scalar subscripts may differ, which makes them equal or disjoint.
func sameSections(p, q *sema.Index, exact bool) bool {
	return slices.EqualFunc(p.Subs, q.Subs, func(s, t sema.Subscript) bool {
		if s.Value == nil || t.Value == nil {
			return s.Text == t.Text
		}
		return s.Value.Rank()+t.Value.Rank() == 0 && (!exact || s.Text == t.Text)
	})
}

// path returns the parts of a designator, starting with its variable.
func path(e sema.Expr) []sema.Expr {
	var parts []sema.Expr
	for ; e != nil; e = sema.Parent(e) {
		parts = append(parts, e)
	}
	slices.Reverse(parts)
	return parts
}

// readsOthers reports whether e may read elements of target's variable other than target itself.
func readsOthers(e, target sema.Expr) bool {
	if e == nil {
		return false
	}
	if _, isCall := e.(*sema.Call); isCall && visibleToCallees(target) {
		return true
	}
	if sema.Root(e) == nil {
		return slices.ContainsFunc(sema.Operands(e), func(x sema.Expr) bool { return readsOthers(x, target) })
	}
	if _, isSubstring := e.(*sema.Substring); !isSubstring && sema.Describe(e) == sema.Describe(target) {
		return false
	}
	return reads(e, target)
}
