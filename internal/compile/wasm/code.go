// Package wasm writes WebAssembly modules in the binary format.
package wasm

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Type is a value type.
type Type byte

const (
	None Type = 0x40 // of a block with no result
	I32  Type = 0x7f
	I64  Type = 0x7e
	F32  Type = 0x7d
	F64  Type = 0x7c
	V128 Type = 0x7b
)

// Words returns how many times 8 bytes a value takes.
func (t Type) Words() int {
	if t == V128 {
		return 2
	}
	return 1
}

// A Local is a parameter or local variable.
type Local uint32

// A Label is an open block, loop or if.
type Label int

// Code is the body of a function, under construction.
type Code struct {
	Blocks int // opened so far, with loops and ifs

	bytes  []byte
	params int
	locals []Type // with the parameters first
	open   []Op   // the opcode that began each open block, or its Else
	calls  []call
	odds   map[int]Odds // by the offset of a branch

	boundaries []boundary
}

// A call is where a call instruction lies in a body.
type call struct {
	start, end int
	isIndirect bool
	callee     uint32 // of a direct one
	signature  uint32 // of an indirect one
}

// Odds say whether the condition of a branch is likely to hold.
type Odds uint8

const (
	Even Odds = iota
	Likely
	Unlikely
)

// Expect gives the odds of the next instruction, which is an If or a BrIf.
func (c *Code) Expect(odds Odds) {
	if c.odds == nil {
		c.odds = map[int]Odds{}
	}
	c.odds[len(c.bytes)] = odds
}

// Size returns the bytes of the instructions.
func (c *Code) Size() int { return len(c.bytes) }

// Locals returns the types of the parameters and then of the other variables.
func (c *Code) Locals() []Type { return c.locals }

// Callees yields the function of each direct call.
func (c *Code) Callees(yield func(uint32) bool) {
	for _, call := range c.calls {
		if !call.isIndirect && !yield(call.callee) {
			return
		}
	}
}

// NewCode starts a body with the given parameters.
func NewCode(params ...Type) *Code { return &Code{params: len(params), locals: slices.Clone(params)} }

// NewLocal declares a variable, which starts as zero.
func (c *Code) NewLocal(t Type) Local {
	c.locals = append(c.locals, t)
	return Local(len(c.locals) - 1)
}

// Op emits instructions that have no immediates.
func (c *Code) Op(ops ...Op) {
	for _, op := range ops {
		if op > 0xff {
			c.bytes = binary.AppendUvarint(append(c.bytes, byte(op>>8)), uint64(op&0xff))
		} else {
			c.bytes = append(c.bytes, byte(op))
		}
	}
}

func (c *Code) withIndex(op Op, index uint32) {
	c.Op(op)
	c.bytes = binary.AppendUvarint(c.bytes, uint64(index))
}

// Get pushes variables.
func (c *Code) Get(locals ...Local) {
	for _, l := range locals {
		c.withIndex(LocalGet, uint32(l))
	}
}

// Set pops into a variable.
func (c *Code) Set(l Local) { c.withIndex(LocalSet, uint32(l)) }

// Tee copies the top of the stack into a variable.
func (c *Code) Tee(l Local) { c.withIndex(LocalTee, uint32(l)) }

// Call calls a function by index.
func (c *Code) Call(function uint32) {
	start := len(c.bytes)
	c.withIndex(Call, function)
	c.calls = append(c.calls, call{start: start, end: len(c.bytes), callee: function})
}

// CallIndirect calls the table entry on top of the stack.
func (c *Code) CallIndirect(signature uint32) {
	start := len(c.bytes)
	c.withIndex(CallIndirect, signature)
	c.bytes = append(c.bytes, 0)
	c.calls = append(c.calls, call{start: start, end: len(c.bytes), isIndirect: true, signature: signature})
}

func appendSigned(b []byte, n int64) []byte {
	for ; n < -64 || n > 63; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n)&0x7f)
}

