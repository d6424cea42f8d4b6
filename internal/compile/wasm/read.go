package wasm

import "encoding/binary"

// An Instruction is one of a body, with its immediates.
type Instruction struct {
	Op Op
	// Operand is the bits of a constant, the offset of an access, a lane, a variable, a
	// function or signature, the depth of a label, or the Type of a block.
	Operand uint64
	Bytes   []byte   // of a V128Const or a Shuffle
	Depths  []uint64 // of a BrTable
	Odds    Odds
}

// Instructions yields the body.
func (c *Code) Instructions(yield func(Instruction) bool) {
	for r := (reader{c.bytes}); len(r.rest) > 0; {
		odds := c.odds[len(c.bytes)-len(r.rest)]
		next := r.instruction()
		next.Odds = odds
		if !yield(next) {
			return
		}
	}
}

// IsAccess reports whether op is a load or a store.
func (op Op) IsAccess() bool {
	return op >= I32Load && op <= I64Store32 || op >= V128Load && op <= V128Store || op == V128Load32Zero || op == V128Load64Zero
}

type reader struct{ rest []byte }

func (r *reader) take(n int) []byte {
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) unsigned() uint64 {
	n, size := binary.Uvarint(r.rest)
	r.take(size)
	return n
}

func (r *reader) signed() int64 {
	var n int64
	for shift := 0; ; shift += 7 {
		b := r.take(1)[0]
		if b < 0x80 {
			return n | int64(int8(b<<1)>>1)<<shift
		}
		n |= int64(b&0x7f) << shift
	}
}

func (r *reader) instruction() Instruction {
	in := Instruction{Op: Op(r.take(1)[0])}
	if in.Op >= 0xfc {
		in.Op = in.Op<<8 | Op(r.unsigned())
	}
	switch in.Op {
	case Block, Loop, If, Br, BrIf, Call, LocalGet, LocalSet, LocalTee, MemoryFill:
		in.Operand = r.unsigned()
	case CallIndirect, MemoryCopy, tableCopy:
		in.Operand = r.unsigned()
		r.take(1)
	case BrTable:
		for range r.unsigned() + 1 {
			in.Depths = append(in.Depths, r.unsigned())
		}
	case I32Const, I64Const:
		in.Operand = uint64(r.signed())
	case F32Const:
		in.Operand = uint64(binary.LittleEndian.Uint32(r.take(4)))
	case F64Const:
		in.Operand = binary.LittleEndian.Uint64(r.take(8))
	case V128Const, Shuffle:
		in.Bytes = r.take(16)
	default:
		if in.Op.IsAccess() {
			r.unsigned() // the alignment
			in.Operand = r.unsigned()
		} else if in.Op > F64x2Splat && in.Op <= F64x2ReplaceLane {
			in.Operand = r.unsigned()
		}
	}
	return in
}
