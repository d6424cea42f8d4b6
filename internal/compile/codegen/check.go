package codegen

import (
	"swsim/internal/analysis/poly"
	"swsim/internal/compile/exe"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
)

// An inlineCheck tests the common cases of one access without a call.
type inlineCheck struct {
	*function
	access
	site      *exe.Site
	evaluated *ir.Ref     // the place, with operands that have been evaluated
	inside    bool        // see staysInside
	window    *window     // or nil
	giveUp    *wasm.Label // where to go, if set, in place of the shared check
	onlyPlain bool        // since a second way would slow the many gathers of a Vector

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
	base, byPosition := c.evaluated.Ptr, !c.inside && c.window != nil && c.window.base != nil
	offset, leading := ir.Expr(ir.Int64(c.evaluated.Offset)), ir.Expr(nil)
	if byPosition {
		base = c.window.base
		offset = ir.Int64(0)
	}
	for i, x := range c.evaluated.Index {
		if byPosition && !c.window.varies(i) {
			continue
		}
		position := c.materialize(ir.Bin(ir.Sub, x.Sub, x.Lower))
		if byPosition && i == c.window.leading {
			leading = position
		} else if x.Extent != nil {
			c.failIf(ir.Bin(ir.GeU, position, x.Extent))
		}
		offset = ir.Bin(ir.Add, ir.Bin(ir.Mul, position, x.Stride), offset)
	}
	c.expr(ir.Bin(ir.Add, base, offset))
	p := c.kept(ir.I64)
	if !c.isAligned() {
		c.failIf(ir.Bin(ir.Ne, ir.Bin(ir.And, ir.Conv(ir.I32, p), ir.Int32(c.site.Align-1)), ir.Int32(0)))
	}
	switch {
	case c.inside:
		c.inVariable(p)
	case byPosition:
		c.inWindow(leading, ir.Conv(ir.I32, p))
	case c.window != nil:
		c.inWindow(c.materialize(ir.Bin(ir.Sub, p, c.window.start)), c.window.placeOf(p))
	default:
		c.inAnyObject(p.Local, done)
	}
	if c.site.TestsValue && c.gather != nil {
		c.Get(c.tee(wasm.I32))
		c.looksUnset()
		c.fail()
	}
	if c.giveUp == nil {
		c.Br(done)
		c.End()
		if c.needsSlow {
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

func (c *inlineCheck) failUnless() { c.rarelyNot(c.leave) }

func (c *inlineCheck) leave() {
	c.Br(c.slow)
	c.needsSlow = true
}

func (c *inlineCheck) failIf(cond ir.Expr) {
	if n, isConst := ir.IntValue(cond); !isConst || n != 0 {
		c.expr(cond)
		c.fail()
	}
}

// The next three push the place of an access whose subscripts are in bounds.

func (c *inlineCheck) inVariable(p *local) {
	view, isLocal := c.viewFor(c.ref.Var, c.write), c.isLocal(c.ref.Var)
	switch {
	case view != nil:
		c.expr(view.placeOf(p))
	case isLocal:
		c.Get(p.Local)
		c.localPlace()
	default:
		c.expr(ir.Conv(ir.I32, p))
	}
	place := c.spill(wasm.I32)
	otherwise := func() {
		if isLocal {
			c.testFlags(place)
			return
		}
		c.unlessLogged(place, func() {
			c.entryFor(c.evaluated.Ptr)
			c.takesPoints()
		}, c.leave)
	}
	switch {
	case view != nil && !isConst(view.isPlain):
		c.expr(view.isPlain)
		c.rarelyNot(otherwise)
	case isLocal:
		otherwise()
	case c.hasCPECode:
		c.entryFor(c.evaluated.Ptr)
		c.isUntracked()
		c.rarelyNot(otherwise)
	}
	c.Get(place)
}

func (c *inlineCheck) inWindow(position, at ir.Expr) {
	c.expr(at)
	w, place := c.window, c.spill(wasm.I32)
	below := func(limit ir.Expr) { c.expr(ir.Bin(ir.LtU, position, limit)) }
	otherwise := c.leave
	if w.local != nil && !c.onlyPlain {
		otherwise = func() {
			below(w.local)
			c.failUnless()
			c.testFlags(place)
		}
	}
	below(w.plain)
	c.rarelyNot(func() {
		if w.logged == nil {
			otherwise()
		} else {
			c.unlessLogged(place, func() { below(w.logged) }, otherwise)
		}
	})
	c.Get(place)
}

func (c *inlineCheck) inAnyObject(p wasm.Local, done wasm.Label) {
	c.entryFor(c.evaluated.Ptr)
	entry := c.spill(wasm.I32)
	c.outsideObject(p, entry, func() { c.I64(c.size) })
	c.fail()
	if c.onCPE && !c.onlyPlain {
		c.emitter.isLocal(p)
		c.If(wasm.None)
		c.Get(p)
		c.localPlace()
		place := c.spill(wasm.I32)
		c.testFlags(place)
		c.Get(place)
		c.Br(done)
		c.End()
	}
	c.Get(entry)
	c.isUntracked()
	c.failUnless()
	c.Get(p)
	c.Op(wasm.I32WrapI64)
}

// unlessLogged logs the access as a point if takesPoints pushes true, and
// generates otherwise for the other cases.
func (c *inlineCheck) unlessLogged(place wasm.Local, takesPoints, otherwise func()) {
	if !c.scattered[c.holderOf(c.ref)] || c.giveUp != nil || c.ref.Volatile {
		otherwise()
		return
	}
	takesPoints()
	c.If(wasm.None)
	// Whatever clashes with a load clashes with the store that follows it.
	if c.updated == nil || c.updated.Scalar != c.ref.Scalar || poly.Key(&ir.Addr{Ref: c.updated}) != poly.Key(&ir.Addr{Ref: c.ref}) {
		c.nextEntry(c.slow).point(place, c.size, c.write)
		c.needsSlow = true
	}
	c.Else()
	otherwise()
	c.End()
}

// testFlags leaves the inline check if the flags of a local place concern the access.
func (c *inlineCheck) testFlags(place wasm.Local) {
	if !c.touch {
		c.hasFlags(place, c.size, c.site.Align, trapsOf(c.site))
		c.fail()
		if c.write {
			c.clearFlags(place, c.size)
		}
	}
}
