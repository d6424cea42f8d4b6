package guard

import (
	"slices"

	"swsim/internal/analysis/loops"
	"swsim/internal/analysis/poly"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/vectorize"
	"swsim/internal/ir"
)

// vectorize returns the Vectors for a loop whose pointers are set, or nil.
func (n *nest) vectorize(loop *boxLoop, left *ir.Var) []ir.Stmt {
	if n.isStraight || n.Options.LeastCode && n.Side == ir.MPE || ir.Contains[*ir.For](loop.fast.Body) {
		return nil
	}
	bases := map[*ir.Var]ir.Expr{}
	for _, g := range n.groups {
		bases[g.pointer.Var] = g.base
	}
	inLoop := loops.Mentions(loop.source.Body)
	return vectorize.Loop{Func: n.Func, Fast: loop.fast, Trips: loop.trips, Left: left, Moves: loop.moves, Bases: bases,
		Recurrences: n.recurrences(loop), IsFallback: n.isSecond, IsInvariant: n.isPlainInvariant,
		IsUsedOutside: func(v *ir.Var) bool { return n.mentions[v] == 0 || n.mentions[v] != inLoop[v] },
	}.Vectors()
}

// recurrences finds the Linear loads of a loop that read what the iteration before
// has stored, and returns the place of that store for each.
func (n *nest) recurrences(loop *boxLoop) (stores map[lir.Place]lir.Place) {
	inLoop := slices.DeleteFunc(slices.Clone(n.accesses), func(a *access) bool {
		return a.group == nil || a.touch || len(a.group.box) == 0 || a.group.box[len(a.group.box)-1] != loop
	})
	type element struct {
		base, address string
		scalar        ir.Scalar
	}
	earlier := map[element]lir.Place{} // what the iteration before has stored to
	for _, store := range inLoop {
		if !store.write || !store.ref.Scalar.IsFloat() {
			continue
		}
		if step, _ := store.group.origin.Split(loop.counter); len(step) > 0 {
			before := store.group.origin.Add(poly.Const(store.offset)).Sub(step)
			earlier[element{poly.Key(store.base), before.Key(), store.ref.Scalar}] = lir.PlaceOf(store.fast)
		}
	}
	if len(earlier) == 0 {
		return nil
	}
	stores = map[lir.Place]lir.Place{}
	for _, load := range inLoop {
		if load.write {
			continue
		}
		address := load.group.origin.Add(poly.Const(load.offset))
		if store, isStored := earlier[element{poly.Key(load.base), address.Key(), load.ref.Scalar}]; isStored {
			stores[lir.PlaceOf(load.fast)] = store
		}
	}
	return stores
}
