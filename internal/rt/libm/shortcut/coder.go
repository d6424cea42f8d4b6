package shortcut

import (
	"math"

	"swsim/internal/compile/wasm"
)

// A coder emits the operations of a shortcut, on single doubles or on pairs. A
// condition on a pair is a mask.
type coder struct {
	*wasm.Code
	inPairs bool
}

// pairOps holds the instructions that differ for pairs.
var pairOps = map[wasm.Op][]wasm.Op{
	wasm.F64Add: {wasm.F64x2Add}, wasm.F64Sub: {wasm.F64x2Sub}, wasm.F64Mul: {wasm.F64x2Mul}, wasm.F64Div: {wasm.F64x2Div},
	wasm.F64Sqrt: {wasm.F64x2Sqrt}, wasm.F64Trunc: {wasm.F64x2Trunc},
	wasm.F64Eq: {wasm.F64x2Eq}, wasm.F64Gt: {wasm.F64x2Gt}, wasm.F64Ge: {wasm.F64x2Ge},
	wasm.I64Add: {wasm.I64x2Add}, wasm.I64Sub: {wasm.I64x2Sub}, wasm.I64And: {wasm.V128And},
	wasm.I64Shl: {wasm.I64x2Shl}, wasm.I64ShrU: {wasm.I64x2ShrU}, wasm.I64Eq: {wasm.I64x2Eq},
	wasm.I64ExtendI32U: {wasm.I64x2Neg}, wasm.Select: {wasm.V128Bitselect},
	wasm.I64ReinterpretF64: {}, wasm.F64ReinterpretI64: {},
}

func (c coder) operate(op wasm.Op) {
	switch ops, differs := pairOps[op]; {
	case !c.inPairs:
		c.Op(op)
	case differs:
		c.Op(ops...)
	case op == wasm.F64Abs:
		c.constant(wasm.I64, math.MaxInt64)
		c.Op(wasm.V128And)
	case op == wasm.F64Copysign:
		c.constant(wasm.I64, math.MaxInt64)
		c.Op(wasm.V128Bitselect)
	case op == wasm.I64LtU: // pairs have only the signed comparison
		right := c.NewLocal(wasm.V128)
		c.Set(right)
		c.constant(wasm.I64, math.MinInt64)
		c.Op(wasm.V128Xor)
		c.Get(right)
		c.constant(wasm.I64, math.MinInt64)
		c.Op(wasm.V128Xor, wasm.I64x2LtS)
	default:
		c.Op(op)
	}
}

func (c coder) typeOf(single wasm.Type) wasm.Type {
	if c.inPairs {
		return wasm.V128
	}
	return single
}

func (c coder) constant(t wasm.Type, bits int64) {
	switch {
	case c.inPairs:
		c.V128(uint64(bits), uint64(bits))
	case t == wasm.F64:
		c.F64(math.Float64frombits(uint64(bits)))
	default:
		c.I64(bits)
	}
}

// distance pushes that of a shift.
func (c coder) distance(n int64) {
	if c.inPairs {
		c.I32(n)
	} else {
		c.I64(n)
	}
}

// forAll turns the condition on the stack into whether it holds for all. Where it does
// not, ifMixed jumps if it holds for some.
func (c coder) forAll() (ifMixed func(wasm.Label)) {
	if !c.inPairs {
		return func(wasm.Label) {}
	}
	lanes := c.NewLocal(wasm.I32)
	c.Op(wasm.I64x2Bitmask)
	c.Tee(lanes)
	c.I32(0b11)
	c.Op(wasm.I32Eq)
	return func(label wasm.Label) {
		c.Get(lanes)
		c.BrIf(label)
	}
}

// offsets returns the variables with each index times a size.
func (c coder) offsets(index integer, size int64) []wasm.Local {
	indices, offsets := c.NewLocal(c.typeOf(wasm.I64)), []wasm.Local{c.NewLocal(wasm.I32)}
	if c.inPairs {
		offsets = append(offsets, c.NewLocal(wasm.I32))
	}
	index(c)
	c.Set(indices)
	for lane, offset := range offsets {
		if c.Get(indices); c.inPairs {
			c.Lane(wasm.I32x4ExtractLane, 2*lane)
		} else {
			c.Op(wasm.I32WrapI64)
		}
		c.I32(size)
		c.Op(wasm.I32Mul)
		c.Set(offset)
	}
	return offsets
}

// load pushes the doubles at some offsets from a place.
func (c coder) load(offsets []wasm.Local, place int64) {
	if c.inPairs {
		c.Get(offsets[0])
		c.Memory(wasm.V128Load64Zero, place)
	}
	c.Get(offsets[len(offsets)-1])
	if c.Memory(wasm.F64Load, place); c.inPairs {
		c.Lane(wasm.F64x2ReplaceLane, 1)
	}
}
