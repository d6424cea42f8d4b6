package guard

import (
	"slices"

	"swsim/internal/compile/lir"
	"swsim/internal/ir"
	"swsim/internal/rt/catalog"
)

// A fast version may make two kinds of call: one that only reports, and those of a block that
// prints and ends the program. After neither does the nest go on with anything changed.

// endsProgram reports whether a block is straight code that ends the program, and calls only the runtime.
func (f *function) endsProgram(block []ir.Stmt) bool {
	if len(block) == 0 || f.Options.Debug {
		return false
	}
	return lir.EndsProgram(block[len(block)-1]) && !slices.ContainsFunc(block, func(s ir.Stmt) bool { return !f.onlyPrints(s) })
}

func (f *function) onlyPrints(s ir.Stmt) bool {
	call, isCall := s.(*ir.Call)
	if !isCall {
		_, isAssign := s.(*ir.Assign)
		return isAssign
	}
	callee := catalog.Lookup(call.Func)
	inMemory := func(v *ir.Var) bool { return !f.InRegister(ir.VarRef(v, call.Pos)) }
	return f.isRuntime(call.Func) && (callee.Ends() || callee.Kind == catalog.Prints) && !slices.ContainsFunc(call.Results, inMemory)
}

func (f *function) onlyReports(call *ir.Call) bool {
	return call.Func == catalog.ShapeCheck && !f.Options.Debug
}

// call returns the fast version of a call.
func (n *nest) call(s *ir.Call) *ir.Call {
	fast := *s
	fast.Args = make([]ir.Expr, len(s.Args))
	for i, arg := range s.Args {
		fast.Args[i] = n.expr(arg)
	}
	n.forget([]ir.Stmt{s})
	return &fast
}

// arm returns the fast version of one side of an If.
func (n *nest) arm(block []ir.Stmt) []ir.Stmt {
	if n.endsProgram(block) {
		defer func(mayGuess bool) { n.mayGuess = mayGuess }(n.mayGuess)
		n.mayGuess = false // what it reads may well be out of bounds
	}
	return n.branch(block, false)
}
