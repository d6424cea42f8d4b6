package instrument

import (
	"slices"

	"swsim/internal/analysis/poly"
	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// maxPollingStates tells a loop that sets a flag or two from a state machine,
// which may take many turns without touching memory.
const maxPollingStates = 3

// countChoices returns the number of constants that e may evaluate to.
func countChoices(e ir.Expr) int {
	switch e := e.(type) {
	case *ir.Const:
		return 1
	case *ir.Cond:
		return countChoices(e.Then) + countChoices(e.Else)
	}
	return 0
}

// findPolling finds the loops that only another core can end, and the loads that
// they wait on.
func (f *function) findPolling(isRuntime func(string) bool) {
	ir.Walk(f.Body, func(s ir.Stmt) bool {
		loop, ok := s.(*ir.Loop)
		if !ok {
			return true
		}
		polled, deciders, repeats := f.decidingLoads(loop.Body, isRuntime)
		what := ""
		isFlag := func(r *ir.Ref) bool { return r.Volatile && !r.Scalar.IsFloat() }
		mayBeCached := !f.Clobbers && !ir.Contains[*ir.Call](loop.Body)
		for _, r := range polled {
			// A volatile flag is polled even by a loop that does other work meanwhile.
			if repeats || isFlag(r) {
				f.Polls[r], what = true, r.Name()
				f.Cached[r] = mayBeCached && !r.Volatile && !r.Atomic
			}
		}
		if repeats {
			f.Spins[loop] = what
			f.findAwaited(loop.Body)
		} else if slices.ContainsFunc(polled, isFlag) {
			f.Spins[loop] = what
			f.countIdleTurns(loop, deciders, isRuntime)
		}
		return true
	})
}

// findAwaited notes the count that a loop waits for, if all that it does is to
// compare one integer in memory with that.
func (f *function) findAwaited(body []ir.Stmt) {
	body = slices.DeleteFunc(slices.Clone(body), func(s ir.Stmt) bool { _, isLabel := s.(*ir.Label); return isLabel })
	if len(body) != 1 {
		return
	}
	test, isIf := body[0].(*ir.If)
	if !isIf || len(test.Then) != 1 || len(test.Else) > 0 || !ir.Contains[*ir.Goto](test.Then) || len(ir.Blocks(test.Then[0])) > 0 {
		return
	}
	cond, leaves := ir.WithoutNots(test.Cond, true)
	compare, isBinary := cond.(*ir.Binary)
	if !isBinary || !compare.Op.IsComparison() {
		compare = &ir.Binary{Op: ir.Ne, X: cond, Y: ir.Zero(cond.Type())}
	}
	if !f.IsCheap(compare.Y) {
		return
	}
	word := compare.X
	if convert, ok := word.(*ir.Convert); ok && convert.To == ir.I64 {
		word = convert.X
	}
	load, isLoad := word.(*ir.Load)
	if !isLoad || !f.Polls[load.Ref] || load.Ref.Scalar != ir.I32 && load.Ref.Scalar != ir.I64 {
		return
	}
	until := compare.Op
	if !leaves {
		until = opposites[until]
	}
	f.Awaited[load.Ref] = lir.Awaited{Until: until, Count: ir.Conv(ir.I64, compare.Y)}
}

var opposites = map[ir.Op]ir.Op{ir.Eq: ir.Ne, ir.Ne: ir.Eq, ir.Lt: ir.Ge, ir.Ge: ir.Lt, ir.Le: ir.Gt, ir.Gt: ir.Le,
	ir.LtU: ir.GeU, ir.GeU: ir.LtU, ir.LeU: ir.GtU, ir.GtU: ir.LeU}

// decidingLoads returns the loads from memory and the registers that decide what a loop does, and
// whether each turn does the same as the last unless memory has changed.
func (f *function) decidingLoads(body []ir.Stmt, isRuntime func(string) bool) (loads []*ir.Ref, registers []*ir.Var, repeats bool) {
	repeats = true
	var deciding []ir.Expr
	var zeroes, calls bool
	assigned := map[*ir.Var][]ir.Expr{}
	stored := map[string]bool{}
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Assign:
			if f.InRegister(s.Dst) {
				assigned[s.Dst.Var] = append(assigned[s.Dst.Var], s.Value)
				break
			}
			// Zeroing a reply word again changes nothing.
			repeats = repeats && lir.IsZero(s.Value) && len(s.Dst.Index) == 0
			zeroes = true
			stored[poly.Key(&ir.Load{Ref: s.Dst})] = true
			s.Dst.Exprs(func(e ir.Expr) { deciding = append(deciding, e) })
		case *ir.Call:
			repeats = repeats && isRuntime(s.Func)
			calls = true
			deciding = append(deciding, s.Args...)
		case *ir.If, *ir.Switch:
			deciding = append(deciding, ir.Operands(s)...)
		case *ir.For:
			// It may scan an array of flags.
			repeats = repeats && f.InRegister(ir.VarRef(s.Var, s.Pos))
			deciding = append(deciding, ir.Operands(s)...)
			for _, bound := range ir.Operands(s) {
				if _, isConst := bound.(*ir.Const); !isConst { // it may depend on where the index ended
					assigned[s.Var] = append(assigned[s.Var], bound)
				}
			}
		case *ir.Loop, *ir.Label, *ir.Goto, *ir.Return:
		default:
			repeats = false
		}
		return true
	})
	const visiting, visited = 1, 2
	state, constants := map[*ir.Var]int{}, 0
	fresh := f.freshRegisters(body)
	var follow func(e ir.Expr, target *ir.Var)
	follow = func(e ir.Expr, target *ir.Var) {
		ir.ExprRefs(e, func(r *ir.Ref, use ir.Use) {
			switch {
			case use == ir.Address:
			case !f.InRegister(r):
				loads = append(loads, r)
			case r.Var == target && fresh[target]:
			case state[r.Var] == visiting:
				repeats = false // it depends on its own last value
			case state[r.Var] == 0:
				state[r.Var] = visiting
				registers = append(registers, r.Var)
				for _, value := range assigned[r.Var] {
					follow(value, r.Var)
					constants += countChoices(value)
				}
				state[r.Var] = visited
			}
		})
	}
	for _, e := range deciding {
		follow(e, nil)
	}
	repeats = repeats && (calls || !zeroes) && constants <= maxPollingStates
	return slices.DeleteFunc(loads, func(r *ir.Ref) bool { return stored[poly.Key(&ir.Load{Ref: r})] }), registers, repeats
}

// freshRegisters tells which registers every turn of a loop assigns before it reads them,
// as x in "x = flag; x = x & 1". Those carry nothing from one turn to the next.
func (f *function) freshRegisters(body []ir.Stmt) map[*ir.Var]bool {
	fresh := map[*ir.Var]bool{}
	for _, s := range body {
		assign, isAssign := s.(*ir.Assign)
		if !isAssign {
			break
		}
		seen := func(v *ir.Var, isFresh bool) {
			if _, known := fresh[v]; !known {
				fresh[v] = isFresh
			}
		}
		ir.ExprRefs(assign.Value, func(r *ir.Ref, _ ir.Use) { seen(r.Var, false) })
		if f.InRegister(assign.Dst) && assign.Dst.Offset == 0 {
			seen(assign.Dst.Var, true)
		}
	}
	return fresh
}
