// Package instrument takes a function from the IR to the low-level form of package lir.
// Prepare lists the passes in order. Those that are not here are in the folders below.
package instrument

import (
	"swsim/internal/compile/guard"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/optimize"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A function is one that is being prepared.
type function struct{ *lir.Func }

// Prepare returns the low-level form of original. callee finds the program's own
// functions, and returns nil for those of the runtime.
func Prepare(original *ir.Func, callee func(name string) *ir.Func, options lir.Options) *lir.Func {
	if options.Debug && isQuick(original) {
		options.Debug = false
		options.NoInline = false
	}
	f := &function{lir.NewFunc(original, options)}
	optimize.Simplify(f.Func, callee)
	if !f.IsProfiled() {
		f.Cycles = f.priceLoops() // before hoisting, so that both versions take the same time
	}
	if options.Profile && f.Side == ir.MPE {
		f.Nests = map[source.Line]source.Pos{}
		f.findNests(f.Body, source.Pos{})
	}
	isRuntime := func(name string) bool { return name != "" && callee(name) == nil }
	f.findPolling(isRuntime)
	if f.Side == ir.CPE {
		f.findReceipts(f.Body, nil)
	}
	if f.Side == ir.CPE && !options.Debug && !options.Profile && !options.NoHoist {
		f.findAwaits(f.Body, isRuntime)
	}
	if options.Debug {
		f.addPoints()
	}
	testsEachOperand := options.Subnormals && f.Side == ir.MPE
	if f.IsProfiled() {
		f.Direct = map[*ir.Ref]bool{}
		f.Body = (&timer{function: f}).addTallies(f.Body)
	}
	if !options.NoHoist && !testsEachOperand {
		guard.Hoist(f.Func, isRuntime) // which vectorises too
	}
	f.Body = f.chargeTime(f.Body)
	if !options.Debug {
		optimize.ChooseValues(f.Func)
	}
	return f.Func
}
