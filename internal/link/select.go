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
	own := map[string]bool{}
	for _, f := range unit.Funcs {
		own[f.Name] = true
	}
	function := func(side ir.Side, name string) {
		if !own[name] {
			visit(nameOn(side, name))
		}
	}
	for _, g := range unit.Globals {
		if g.Linkage == ir.Imported {
			visit(g.Name)
		}
		for _, r := range g.Relocs {
			function(unit.Side, r.Func)
		}
	}
	for _, f := range unit.Funcs {
		inRegion := regionCalls(f)
		visitSymbols(f, symbolVisitor{
			address: func(e *ir.FuncAddr, _ ir.At) { function(unit.Side, e.Name) },
			call: func(call *ir.Call) {
				if function(unit.Side, call.Func); inRegion[call] {
					function(ir.CPE, call.Func)
				}
			},
		})
	}
}
