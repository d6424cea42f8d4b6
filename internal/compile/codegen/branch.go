package codegen

import (
	"swsim/internal/compile/lir"
	"swsim/internal/compile/wasm"
	"swsim/internal/ir"
)

// The shape of a branch decides what wazero makes of it. It joins a comparison to
// its jump only if no other jump has the same target. It lays out the arm that is
// written first next, and where two arms meet, it keeps that arm's registers: so a
// call in the first arm would empty the registers of the common path too.

// rarely pops a truth value, and generates code for the rare case that it is true.
func (c emitter) rarely(generate func()) { c.aside(wasm.Unlikely, generate) }

// aside is rarely for a case with any odds.
func (c emitter) aside(odds wasm.Odds, generate func()) {
	if c.outOfLine {
		c.Expect(odds)
		c.If(wasm.None)
		generate()
		c.End()
		return
	}
	cond := c.spill(wasm.I32)
	done, rare := c.Block(wasm.None), c.Block(wasm.None)
	c.Get(cond)
	c.Expect(odds)
	c.BrIf(rare)
	c.Br(done)
	c.End()
	generate()
	c.End()
}

// rarelyNot is rarely for the case that the value is false.
func (c emitter) rarelyNot(generate func()) { c.asideNot(wasm.Likely, generate) }

func (c emitter) asideNot(odds wasm.Odds, generate func()) {
	c.Expect(odds)
	c.If(wasm.None)
	c.Else()
	generate()
	c.End()
}

// leaveIf is BrIf for a jump that is seldom taken, to a label that has others.
func (c emitter) leaveIf(label wasm.Label) {
	if c.outOfLine {
		c.Expect(wasm.Unlikely)
		c.BrIf(label)
	} else {
		c.rarely(func() { c.Br(label) })
	}
}

// when generates a jump for the case that the truth of cond is sense. The jump
// may be generated more than once.
func (f *function) when(cond ir.Expr, sense bool, jump func()) {
	cond, sense = ir.WithoutNots(cond, sense)
	operator, x, y := ir.ShortCircuit(cond)
	switch {
	case operator == "":
		f.deciding("a branch", cond)
		if sense {
			f.aside(wasm.Even, jump)
		} else {
			f.asideNot(wasm.Even, jump)
		}
	case sense == (operator == "||"):
		f.when(x, sense, jump)
		f.when(y, sense, jump)
	default:
		materialized := f.Block(wasm.None)
		f.when(x, !sense, func() { f.Br(materialized) })
		f.when(y, sense, jump)
		f.End()
	}
}

func (f *function) ifStatement(s *ir.If) {
	cond, sense := ir.WithoutNots(s.Cond, true)
	if len(s.Then) == 1 && len(s.Else) == 0 {
		if jump, ok := s.Then[0].(*ir.Goto); ok {
			f.when(cond, sense, func() { f.jump(jump.To) })
			if holds, isGuard := cond.(*lir.Holds); isGuard && !sense {
				f.noteSet(holds.Inputs)
			}
			return
		}
	}
	if operator, _, _ := ir.ShortCircuit(cond); operator != "" {
		end, otherwise := f.Block(wasm.None), f.Block(wasm.None)
		f.when(cond, !sense, func() { f.Br(otherwise) })
		f.arm(s.Then)
		f.Br(end)
		f.End()
		f.arm(s.Else)
		f.End()
		return
	}
	first, second := s.Then, s.Else
	if !sense {
		first, second = second, first
	}
	f.deciding("a branch", cond)
	f.If(wasm.None)
	f.arm(first)
	if len(second) > 0 {
		f.Else()
		f.arm(second)
	}
	f.End()
}

func (f *function) arm(body []ir.Stmt) { f.perhaps(func() { f.block(body) }) }

// conditional pushes a Cond. A choice between cheap integers takes no branch,
// since the processor would often guess it wrongly.
func (f *function) conditional(e *ir.Cond) {
	cond, sense := ir.WithoutNots(e.If, true)
	first, second := e.Then, e.Else
	if !sense {
		first, second = second, first
	}
	if !f.IsCheap(first) || !f.IsCheap(second) {
		f.deciding("a branch", cond)
		f.If(wasmType(e.Type()))
		f.expr(first)
		f.Else()
		f.expr(second)
		f.End()
		return
	}
	if operator, x, y := ir.ShortCircuit(cond); operator != "" && !f.IsCheap(y) {
		// Only the last test chooses, which saves making a number of it.
		last := &ir.Cond{If: y, Then: first, Else: second}
		if operator == "&&" {
			f.conditional(&ir.Cond{If: x, Then: last, Else: second})
		} else {
			f.conditional(&ir.Cond{If: x, Then: first, Else: last})
		}
		return
	}
	f.deciding("a branch", cond)
	choice := f.spill(wasm.I32)
	f.selecting(choice, first, second)
}

// freeRegisters makes wazero move what it holds in registers to the stack, by a
// call that never happens. Otherwise it keeps those values through the loop that
// follows, and leaves the loop's own variables in memory.
func (f *function) freeRegisters() {
	f.I32(0)
	f.If(wasm.None)
	f.Get(core, core)
	f.Call(f.host)
	f.End()
}