// I32 pushes the low 32 bits of n.
func (c *Code) I32(n int64) { c.bytes = appendSigned(append(c.bytes, byte(I32Const)), int64(int32(n))) }

// I64 pushes n.
func (c *Code) I64(n int64) { c.bytes = appendSigned(append(c.bytes, byte(I64Const)), n) }

// F32 pushes x.
func (c *Code) F32(x float32) {
	c.bytes = binary.LittleEndian.AppendUint32(append(c.bytes, byte(F32Const)), math.Float32bits(x))
}

// F64 pushes x.
func (c *Code) F64(x float64) {
	c.bytes = binary.LittleEndian.AppendUint64(append(c.bytes, byte(F64Const)), math.Float64bits(x))
}

// V128 pushes a vector with two halves.
func (c *Code) V128(low, high uint64) {
	c.Op(V128Const)
	c.bytes = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(c.bytes, low), high)
}

// Memory emits a load or store with the low 32 bits of a constant offset. A larger
// one is out of bounds, so the check before it never lets it run.
func (c *Code) Memory(op Op, offset int64) {
	c.withIndex(op, 0)
	c.bytes = binary.AppendUvarint(c.bytes, uint64(uint32(offset)))
}

// Lane emits a vector instruction with a lane number.
func (c *Code) Lane(op Op, lane int) { c.withIndex(op, uint32(lane)) }

// Shuffle makes a vector of the numbered bytes of two.
func (c *Code) Shuffle(bytes [16]byte) {
	c.Op(Shuffle)
	c.bytes = append(c.bytes, bytes[:]...)
}

// Fill emits memory.fill.
func (c *Code) Fill() { c.withIndex(MemoryFill, 0) }

// CopyTable pops a target, a source and a count, and copies those entries of the table.
func (c *Code) CopyTable() {
	c.withIndex(tableCopy, 0)
	c.bytes = append(c.bytes, 0)
}

// Copy pops a target, a source and a size, and moves those bytes, which may overlap.
func (c *Code) Copy() {
	c.withIndex(MemoryCopy, 0)
	c.bytes = append(c.bytes, 0)
}

func (c *Code) begin(op Op, result Type) Label {
	c.bytes = append(c.bytes, byte(op), byte(result))
	c.open = append(c.open, op)
	c.Blocks++
	return Label(len(c.open))
}

// Block opens a block; a branch to it goes to its end.
func (c *Code) Block(result Type) Label { return c.begin(Block, result) }

// Loop opens a loop; a branch to it goes to its start.
func (c *Code) Loop() Label { return c.begin(Loop, None) }

// If opens a block that runs if the popped value is not zero.
func (c *Code) If(result Type) Label { return c.begin(If, result) }

// Innermost returns the label that was opened last and is still open.
func (c *Code) Innermost() Label { return Label(len(c.open)) }

// Else starts the other arm of the open If.
func (c *Code) Else() {
	c.Op(Else)
	c.open[len(c.open)-1] = Else
}

// LacksElse reports whether the innermost block is the first arm of an If.
func (c *Code) LacksElse() bool { return c.open[len(c.open)-1] == If }

// End closes the innermost block, loop or if.
func (c *Code) End() {
	c.Op(End)
	c.open = c.open[:len(c.open)-1]
}

// Br branches.
func (c *Code) Br(l Label) { c.withIndex(Br, uint32(len(c.open)-int(l))) }

// BrIf branches if the popped value is not zero.
func (c *Code) BrIf(l Label) { c.withIndex(BrIf, uint32(len(c.open)-int(l))) }

// BrTable branches to the label that the popped value selects, or else to the last.
func (c *Code) BrTable(labels []Label) {
	c.withIndex(BrTable, uint32(len(labels)-1))
	for _, l := range labels {
		c.bytes = binary.AppendUvarint(c.bytes, uint64(len(c.open)-int(l)))
	}
}
