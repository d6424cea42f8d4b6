package link

import (
	"strings"

	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// InferSides sets the Side of each unit whose side was only guessed. It is MPE
// code if it has the main program or spawns. It is CPE code if it defines a
// function that is spawned, or one that CPE code lacks while the MPE calls
// nothing in it.
func InferSides(units []*ir.Unit, guessed map[*ir.Unit]bool, isRuntime func(string) bool) {
	mentions := map[*ir.Unit]unitMentions{}
	movable := map[*ir.Unit]bool{}
	for _, unit := range units {
		mentions[unit] = mentionsOf(unit)
		movable[unit] = guessed[unit]
		if movable[unit] && mentions[unit].drivesCPEs {
			unit.Side, movable[unit] = ir.MPE, false
		}
	}
	homes := map[string]*ir.Unit{}
	register := func(unit *ir.Unit) {
		for _, f := range unit.Funcs {
			if name := nameOn(unit.Side, f.Name); f.Linkage != ir.Internal && homes[name] == nil {
				homes[name] = unit
			}
		}
	}
	for _, unit := range units {
		register(unit)
	}

	var pending []*ir.Unit // CPE units whose callees are yet to be followed
	move := func(unit *ir.Unit) {
		if movable[unit] && unit.Side == ir.MPE {
			unit.Side, pending = ir.CPE, append(pending, unit)
			register(unit)
		}
	}
	for _, unit := range units {
		if unit.Side == ir.CPE {
			pending = append(pending, unit)
		}
		for _, name := range mentions[unit].spawned {
			move(lookup(homes, name))
		}
		for _, name := range mentions[unit].names {
			// The prefix is proof enough where only the CPE compiler can have added it.
			if strings.HasPrefix(name, ir.CPEPrefix) && lookup(homes, name) == nil {
				move(lookup(homes, plainName(name)))
			}
		}
	}

	hostCode := mpeClosure(units, homes, mentions, movable)
	for ; len(pending) > 0; pending = pending[1:] {
		for _, name := range mentions[pending[0]].names {
			if home := lookup(homes, name); lookup(homes, cpeName(name)) == nil && !isRuntime(name) && !hostCode[home] {
				move(home)
			}
		}
	}
}

// mpeClosure returns the units that are certainly the MPE's, and those they call.
func mpeClosure(units []*ir.Unit, homes map[string]*ir.Unit, mentions map[*ir.Unit]unitMentions, movable map[*ir.Unit]bool) map[*ir.Unit]bool {
	reached := map[*ir.Unit]bool{}
	var reach func(*ir.Unit)
	reach = func(unit *ir.Unit) {
		if unit == nil || unit.Side != ir.MPE || reached[unit] {
			return
		}
		reached[unit] = true
		for _, name := range mentions[unit].names {
			reach(lookup(homes, name))
		}
	}
	for _, unit := range units {
		if !movable[unit] {
			reach(unit)
		}
	}
	return reached
}

type unitMentions struct {
	names      []string // the functions of other units that it calls or points to
	spawned    []string // those that it starts on the CPEs
	drivesCPEs bool     // it has the main program, or spawns
}

// Mentions returns the functions of other units that unit calls or points to.
func Mentions(unit *ir.Unit) []string { return mentionsOf(unit).names }

func mentionsOf(unit *ir.Unit) (m unitMentions) {
	own := map[string]bool{"": true}
	for _, f := range unit.Funcs {
		own[f.Name] = true
	}
	mention := func(name string) {
		if !own[name] {
			m.names = append(m.names, name)
		}
	}
	m.drivesCPEs = own[Main]
	for _, g := range unit.Globals {
		for _, r := range g.Relocs {
			mention(r.Func)
		}
	}
	for _, f := range unit.Funcs {
		visitSymbols(f, symbolVisitor{
			address: func(e *ir.FuncAddr, _ ir.At) { mention(e.Name) },
			call: func(call *ir.Call) {
				mention(call.Func)
				if !catalog.Lookup(call.Func).Has(catalog.StartsCPEs) {
					return
				}
				m.drivesCPEs = true
				for _, arg := range call.Args {
					if e, ok := arg.(*ir.FuncAddr); ok && strings.HasPrefix(e.Name, ir.CPEPrefix) {
						m.spawned = append(m.spawned, e.Name)
					}
				}
			},
		})
	}
	return m
}
