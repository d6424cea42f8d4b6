package asm

import (
	"slices"

	"swsim/internal/front/fold"
	"swsim/internal/ir"
)

func wordByWord(op ir.Op) func(*coder) {
	return func(c *coder) {
		x, y := c.source(0), c.source(1)
		c.result(pack(collect(2*c.lanes, func(i int) ir.Expr { return fold.Apply(op, c.word(x, i), c.word(y, i)) }))...)
	}
}

func longByLong(op ir.Op) func(*coder) {
	return func(c *coder) {
		x, y := c.source(0), c.source(1)
		c.result(collect(c.lanes, func(i int) ir.Expr { return fold.Apply(op, c.bits(x, i), c.bits(y, i)) })...)
	}
}

func shift(op ir.Op) func(word, count ir.Expr) ir.Expr {
	return func(word, count ir.Expr) ir.Expr { return fold.Apply(op, word, count) }
}

func rotate(word, count ir.Expr) ir.Expr {
	return fold.Apply(ir.Or, fold.Apply(ir.Shl, word, count), fold.Apply(ir.ShrU, word, fold.ApplyUnary(ir.Neg, count)))
}

// shiftWords shifts all words by one count. On the Pro each has its own.
func shiftWords(shifted func(word, count ir.Expr) ir.Expr) func(*coder) {
	return func(c *coder) {
		x, counts := c.source(0), c.source(1)
		count := c.save(c.word(counts, 0))
		c.result(pack(collect(2*c.lanes, func(i int) ir.Expr {
			if c.pro {
				return shifted(c.word(x, i), c.word(counts, i))
			}
			return shifted(c.word(x, i), count)
		}))...)
	}
}

func shiftWhole(left bool) func(*coder) {
	return func(c *coder) {
		count := fold.Apply(ir.And, c.control(1), ir.Int64(int64(64*c.lanes-1)))
		c.setTogether(c.target(2), fold.ShiftLanes(left, c.allBits(c.source(0)), count))
	}
}

// vectorLogic applies a truth table to two or three vectors. A number stands in each word.
func vectorLogic(table int64) func(*coder) {
	return func(c *coder) {
		c.result(collect(c.lanes, func(lane int) ir.Expr {
			return logic(table, collect(c.last(), func(i int) ir.Expr {
				if o := c.source(i); o.register == nil {
					return pack(c.allWords(o))[lane]
				}
				return c.bits(c.source(i), lane)
			})...)
		})...)
	}
}

// match tells whether any word of a vector equals a scalar.
func (c *coder) match() {
	found := ir.Expr(ir.Int32(0))
	for _, word := range c.allWords(c.source(0)) {
		found = fold.Apply(ir.Or, found, fold.Apply(ir.Eq, word, c.word(c.source(1), 0)))
	}
	c.result(widen(found))
}

// position returns operand i, which is a constant less than count.
func (c *coder) position(i, count int) int {
	number := c.immediate(i)
	if number < 0 || number >= int64(count) {
		panic(c.errorf("operand %d of '%s' must be from 0 to %d", i+1, c.text, count-1))
	}
	return int(number)
}

func (c *coder) moveAll(to *register, from operand) {
	if to == from.register {
		return
	}
	for lane := range c.lanes {
		c.move(to, lane, from, lane)
	}
}

func (c *coder) insertLane() {
	value, tag := c.save(c.lane(c.source(0), 0)), c.save(c.tag(c.source(0), 0))
	c.moveAll(c.target(3), c.source(1))
	c.setLane(c.target(3), c.position(2, c.lanes), value, tag)
}

// insertWord changes the lane in place, as the store to a bit-field does. The other word may
// then stay unset, and not make this one so.
func (c *coder) insertWord() {
	word := c.position(2, 2*c.lanes)
	offset := int64(32 * (word % 2))
	inserted := fold.ShiftBits(fold.LowBits(c.scalar(0), 32), offset)
	target := c.target(3)
	if target == nil {
		return
	}
	inserted = c.save(inserted)
	c.moveAll(target, c.source(1))
	c.makeVector(target)
	kept := fold.Apply(ir.And, c.bits(operand{register: target}, word/2), ir.Int64(^(0xffffffff << offset)))
	c.setLane(target, word/2, fold.Apply(ir.Or, kept, inserted), noTag)
}

func (c *coder) extractWord() { c.result(widen(c.word(c.source(0), c.position(1, 2*c.lanes)))) }

func (c *coder) repeatLane() {
	c.result(slices.Repeat([]ir.Expr{c.save(c.lane(c.source(0), 0))}, c.lanes)...)
}

func (c *coder) repeatWord() {
	c.result(pack(slices.Repeat([]ir.Expr{c.save(c.word(c.source(0), 0))}, 2*c.lanes))...)
}

// shuffle takes the low half of its result from the elements of low and the high half from
// those of high. The third operand has a field of some width for each.
func (c *coder) shuffle(high, low []ir.Expr, width int64) []ir.Expr {
	if c.pro && c.lanes > messageLanes {
		panic(c.unsupported("use simd_vshfw", "'%s' on a CPE of the SW26010-Pro", c.text))
	}
	fields := c.control(2)
	return collect(len(low), func(i int) ir.Expr {
		from := low
		if i >= len(low)/2 {
			from = high
		}
		return fold.Pick(from, fold.ShiftBits(fields, -width*int64(i)))
	})
}

func (c *coder) shuffleLanes() {
	c.setTogether(c.target(3), c.shuffle(c.allLanes(c.source(0)), c.allLanes(c.source(1)), 2))
}

func (c *coder) shuffleWords() {
	c.setTogether(c.target(3), pack(c.shuffle(c.allWords(c.source(0)), c.allWords(c.source(1)), 4)))
}
