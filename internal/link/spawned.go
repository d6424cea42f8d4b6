package link

import (
	"slices"
	"strings"

	"swsim/internal/ir"
)

// SpawnedUnits returns the MPE units that must be meant for the CPEs, since they
// define a function that another unit spawns.
func SpawnedUnits(units []*ir.Unit) []*ir.Unit {
	homes := map[string]*ir.Unit{}
	for _, unit := range units {
		for _, f := range unit.Funcs {
			if name := nameOn(unit.Side, f.Name); f.Linkage != ir.Internal && homes[name] == nil {
				homes[name] = unit
			}
		}
	}
	var spawned []*ir.Unit
	for _, unit := range units {
		mark := func(name string) {
			home := lookup(homes, name)
			if home != nil && home.Side == ir.MPE && home != unit && home != homes[Main] && !slices.Contains(spawned, home) {
				spawned = append(spawned, home)
			}
		}
		// The prefix is proof enough where only the CPE compiler can have added it.
		markUnprefixed := func(name string) {
			if strings.HasPrefix(name, ir.CPEPrefix) && lookup(homes, name) == nil {
				mark(plainName(name))
			}
		}
		for _, g := range unit.Globals {
			for _, r := range g.Relocs {
				markUnprefixed(r.Func)
			}
		}
		for _, f := range unit.Funcs {
			visitSymbols(f, symbolVisitor{
				address: func(e *ir.FuncAddr, _ ir.At) { markUnprefixed(e.Name) },
				call: func(call *ir.Call) {
					for _, arg := range call.Args {
						if e, ok := arg.(*ir.FuncAddr); ok && startsCPEs(call.Func) && strings.HasPrefix(e.Name, ir.CPEPrefix) {
							mark(e.Name)
						}
					}
				},
			})
		}
	}
	return spawned
}

func startsCPEs(name string) bool {
	return strings.Contains(name, "athread_spawn") || strings.Contains(name, "athread_create")
}
