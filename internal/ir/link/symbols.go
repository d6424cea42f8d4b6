package link

import (
	"cmp"
	"maps"
	"slices"

	"swsim/internal/ir"
)

// A Symbol is a link name that some units offer or need.
type Symbol struct {
	Name    string
	Linkage ir.Linkage
	Data    *ir.Global // nil for a function
}

// Symbols returns those of units that are not linked yet, sorted.
func Symbols(units []*ir.Unit) []Symbol {
	all := map[string]Symbol{}
	add := func(s Symbol) {
		if known, isKnown := all[s.Name]; s.Linkage != ir.Internal && (!isKnown || known.Linkage == ir.Imported) {
			all[s.Name] = s
		}
	}
	for _, unit := range units {
		for _, f := range unit.Funcs {
			add(Symbol{Name: nameOn(unit.Side, f.Name), Linkage: f.Linkage})
		}
		for _, g := range unit.Globals {
			add(Symbol{g.Name, g.Linkage, g})
		}
		for _, name := range Mentions(unit) {
			add(Symbol{Name: nameOn(unit.Side, name), Linkage: ir.Imported})
		}
	}
	return slices.SortedFunc(maps.Values(all), func(a, b Symbol) int { return cmp.Compare(a.Name, b.Name) })
}

// The prefixes of the linker's --wrap.
const WrapPrefix, realPrefix = "__wrap_", "__real_"

// Wrap sends the uses of a function in units that do not define it to its wrapper, which reaches it by realPrefix.
func Wrap(units []*ir.Unit, linkName string) {
	for _, unit := range units {
		name := linkName
		if unit.Side == ir.CPE {
			name = plainName(linkName)
		}
		if nameOn(unit.Side, name) != linkName {
			continue
		}
		renames := map[string]string{name: WrapPrefix + name, realPrefix + name: name}
		for _, f := range unit.Funcs {
			delete(renames, f.Name)
		}
		renamed := map[*string]bool{} // expressions may be shared
		rename := func(name *string) {
			if !renamed[name] {
				renamed[name] = true
				*name = cmp.Or(renames[*name], *name)
			}
		}
		for _, g := range unit.Globals {
			for i := range g.Relocs {
				rename(&g.Relocs[i].Func)
			}
		}
		for _, f := range unit.Funcs {
			visitSymbols(f, symbolVisitor{
				address: func(e *ir.FuncAddr, _ ir.At) { rename(&e.Name) },
				call:    func(call *ir.Call) { rename(&call.Func) },
			})
		}
	}
}
