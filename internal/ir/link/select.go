package link

import (
	"slices"

	"swsim/internal/ir"
)

// A Member is the part of a library that is linked whole or not at all.
type Member []*ir.Unit

// Select returns units followed by the members that they need, directly or not.
// Of several members that define a name, the first is taken.
func Select(units []*ir.Unit, members []Member) []*ir.Unit {
	providers := map[string]*Member{}
	for i := range slices.Backward(members) {
		for _, unit := range members[i] {
			definedBy(unit, func(name string) { providers[name] = &members[i] })
		}
	}
	var selected []*ir.Unit
	take := func(member Member) {
		selected = append(selected, member...)
		for _, unit := range member {
			definedBy(unit, func(name string) { delete(providers, name) })
		}
	}
	need := func(name string) {
		if member := lookup(providers, name); member != nil {
			take(*member)
		}
	}
	take(units)
	need(Main)
	for i := 0; i < len(selected); i++ {
		neededBy(selected[i], need)
	}
	return selected
}

// definedBy lists the link names that unit offers.
func definedBy(unit *ir.Unit, visit func(name string)) {
	for _, f := range unit.Funcs {
		if f.Linkage != ir.Internal {
			visit(nameOn(unit.Side, f.Name))
		}
	}
	for _, g := range unit.Globals {
		if g.Linkage != ir.Internal && g.Linkage != ir.Imported {
			visit(g.Name)
		}
	}
}

// neededBy lists the link names that unit may take from others.
func neededBy(unit *ir.Unit, visit func(name string)) {
	for _, g := range unit.Globals {
		if g.Linkage == ir.Imported {
			visit(g.Name)
		}
	}
	for _, name := range Mentions(unit) {
		visit(nameOn(unit.Side, name))
	}
	for _, f := range unit.Funcs {
		for _, name := range regionCallees(f) {
			visit(cpeName(name))
		}
	}
}

// regionCallees returns, sorted, the names that f calls inside regions.
func regionCallees(f *ir.Func) (names []string) {
	for call := range regionCalls(f) {
		names = append(names, call.Func)
	}
	slices.Sort(names)
	return names
}
