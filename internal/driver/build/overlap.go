package build

import (
	"slices"

	"swsim/internal/host/native"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/internal/rt/catalog"
)

func isSpawn(name string) bool { return catalog.Lookup(name).Has(catalog.StartsCPEs) }
func isJoin(name string) bool  { return catalog.Lookup(name).Has(catalog.JoinsCPEs) }

// hostMayOverlap reports whether native code may run between a spawn and its join. Only then
// must it show its accesses, which slows it. Most programs join each spawn at once.
func hostMayOverlap(units []*ir.Unit, inputs []Input, natives []*native.Input) bool {
	names := link.Mentions(nativeNeeds(inputs))
	for _, unit := range units {
		names = append(names, link.Mentions(unit)...)
	}
	if !slices.ContainsFunc(names, isSpawn) {
		return false
	}
	hasCompany := slices.ContainsFunc(natives, (*native.Input).StartsThreads) || slices.ContainsFunc(names, func(name string) bool {
		return catalog.Lookup(name).Has(catalog.UsesGroups | catalog.StartsThreads | catalog.StartsHandlers)
	})
	return hasCompany || slices.ContainsFunc(units, leavesSpawnRunning) ||
		slices.ContainsFunc(natives, func(in *native.Input) bool { return !in.AlwaysFollows(isSpawn, isJoin) })
}

// leavesSpawnRunning reports whether anything but assignments may come between a spawn of simulated code and its join.
func leavesSpawnRunning(unit *ir.Unit) bool {
	isLeft := false
	var visit func(block []ir.Stmt)
	visit = func(block []ir.Stmt) {
		isRunning := false
		for _, s := range block {
			call, isCall := s.(*ir.Call)
			_, isAssignment := s.(*ir.Assign)
			switch {
			case isCall && isJoin(call.Func):
				isRunning = false
			case isRunning && !isAssignment:
				isLeft = true
			case isCall && isSpawn(call.Func):
				isRunning = true
			}
			for _, inner := range ir.Blocks(s) {
				visit(*inner)
			}
		}
		isLeft = isLeft || isRunning
	}
	for _, f := range unit.Funcs {
		visit(f.Body)
	}
	return isLeft
}
