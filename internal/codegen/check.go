package codegen

import (
	"swsim/internal/ir"
	"swsim/internal/machine"
	"swsim/internal/wasm"
)

// An inlineCheck tests the common cases of one access without a call.
type inlineCheck struct {
	*function
	access
	site      *machine.Site
	evaluated *ir.Ref     // the place, with operands that have been evaluated
	inside    bool        // see staysInside
	window    *window     // or nil
	giveUp    *wasm.Label // where to go, if set, in place of the shared check
	onlyMain  bool        // since a second way would slow the many gathers from main memory in a Vector

	slow      wasm.Label
	needsSlow bool
}

// generate pushes the place of the access.
func (c *inlineCheck) generate() {
	done := c.Block(wasm.I32)
	if c.giveUp == nil {
		c.slow = c.Block(wasm.None)
	} else {
		c.slow = *c.giveUp
	}
	byPosition := !c.inside && c.window != nil && c.window.start == nil
	offset, position := ir.Expr(ir.Int64(c.evaluated.Offset)), ir.Expr(nil)
	for _, x := range c.evaluated.Index {
		if position = c.settled(ir.Bin(ir.Sub, x.Sub, x.Lower)); x.Extent != nil && !byPosition {
			c.failIf(ir.Bin(ir.GeU, position, x.Extent))
		}
		offset = ir.Bin(ir.Add, ir.Bin(ir.Mul, position, x.Stride), offset)
	}
	c.expr(ir.Bin(ir.Add, c.evaluated.Ptr, offset))
	p := &local{c.spill(wasm.I64), ir.I64}
	if !c.isAligned() {
		c.failIf(ir.Bin(ir.Ne, ir.Bin(ir.And, ir.Conv(ir.I32, p), ir.Int32(c.site.Align-1)), ir.Int32(0)))
	}
	switch {
	case c.inside && c.isLocal(c.ref.Var):
		c.inLocal(p.Local)
	case c.inside:
		otherwise := func() {
			c.ifOnTrial(p.Local, done, func() {
				c.entryFor(c.evaluated.Ptr)
				c.takesPoints()
			})
			c.Br(c.slow)
			c.needsSlow = true
		}
		if quiet, isKnown := c.quiet[objectOf(c.ref.Var)]; isKnown {
			c.Get(quiet)
			c.rarelyNot(otherwise)
		} else if c.hasCPECode {
			c.entryFor(c.evaluated.Ptr)
			c.isQuiet()
			c.rarelyNot(otherwise)
		}
		c.inMain(p.Local)
	case c.window != nil:
		if !byPosition {
			position = c.settled(ir.Bin(ir.Sub, p, c.window.start))
		}
		c.expr(ir.Bin(ir.LtU, position, c.window.quiet))
		c.inMainOrLocal(p.Local, done, func() {
			if c.window.trial != nil {
				c.ifOnTrial(p.Local, done, func() { c.expr(ir.Bin(ir.LtU, position, c.window.trial)) })
			}
			c.expr(ir.Bin(ir.LtU, position, c.window.local))
		})
	default:
		c.entryFor(c.evaluated.Ptr)
		entry := c.spill(wasm.I32)
		c.outsideObject(p.Local, entry, func() { c.I64(c.size) })
		c.fail()
		c.Get(entry)
		c.isQuiet()
		c.inMainOrLocal(p.Local, done, func() { c.emitter.isLocal(p.Local) })
	}
	if c.giveUp == nil {
		c.Br(done)
		if c.End(); c.needsSlow {
			c.checkOutOfLine(c.access, c.site, c.evaluated, ir.Void)
		} else {
			c.Op(wasm.Unreachable)
		}
	}
	c.End()
}

func (c *inlineCheck) isAligned() bool {
	if c.inside {
		return c.site.Align == 1 || c.ref.Align == 0 && stepsAligned(c.ref, c.ref.Var.Offset, c.site.Align)
	}
	return c.site.Align == 1 || c.window != nil && c.window.aligns
}

// fail pops a truth value, and leaves the inline check if it is true.
func (c *inlineCheck) fail() {
	c.leaveIf(c.slow)
	c.needsSlow = true
}

func (c *inlineCheck) failUnless() {
	c.rarelyNot(func() { c.Br(c.slow) })
	c.needsSlow = true
}

func (c *inlineCheck) failIf(cond ir.Expr) {
	if n, isConst := ir.IntValue(cond); !isConst || n != 0 {
		c.expr(cond)
		c.fail()
	}
}

// inMainOrLocal pops whether the access is to quiet memory, and pushes its place or
// jumps to done with it. isLocal pushes whether it is to local memory instead.
func (c *inlineCheck) inMainOrLocal(p wasm.Local, done wasm.Label, isLocal func()) {
	if !c.onCPE || c.onlyMain {
		c.failUnless()
	} else {
		c.rarelyNot(func() {
			isLocal()
			c.failUnless()
			c.inLocal(p)
			c.Br(done)
		})
	}
	c.inMain(p)
}

// ifOnTrial logs the access and jumps to done with its place, if takesPoints pushes true.
func (c *inlineCheck) ifOnTrial(p wasm.Local, done wasm.Label, takesPoints func()) {
	if !c.scattered[holderOf(c.ref)] || c.giveUp != nil || c.ref.Volatile {
		return
	}
	takesPoints()
	c.If(wasm.None)
	c.nextEntry(c.slow).point(p, c.size, c.write)
	c.inMain(p)
	c.Br(done)
	c.End()
}

func (c *inlineCheck) inMain(p wasm.Local) {
	c.Get(p)
	c.Op(wasm.I32WrapI64)
}

func (c *inlineCheck) inLocal(p wasm.Local) {
	c.Get(p)
	c.localPlace()
	place := c.spill(wasm.I32)
	if !c.touch {
		c.hasFlags(place, c.size, c.site.Align, trapsOf(c.site))
		if c.fail(); c.write {
			c.clearFlags(place, c.size)
		}
	}
	c.Get(place)
}
