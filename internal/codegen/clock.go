package codegen

import (
	"swsim/internal/instrument"
	"swsim/internal/ir"
	"swsim/internal/machine"
	"swsim/internal/wasm"
)

// A countdown holds the virtual time of a loop in a register, while nothing in the
// loop can read the clock.
type countdown struct {
	left, borrowed wasm.Local // the cycles to the deadline: now, and when the clock was last right
	outside        wasm.Label // a jump to this or an outer label leaves the loop
}

func (f *function) addCycles(cycles ir.Expr) {
	f.storeCore(wasm.I64Store, machine.CoreCycles, func() {
		f.loadCore(wasm.I64Load, machine.CoreCycles)
		f.ignoringUnset(func() { f.expr(cycles) })
		f.Op(wasm.I64Add)
	})
}

// charge advances virtual time, and calls the host if the core's turn is over.
func (f *function) charge(cycles ir.Expr) {
	tick := func() { f.callHost(machine.Site{Kind: machine.SiteTick}) }
	if f.countdown == nil {
		f.loadCore(wasm.I64Load, machine.CoreDeadline)
		f.loadCore(wasm.I64Load, machine.CoreCycles)
		f.ignoringUnset(func() { f.expr(cycles) })
		f.Op(wasm.I64Add)
		now := f.tee(wasm.I64)
		f.storeCore(wasm.I64Store, machine.CoreCycles, func() { f.Get(now) })
		f.Op(wasm.I64GeS)
		f.rarelyNot(tick)
		return
	}
	f.Get(f.countdown.left)
	f.ignoringUnset(func() { f.expr(cycles) })
	f.Op(wasm.I64Sub)
	f.Tee(f.countdown.left)
	f.with64(wasm.I64GeS, 0)
	f.rarelyNot(func() {
		f.settleClock()
		tick()
		f.borrowClock()
	})
}

// withCountdown generates a loop, with a countdown if that pays and is safe.
func (f *function) withCountdown(loop ir.Stmt, generate func()) {
	if f.countdown != nil || f.compact || f.Debugging != nil || !f.onlyCountsTime(loop) {
		generate()
		return
	}
	f.countdown = &countdown{f.NewLocal(wasm.I64), f.NewLocal(wasm.I64), f.Innermost()}
	f.borrowClock()
	generate()
	f.settleClock()
	f.countdown = nil
}

// onlyCountsTime reports whether a loop advances the clock, and neither waits nor
// does what may take long, during which its deadline may be brought forward.
func (f *function) onlyCountsTime(loop ir.Stmt) bool {
	body, charges, waits := []ir.Stmt{loop}, false, false
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *instrument.Charge:
			charges = true
		case *ir.Call, *ir.Alloca, *ir.Copy, *ir.Fill, *instrument.Spin:
			waits = true
		case *ir.Unset:
			waits = waits || f.InMemory[s.Var]
		}
		return !waits
	})
	if waits || !charges {
		return false
	}
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) { waits = waits || r.Volatile || f.Polls[r] })
	return !waits
}

func (f *function) borrowClock() {
	// A deadline that has been brought forward may be too far back to subtract from.
	f.loadCore(wasm.I64Load, machine.CoreDeadline)
	deadline := &local{f.spill(wasm.I64), ir.I64}
	f.expr(ir.Bin(ir.Max, deadline, ir.Int64(0)))
	f.loadCore(wasm.I64Load, machine.CoreCycles)
	f.Op(wasm.I64Sub)
	f.Tee(f.countdown.left)
	f.Set(f.countdown.borrowed)
}

func (f *function) settleClock() {
	f.addCycles(ir.Bin(ir.Sub, &local{f.countdown.borrowed, ir.I64}, &local{f.countdown.left, ir.I64}))
}

// leave is Br for a jump of the program, which may end a countdown.
func (f *function) leave(label wasm.Label) {
	if f.countdown != nil && label <= f.countdown.outside {
		f.settleClock()
	}
	f.Br(label)
}
