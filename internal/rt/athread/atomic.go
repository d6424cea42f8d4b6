package athread

import (
	"encoding/binary"
	"fmt"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/memory"
)

// An atomicOp is an operation of __swsim_atomic, which serves GCC's built-ins.
type atomicOp int64

const (
	exchange atomicOp = iota
	add
	and
	or
	xor
	nand
	compareExchange
)

func (t table) addAtomics() {
	t.addC("__asm_faaw", anyCore, func(c call) { c.update(c.Ptr(0), 4, add, 1, 0) })
	t.addC("__asm_faal", anyCore, func(c call) { c.update(c.Ptr(0), 8, add, 1, 0) })
	t.addC("__swsim_update32", anyCore, func(c call) { c.update(c.Ptr(0), 4, add, c.Int(1), 0) })
	t.addC("__swsim_atomic", anyCore, func(c call) {
		c.update(c.Ptr(0), c.Int(1), atomicOp(c.Int(2)), int64(c.Bits(3)), int64(c.Bits(4)))
	})
	t.addC("__asm_updt", cpeOnly, func(c call) {
		const addWord, subtractWord = 4, 6
		switch op := c.Int(1); op {
		case addWord:
			c.update(c.Ptr(0), 4, add, c.Int(2), 0)
		case subtractWord:
			c.update(c.Ptr(0), 4, add, -c.Int(2), 0)
		default:
			c.unsupported("use updt_addw or updt_subw", "updt with operation %d is not supported", op)
		}
	})
}

// update changes a word atomically, and makes its old value the call's result.
func (c call) update(p memory.Pointer, size int64, op atomicOp, value, expected int64) {
	if size != 1 && size != 2 && size != 4 && size != 8 {
		c.Trap(diag.Finding{Code: diag.Unsupported, Message: fmt.Sprintf("an atomic update of %d bytes is not supported", size)}, cpe.Fault{Kind: cpe.Halted})
	}
	if p.Addr()%size != 0 {
		c.Trap(diag.Finding{Code: diag.Unaligned,
			Message: fmt.Sprintf("%s updates %#x atomically, which is not a multiple of %d", c.Core, p.Addr(), size),
			Fix:     "align the word to its size"},
			cpe.Fault{Kind: cpe.UnalignedFault, Address: p.Addr(), Write: true})
	}
	unused := 64 - 8*size
	var word [8]byte
	repeats := c.LastAtomic == p
	c.LastAtomic = p
	data := c.Atomic(p, size, op == add && value != 0)
	copy(word[:], data)
	old := int64(binary.LittleEndian.Uint64(word[:])) << unused >> unused
	switch op {
	case add:
		value += old
	case and:
		value &= old
	case or:
		value |= old
	case xor:
		value ^= old
	case nand:
		value = ^(value & old)
	case compareExchange:
		if (old^expected)<<unused != 0 {
			value = old
		}
	}
	changes := (value^old)<<unused != 0
	if !changes {
		c.NoProgress()
	}
	binary.LittleEndian.PutUint64(word[:], uint64(value))
	copy(data, word[:])
	c.Spend(cpe.GlobalCycles)
	// The holder of a lock gets on, and work that a counter deals reaches every CPE.
	// A claim that fails once is no wait.
	isLostClaim := !changes && op == compareExchange && !repeats
	if changes || !c.IsPolling() && !isLostClaim {
		c.Yield()
	}
	c.ReturnInt(old)
}
