package asm

import (
	"swsim/internal/front/fold"
	"swsim/internal/ir"
)

// widen returns an integer as a register holds it, which is extended by its sign.
func widen(x ir.Expr) ir.Expr { return fold.Resize(ir.I64, x, false) }

// sized returns operand i as an integer of some width.
func (c *coder) sized(i int, width ir.Scalar) ir.Expr { return fold.Resize(width, c.scalar(i), false) }

// move copies one lane, with its tag.
func (c *coder) move(to *register, toLane int, from operand, fromLane int) {
	c.setLane(to, toLane, c.lane(from, fromLane), c.tag(from, fromLane))
}

func integer(op ir.Op, width ir.Scalar) func(*coder) {
	return func(c *coder) { c.result(widen(fold.Apply(op, c.sized(0, width), c.sized(1, width)))) }
}

func unary(op ir.Op, width ir.Scalar) func(*coder) {
	return func(c *coder) { c.result(widen(fold.ApplyUnary(op, c.sized(0, width)))) }
}

// scaled is a*scale op b.
func scaled(op ir.Op, scale int64, width ir.Scalar) func(*coder) {
	return func(c *coder) {
		if c.function != nil && op == ir.Sub && RegisterName(c.arg(2)) == stackPointer && c.source(1).register != nil {
			c.growFrame()
			return
		}
		product := fold.Apply(ir.Mul, c.sized(0, width), ir.IntOf(width, scale))
		sum := widen(fold.Apply(op, product, c.sized(1, width)))
		tag := noTag
		if width == ir.I64 {
			tag = fold.Apply(op, fold.Apply(ir.Mul, c.tag(c.source(0), 0), ir.Int64(scale)), c.tag(c.source(1), 0))
		}
		c.setLane(c.target(2), 0, sum, tag)
	}
}

// logic applies a truth table to I64 operands bit by bit. Its bit n is the result where
// the operands' bits, the first one highest, spell n.
func logic(table int64, operands ...ir.Expr) ir.Expr {
	if len(operands) == 0 {
		return ir.Int64(-(table & 1))
	}
	half := int64(1) << (len(operands) - 1)
	whenClear, whenSet := logic(table, operands[1:]...), logic(table>>half, operands[1:]...)
	x, notX := operands[0], fold.ApplyUnary(ir.Compl, operands[0])
	switch mask := int64(1)<<half - 1; {
	case table&mask == 0:
		return fold.Apply(ir.And, x, whenSet)
	case table>>half&mask == 0:
		return fold.Apply(ir.And, notX, whenClear)
	case table>>half&mask == mask:
		return fold.Apply(ir.Or, x, whenClear)
	case (table^table>>half)&mask == mask:
		return fold.Apply(ir.Xor, x, whenClear)
	}
	return fold.Apply(ir.Or, fold.Apply(ir.And, x, whenSet), fold.Apply(ir.And, notX, whenClear))
}

// logical keeps an address's tag where only its low bits change, as when it is aligned.
func logical(table int64) func(*coder) {
	const lowBits = 12
	return func(c *coder) {
		x, y := c.source(0), c.source(1)
		if x.register == nil {
			x = y
		}
		result := c.save(logic(table, c.scalar(0), c.scalar(1)))
		moved := fold.Apply(ir.And, fold.Apply(ir.Xor, result, c.bits(x, 0)), ir.Int64(-1<<lowBits))
		isNear := fold.Apply(ir.Eq, moved, ir.Int64(0))
		c.setLane(c.target(2), 0, result, fold.Choose(isNear, c.tag(x, 0), noTag))
	}
}

// highProduct is the upper half of an unsigned product of 128 bits.
func (c *coder) highProduct() {
	low := func(x ir.Expr) ir.Expr { return fold.LowBits(x, 32) }
	high := func(x ir.Expr) ir.Expr { return fold.ShiftBits(x, -32) }
	productPlus := func(x, y, carry ir.Expr) ir.Expr { return c.save(fold.Apply(ir.Add, fold.Apply(ir.Mul, x, y), carry)) }
	x, y := c.scalar(0), c.scalar(1)
	first := productPlus(high(x), low(y), high(fold.Apply(ir.Mul, low(x), low(y))))
	second := productPlus(low(x), high(y), low(first))
	c.result(productPlus(high(x), high(y), fold.Apply(ir.Add, high(first), high(second))))
}

func signExtend(width int64) func(*coder) {
	return func(c *coder) { c.result(fold.ExtendBits(c.scalar(0), width, false)) }
}

// zap clears the bytes that a mask has a bit for, or else keeps only those.
func zap(keeps bool) func(*coder) {
	return func(c *coder) {
		mask, bytes := c.control(1), ir.Expr(ir.Int64(0))
		for i := range int64(laneSize) {
			bit := fold.LowBits(fold.ShiftBits(mask, -i), 1)
			bytes = fold.Apply(ir.Or, bytes, fold.Apply(ir.Mul, bit, ir.Int64(0xff<<(8*i))))
		}
		if !keeps {
			bytes = fold.ApplyUnary(ir.Compl, bytes)
		}
		c.result(fold.Apply(ir.And, c.scalar(0), bytes))
	}
}

func againstZero(op ir.Op, x ir.Expr) ir.Expr { return fold.Apply(op, x, ir.Zero(x.Type())) }

// integerTests returns the tests of branches and selections, by their suffixes.
func integerTests() map[string]func(ir.Expr) ir.Expr {
	tests := map[string]func(ir.Expr) ir.Expr{
		"lbc": func(x ir.Expr) ir.Expr { return againstZero(ir.Eq, fold.LowBits(x, 1)) },
		"lbs": func(x ir.Expr) ir.Expr { return againstZero(ir.Ne, fold.LowBits(x, 1)) },
	}
	for name, op := range conditions {
		tests[name] = func(x ir.Expr) ir.Expr { return againstZero(op, x) }
	}
	return tests
}

func selectInteger(test func(ir.Expr) ir.Expr) func(*coder) {
	return func(c *coder) {
		holds := test(c.scalar(0))
		tag := fold.Choose(holds, c.tag(c.source(1), 0), c.tag(c.source(2), 0))
		c.setLane(c.target(3), 0, fold.Choose(holds, c.scalar(1), c.scalar(2)), tag)
	}
}

// loadAddress is ldi, or with a shift ldih.
func loadAddress(shift int64) func(*coder) {
	return func(c *coder) {
		if c.relocation == "gpdisp" { // it sets up the table of addresses, which swsim does not need
			return
		}
		target, a := c.target(0), c.address(1)
		switch {
		case a.symbol != "" && shift != 0: // the instruction with the low part adds all of the address
			c.set(target, ir.Int64(0))
		case a.symbol != "":
			c.setPointer(target, c.pointerTo(a))
		default:
			// The vendor's updt_addw counts on an output sharing its register with this input.
			if c.function == nil && target != nil && !target.written && target.v.Name == "" && a.base.register != nil {
				c.moveAll(target, a.base)
			}
			sum := fold.Apply(ir.Add, c.bits(a.base, 0), fold.ShiftBits(a.offset, shift))
			c.setLane(target, 0, sum, c.tag(a.base, 0))
		}
	}
}
