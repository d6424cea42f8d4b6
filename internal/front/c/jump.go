package c

import (
	"cmp"
	"slices"

	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

type label struct {
	*ir.Label
	loop         *countedLoop // the innermost one around it
	placed, used bool
}

type jump struct {
	from *countedLoop
	to   *label
}

// A computedGoto is a Switch on a label's address, which is its number from 1.
type computedGoto struct {
	*ir.Switch
	from *countedLoop
}

func (c *compiler) newLabel(name string) *label {
	return &label{Label: &ir.Label{At: c.fn.at, Name: name}}
}

// placeLabel emits a label that the user wrote.
func (c *compiler) placeLabel(l *label) {
	l.At, l.loop, l.placed = c.fn.at, c.fn.loop, true
	c.fn.targets++
	c.emit(l.Label)
}

func (c *compiler) emitIfUsed(l *label) {
	if l.used {
		c.emit(l.Label)
	}
}

func (c *compiler) goTo(l *label) *ir.Goto {
	l.used = true
	return &ir.Goto{At: c.fn.at, To: l.Label}
}

func (c *compiler) declareLabels(s *syntax.LocalLabels) {
	if c.scope.labels == nil {
		c.scope.labels = map[string]*label{}
	}
	for _, name := range s.Names {
		c.scope.labels[name.Name] = c.newLabel(name.Name)
	}
}

func (c *compiler) labelNamed(name string) *label {
	for s := c.scope; s != nil; s = s.parent {
		if l := s.labels[name]; l != nil {
			return l
		}
	}
	fn := cmp.Or(c.fn.enclosing, c.fn)
	if fn.labels[name] == nil {
		fn.labels[name] = c.newLabel(name)
	}
	return fn.labels[name]
}

func (c *compiler) defineLabel(name syntax.Ident) {
	l := c.labelNamed(name.Name)
	if l.placed {
		panic(c.errorf(name.Pos, "redefinition of label '%s'", name.Name))
	}
	c.placeLabel(l)
}

func (c *compiler) labelAddress(e *syntax.LabelAddr) operand {
	fn, l := cmp.Or(c.fn.enclosing, c.fn), c.labelNamed(e.Name)
	if !slices.Contains(fn.addressed, l) {
		fn.addressed = append(fn.addressed, l)
	}
	return intConst(types.VoidPointer, int64(slices.Index(fn.addressed, l)+1))
}

func (c *compiler) gotoStmt(s *syntax.Goto) {
	c.fn.exits++
	if s.Target == nil {
		l := c.labelNamed(s.Label)
		c.fn.jumps = append(c.fn.jumps, jump{c.fn.loop, l})
		c.emit(c.goTo(l))
		return
	}
	stray := c.newLabel("stray")
	dispatch := &ir.Switch{At: c.fn.at, Value: c.convert(c.value(s.Target), types.Long, s.Pos).expr(), Default: stray.Label}
	c.fn.computed = append(c.fn.computed, computedGoto{dispatch, c.fn.loop})
	c.emit(dispatch, stray.Label, &ir.Call{At: c.fn.at, Func: "abort"})
}

func (c *compiler) breakStmt(s *syntax.Break) {
	switch {
	case s.Continue && c.fn.continueTo == nil:
		panic(c.errorf(s.Pos, "'continue' statement not in a loop"))
	case s.Continue:
		c.emit(c.goTo(c.fn.continueTo))
	case c.fn.breakTo == nil:
		panic(c.errorf(s.Pos, "'break' statement not in a loop or switch"))
	default:
		c.fn.exits++
		c.emit(c.goTo(c.fn.breakTo))
	}
}

// resolveJumps completes a function's body once all its labels are known. A
// counted loop that a jump enters goes back to being a plain one.
func (c *compiler) resolveJumps(body []ir.Stmt) []ir.Stmt {
	fn := c.fn
	for _, dispatch := range fn.computed {
		for i, l := range fn.addressed {
			dispatch.Cases = append(dispatch.Cases, ir.Case{Lo: int64(i + 1), Hi: int64(i + 1), To: l.Label})
			fn.jumps = append(fn.jumps, jump{dispatch.from, l})
		}
	}
	anyEntered := false
	for _, j := range fn.jumps {
		if !j.to.placed {
			if !c.diags.HasErrors() { // or else its statement may have been lost
				c.errorf(j.to.Pos, "use of undeclared label '%s'", j.to.Name)
			}
			j.to.placed = true
			body = append(body, j.to.Label)
		}
		for loop := j.to.loop; loop != nil && !loop.encloses(j.from); loop = loop.parent {
			loop.entered, anyEntered = true, true
		}
	}
	if !anyEntered {
		return body
	}
	return ir.Rewrite(body, func(s ir.Stmt) []ir.Stmt {
		if counted, ok := s.(*ir.For); ok && fn.counted[counted].entered {
			return fn.counted[counted].plain(counted.Body)
		}
		return []ir.Stmt{s}
	})
}
