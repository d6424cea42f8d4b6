package codegen

import (
	"math"

	"swsim/cpe"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
)

// A countdown holds the virtual time of a loop in a register, while nothing in the
// loop can read the clock.
type countdown struct {
	left, borrowed wasm.Local // the cycles to the deadline: now, and when the clock was last right
	outside        wasm.Label // a jump to this or an outer label leaves the loop
}

func (f *function) addCycles(cycles ir.Expr) {
	f.storeCore(wasm.I64Store, cpe.CoreCycles, func() {
		f.loadCore(wasm.I64Load, cpe.CoreCycles)
		f.ignoringUnset(func() { f.expr(cycles) })
		f.Op(wasm.I64Add)
	})
}

// charge advances virtual time, and calls the host if the core's turn is over.
func (f *function) charge(cycles ir.Expr) {
	chargeAndTick := func(spent ir.Expr) {
		f.Get(core)
		f.I32(int64(f.newSite(exe.Site{Kind: exe.SiteTick}).ID))
		f.ignoringUnset(func() { f.expr(spent) })
		f.Call(f.helper(helper{kind: chargeHelper}))
	}
	if f.countdown == nil && f.outOfLine {
		chargeAndTick(cycles)
		f.Op(wasm.Drop)
		return
	}
	if f.countdown == nil {
		f.advanceClock(func() { f.ignoringUnset(func() { f.expr(cycles) }) }, func() { f.callHost(exe.Site{Kind: exe.SiteTick}) })
		return
	}
	f.Get(f.countdown.left)
	f.ignoringUnset(func() { f.expr(cycles) })
	f.Op(wasm.I64Sub)
	f.Tee(f.countdown.left)
	f.with64(wasm.I64GeS, 0)
	f.rarelyNot(func() {
		chargeAndTick(f.countdown.spent())
		f.restartCountdown()
	})
}

// withCountdown generates a loop, with a countdown if that is safe and pays.
func (f *function) withCountdown(isSafe bool, generate func()) {
	if f.countdown != nil || f.cold || f.Func.Options.SharedChecks || f.Debugging != nil || !isSafe {
		generate()
		return
	}
	f.countdown = &countdown{f.NewLocal(wasm.I64), f.NewLocal(wasm.I64), f.Innermost()}
	f.cyclesLeft()
	f.restartCountdown()
	generate()
	f.addCycles(f.countdown.spent())
	f.countdown = nil
}

// isClosed reports whether a loop neither waits, nor gives blocks of memory a flag, nor
// does what may take long, during which its deadline may be brought forward.
func (f *function) isClosed(body []ir.Stmt) bool {
	waits := false
	ir.Walk(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Call, *ir.Alloca, *ir.Copy, *ir.Fill, *lir.Spin:
			waits = true
		case *ir.Unset:
			waits = waits || f.InMemory[s.Var]
		}
		return !waits
	})
	if waits {
		return false
	}
	ir.BodyRefs(body, func(_ ir.Stmt, r *ir.Ref, _ ir.Use) { waits = waits || r.Volatile || f.Polls[r] })
	return !waits
}

// advanceClock adds to the clock, and generates tick for when that passes the deadline.
func (c emitter) advanceClock(cycles, tick func()) {
	c.loadCore(wasm.I64Load, cpe.CoreDeadline)
	c.loadCore(wasm.I64Load, cpe.CoreCycles)
	cycles()
	c.Op(wasm.I64Add)
	now := c.tee(wasm.I64)
	c.storeCore(wasm.I64Store, cpe.CoreCycles, func() { c.Get(now) })
	c.Op(wasm.I64GeS)
	c.rarelyNot(tick)
}

// chargeBody is that of chargeHelper.
func (g *generator) chargeBody(c emitter) {
	const site, cycles = 1, 2
	c.advanceClock(func() { c.Get(cycles) }, func() {
		c.Get(core, site)
		c.Call(g.host)
	})
	c.cyclesLeft()
}

// cyclesLeft pushes the time to the deadline, which is negative if that has passed.
func (c emitter) cyclesLeft() {
	c.loadCore(wasm.I64Load, cpe.CoreDeadline)
	c.with64(wasm.I64And, math.MaxInt64) // which makes 0 of the least I64, the deadline of a run that must end
	c.loadCore(wasm.I64Load, cpe.CoreCycles)
	c.Op(wasm.I64Sub)
}

// restartCountdown pops the cycles that are left.
func (f *function) restartCountdown() {
	f.Tee(f.countdown.left)
	f.Set(f.countdown.borrowed)
}

func (c *countdown) spent() ir.Expr {
	return ir.Bin(ir.Sub, &local{c.borrowed, ir.I64}, &local{c.left, ir.I64})
}

// leave is Br for a jump of the program, which may end a countdown.
func (f *function) leave(label wasm.Label) {
	if f.countdown != nil && label <= f.countdown.outside {
		f.addCycles(f.countdown.spent())
	}
	f.Br(label)
}
