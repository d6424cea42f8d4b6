package instrument

import (
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// A profile build hoists nothing in CPE code. It charges each statement as it
// runs, to its line, and each access to main memory by its actual address.

// addTallies puts a Tally before each run of simple statements on one line, and
// fills in f.Direct.
func (t *timer) addTallies(body []ir.Stmt) (result []ir.Stmt) {
	lanes := laterLanes(body)
	var open *lir.Tally
	for _, s := range body {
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
		}
		open = nil
	}
	return result
}
