package instrument

import (
	"slices"
	"swsim/internal/compile/lir"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A profile build charges each statement of CPE code as it runs, to its line, and each access to main
// memory by its actual address. That leaves no loop to hoist, so simple nests are counted instead (counted.go).

// addTallies puts a Tally before each run of simple statements on one line, and
// fills in f.Direct.
func (t *timer) addTallies(body []ir.Stmt) (result []ir.Stmt) {
	lanes := laterLanes(body)
	var open *lir.Tally
	for _, s := range body {
		if counted := t.countNest(s); counted != nil {
			result = append(result, counted...)
			open = nil
			continue
		}
		var cycles int64
		if !lanes[s] {
			cycles = t.price(s, func(r *ir.Ref) { t.Direct[r] = true })
		}
		switch {
		case cycles == 0:
		case open != nil && lineOf(open.Pos) == lineOf(s.Position()):
			open.Cycles += cycles
		default:
			open = &lir.Tally{At: ir.At{Pos: s.Position()}, Cycles: cycles}
			result = append(result, open)
		}
		result = append(result, s)
		switch s := s.(type) {
		case *ir.Assign:
			continue
		case *ir.If:
			s.Then, s.Else = t.addTallies(s.Then), t.addTallies(s.Else)
		case *ir.For, *ir.Loop:
			block := ir.Blocks(s)[0]
			t.enter(s, func() { *block = t.addTallies(*block) })
			*block = slices.Insert(*block, 0, ir.Stmt(&lir.Tally{At: ir.At{Pos: s.Position()}, Cycles: 1}))
		}
		open = nil
	}
	return result
}

// findNests fills in f.Nests. A loop belongs to the nest around it if it is the only loop of that
// and has no calls beside it. So a time loop does not hide the nests that it repeats.
func (f *function) findNests(body []ir.Stmt, around source.Pos) {
	var loops []ir.Stmt
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s.(type) {
		case *ir.For, *ir.Loop:
			loops = append(loops, s)
			return false
		case *ir.Call:
			around = source.Pos{}
		}
		return true
	})
	for _, loop := range loops {
		nest := loop.Position()
		if len(loops) == 1 && around.IsValid() && f.Inlined[nest] == f.Inlined[around] {
			nest = around
		}
		if line := loop.Position().WholeLine(); !f.Nests[line].IsValid() {
			f.Nests[line] = nest
		}
		f.findNests(*ir.Blocks(loop)[0], nest)
	}
}
