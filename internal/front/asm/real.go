package asm

import (
	"swsim/internal/front/fold"
	"swsim/internal/ir"
)

// A realOperation computes one lane from that lane of each source.
type realOperation func(x []ir.Expr) ir.Expr

// laneByLane applies an operation to the first lanes of the operands.
func (c *coder) laneByLane(lanes int, operation realOperation) {
	c.result(collect(lanes, func(lane int) ir.Expr {
		return operation(collect(c.last(), func(i int) ir.Expr { return c.real(c.source(i), lane) }))
	})...)
}

// in makes an operation work in a precision.
func in(precision ir.Scalar, operation realOperation) realOperation {
	return func(x []ir.Expr) ir.Expr {
		rounded := collect(len(x), func(i int) ir.Expr { return fold.Resize(precision, x[i], false) })
		return fold.Resize(ir.F64, operation(rounded), false)
	}
}

func unchanged(x []ir.Expr) ir.Expr { return x[0] }

func arithmetic(op ir.Op) realOperation {
	return func(x []ir.Expr) ir.Expr { return ir.Bin(op, x[0], x[1]) }
}

func realUnary(op ir.Op) realOperation {
	return func(x []ir.Expr) ir.Expr { return fold.ApplyUnary(op, x[0]) }
}

// multiplyThen rounds the product before it adds to it, as compiled code does.
func multiplyThen(op ir.Op, negates bool) realOperation {
	return func(x []ir.Expr) ir.Expr {
		product := ir.Bin(ir.Mul, x[0], x[1])
		if negates {
			product = fold.ApplyUnary(ir.Neg, product)
		}
		return ir.Bin(op, product, x[2])
	}
}

func selectReal(op ir.Op) realOperation {
	return func(x []ir.Expr) ir.Expr { return fold.Choose(againstZero(op, x[0]), x[1], x[2]) }
}

// truth returns what a comparison of reals gives.
func truth(holds ir.Expr) ir.Expr { return fold.Choose(holds, ir.Float(ir.F64, 2), ir.Zero(ir.F64)) }

func compareReals(op ir.Op) realOperation {
	return func(x []ir.Expr) ir.Expr { return truth(fold.Apply(op, x[0], x[1])) }
}

func unordered(x []ir.Expr) ir.Expr {
	return truth(fold.Apply(ir.Or, fold.Apply(ir.Ne, x[0], x[0]), fold.Apply(ir.Ne, x[1], x[1])))
}

func copySign(x []ir.Expr) ir.Expr { return fold.Apply(ir.CopySign, x[1], x[0]) }

func copyOppositeSign(x []ir.Expr) ir.Expr { return fold.ApplyUnary(ir.Neg, copySign(x)) }

func copySignAndExponent(x []ir.Expr) ir.Expr {
	const fractionBits = 52
	upper := fold.Apply(ir.And, asLane(ir.I64, x[0]), ir.Int64(-1<<fractionBits))
	return fold.Apply(ir.Or, upper, fold.LowBits(asLane(ir.I64, x[1]), fractionBits))
}

func fromInteger(precision ir.Scalar) func(*coder) {
	return func(c *coder) { c.result(fold.Resize(ir.F64, fold.Resize(precision, c.scalar(0), false), false)) }
}

func (c *coder) toInteger(rounding ir.Op) {
	c.result(fold.Resize(ir.I64, fold.ApplyUnary(rounding, c.real(c.source(0), 0)), false))
}

// toIntegerByMode rounds as the control register does unless bit 2 of the mode is set.
func (c *coder) toIntegerByMode() {
	roundings := [...]ir.Op{ir.RoundEven, ir.RoundEven, ir.RoundEven, ir.RoundEven, ir.Trunc, ir.Floor, ir.RoundEven, ir.Ceil}
	c.toInteger(roundings[c.position(1, len(roundings))])
}

// The status registers of the Pro that govern vlenma and vlenmas.
const (
	csrStoreAddress = 0x90
	csrStoreStride  = 0x91
	csrLaneInterval = 0x92
)

// A laneStream is the state of vlenma since the last label. The instruction subtracts a product with one
// lane of its first operand, and moves on to the next lane after each interval + 1 uses.
type laneStream struct {
	period, uses    int64
	address, stride ir.Expr // where vlenmas also stores its result, and how that moves
}

func (c *coder) writeStatus() {
	number, _ := ir.IntValue(c.control(1))
	switch {
	case c.pro && number == csrLaneInterval:
		c.stream.period = max(0, c.immediate(0)) + 1
		c.stream.uses = 0
	case c.pro && number == csrStoreAddress:
		c.stream.address = c.save(c.pointer(c.source(0)))
	case c.pro && number == csrStoreStride:
		c.stream.stride = c.save(c.scalar(0))
	default:
		c.call("__asm_wcsr", 0, c.scalar(1), c.scalar(0))
	}
}

func (c *coder) multiplyByLane(stores bool) {
	s := &c.stream
	if s.period == 0 || stores && (s.address == nil || s.stride == nil) {
		panic(c.unsupported("set them with wcsr before it, with no label between", "'%s' with unknown status registers", c.text))
	}
	factor := c.save(c.real(c.source(0), int(s.uses/s.period)%c.lanes))
	s.uses++
	c.laneByLane(c.lanes, func(x []ir.Expr) ir.Expr { return multiplyThen(ir.Add, true)([]ir.Expr{factor, x[1], x[2]}) })
	if stores {
		c.storeLanes(c.source(3), &ir.Ref{Ptr: s.address, Pos: c.pos}, ir.F64)
		s.address = c.save(fold.Apply(ir.Add, s.address, s.stride))
	}
}
