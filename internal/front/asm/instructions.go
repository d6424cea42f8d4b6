package asm

import (
	"fmt"

	"swsim/internal/ir"
)

// An instruction is a row of the table.
type instruction struct {
	operands int
	lower    func(*coder)
	isReal   bool // its registers hold floating-point numbers
}

const anyOperands = -1

type table map[string]instruction

// instructions holds every instruction that swsim knows. The result goes to the last
// operand, except in loads and a few others, where it is the first.
var instructions = table{}

func (t table) add(name string, operands int, lower func(*coder)) {
	t[name] = instruction{operands: operands, lower: lower}
}

func (t table) addReal(name string, operands int, lower func(*coder)) {
	t[name] = instruction{operands: operands, lower: lower, isReal: true}
}

// conditions holds the comparisons with zero of branches and selections, by their suffixes.
var conditions = map[string]ir.Op{"eq": ir.Eq, "ne": ir.Ne, "lt": ir.Lt, "le": ir.Le, "gt": ir.Gt, "ge": ir.Ge}

func init() {
	instructions.addIntegers()
	instructions.addReals()
	instructions.addWords()
	instructions.addLanes()
	instructions.addMemory()
	instructions.addControl()
	instructions.addSystem()
}

func (t table) addIntegers() {
	for name, op := range map[string]ir.Op{"add": ir.Add, "sub": ir.Sub} {
		for prefix, scale := range map[string]int64{"": 1, "s4": 4, "s8": 8} {
			t.add(prefix+name+"l", 3, scaled(op, scale, ir.I64))
			t.add(prefix+name+"w", 3, scaled(op, scale, ir.I32))
		}
	}
	for name, op := range map[string]ir.Op{
		"mull": ir.Mul, "sll": ir.Shl, "srl": ir.ShrU, "sra": ir.Shr,
		"cmpeq": ir.Eq, "cmplt": ir.Lt, "cmple": ir.Le, "cmpult": ir.LtU, "cmpule": ir.LeU,
	} {
		t.add(name, 3, integer(op, ir.I64))
	}
	t.add("mulw", 3, integer(ir.Mul, ir.I32))
	for name, op := range map[string]ir.Op{"div": ir.Div, "rem": ir.Rem} { // which the assembler expands
		t.add(name+"w", 3, integer(op, ir.I32))
		t.add(name+"l", 3, integer(op, ir.I64))
	}
	t.add("umulh", 3, (*coder).highProduct)
	for name, table := range map[string]int64{"and": 8, "bic": 4, "andnot": 4, "bis": 14, "or": 14, "ornot": 13, "xor": 6, "eqv": 9} {
		t.add(name, 3, logical(table))
	}
	for name, op := range map[string]ir.Op{"not": ir.Compl, "negl": ir.Neg, "ctpop": ir.Popcount, "ctlz": ir.LeadingZeros, "cttz": ir.TrailingZeros} {
		t.add(name, 2, unary(op, ir.I64))
	}
	t.add("negw", 2, unary(ir.Neg, ir.I32))
	for name, width := range map[string]int64{"sextb": 8, "sexth": 16, "sextw": 32} {
		t.add(name, 2, signExtend(width))
	}
	t.add("zap", 3, zap(false))
	t.add("zapnot", 3, zap(true))
	for name, test := range integerTests() {
		t.add("sel"+name, 4, selectInteger(test))
	}
	for _, name := range []string{"mov", "fmov", "itofd", "ftoid", "ifmovd", "fimovd"} {
		t.add(name, 2, func(c *coder) { c.move(c.target(1), 0, c.source(0), 0) })
	}
	t.add("clr", 1, func(c *coder) { c.result(ir.Int64(0)) })
	t.add("ldi", 2, loadAddress(0))
	t.add("ldih", 2, loadAddress(16))
}

// addReals adds each floating-point operation for a scalar and for a vector.
func (t table) addReals() {
	both := func(scalar, vector string, operands int, operation realOperation) {
		t.addReal(scalar, operands, func(c *coder) { c.laneByLane(1, operation) })
		t.addReal(vector, operands, func(c *coder) { c.laneByLane(c.lanes, operation) })
	}
	for suffix, precision := range map[string]ir.Scalar{"d": ir.F64, "s": ir.F32} {
		for name, op := range map[string]ir.Op{"add": ir.Add, "sub": ir.Sub, "mul": ir.Mul, "div": ir.Div} {
			both("f"+name+suffix, "v"+name+suffix, 3, in(precision, arithmetic(op)))
		}
		for name, op := range map[string]ir.Op{"ma": ir.Add, "ms": ir.Sub} {
			both("f"+name+suffix, "v"+name+suffix, 4, in(precision, multiplyThen(op, false)))
			both("fn"+name+suffix, "vn"+name+suffix, 4, in(precision, multiplyThen(op, true)))
		}
		both("fsqrt"+suffix, "vsqrt"+suffix, 2, in(precision, realUnary(ir.Sqrt)))
		t.addReal("fcvtl"+suffix, 2, fromInteger(precision))
	}
	for name, op := range conditions {
		both("fsel"+name, "vsel"+name, 4, selectReal(op))
	}
	for name, op := range map[string]ir.Op{"eq": ir.Eq, "lt": ir.Lt, "le": ir.Le} {
		both("fcmp"+name, "vfcmp"+name, 3, compareReals(op))
	}
	both("fcmpun", "vfcmpun", 3, unordered)
	both("fcpys", "vcpys", 3, copySign)
	both("fcpysn", "vcpysn", 3, copyOppositeSign)
	both("fcpyse", "vcpyse", 3, copySignAndExponent)
	for name, operation := range map[string]realOperation{
		"fabs": realUnary(ir.Abs), "fneg": realUnary(ir.Neg), "fcvtsd": unchanged, "fcvtds": in(ir.F32, unchanged),
	} {
		t.addReal(name, 2, func(c *coder) { c.laneByLane(1, operation) })
	}
	for suffix, rounding := range map[string]ir.Op{"": ir.RoundEven, "_g": ir.RoundEven, "_z": ir.Trunc, "_p": ir.Ceil, "_n": ir.Floor} {
		t.addReal("fcvtdl"+suffix, 2, func(c *coder) { c.toInteger(rounding) })
	}
	t.addReal("fcvtdlr", 3, (*coder).toIntegerByMode)
	t.addReal("vlenma", 4, func(c *coder) { c.multiplyByLane(false) })
	t.addReal("vlenmas", 4, func(c *coder) { c.multiplyByLane(true) })
}

// addWords adds the integer operations on vectors.
func (t table) addWords() {
	for name, op := range map[string]ir.Op{
		"vaddw": ir.Add, "vsubw": ir.Sub,
		"vcmpeqw": ir.Eq, "vcmpltw": ir.Lt, "vcmplew": ir.Le, "vcmpultw": ir.LtU, "vcmpulew": ir.LeU,
	} {
		t.add(name, 3, wordByWord(op))
	}
	for name, op := range map[string]ir.Op{"vsllw": ir.Shl, "vsrlw": ir.ShrU, "vsraw": ir.Shr} {
		t.add(name, 3, shiftWords(shift(op)))
	}
	t.add("vrolw", 3, shiftWords(rotate))
	t.add("vrotlw", 3, shiftWords(rotate))
	t.add("vaddl", 3, longByLong(ir.Add))
	t.add("vsubl", 3, longByLong(ir.Sub))
	for name, left := range map[string]bool{"sllow": true, "srlow": false} {
		t.add(name, 3, shiftWhole(left))
	}
	for name, table := range map[string]int64{"vandw": 8, "vbicw": 4, "vbisw": 14, "vornotw": 13, "vxorw": 6, "veqvw": 9} {
		t.add(name, 3, vectorLogic(table))
	}
	for table := range int64(256) {
		if table < 16 {
			t.add(fmt.Sprintf("vlog2x%x", table), 3, vectorLogic(table))
		}
		t.add(fmt.Sprintf("vlog3r%02x", table), 4, vectorLogic(table))
		t.add(fmt.Sprintf("vlog%02x", table), 4, vectorLogic(table))
	}
	t.add("vmatch", 3, (*coder).match)
}

// addLanes adds the instructions that move parts of vectors.
func (t table) addLanes() {
	t.add("vfmov", 2, func(c *coder) { c.moveAll(c.target(1), c.source(0)) })
	t.add("vinsf", 4, (*coder).insertLane)
	t.add("vinsw", 4, (*coder).insertWord)
	t.add("vextf", 3, func(c *coder) { c.move(c.target(2), 0, c.source(0), c.position(1, c.lanes)) })
	t.add("vextw", 3, (*coder).extractWord)
	t.add("vcpyf", 2, (*coder).repeatLane)
	t.add("vcpyw", 2, (*coder).repeatWord)
	t.add("vshff", 4, (*coder).shuffleLanes)
	t.add("vshuffle", 4, (*coder).shuffleLanes)
	t.add("vshfw", 4, (*coder).shuffleWords)
}

func (t table) addMemory() {
	for name, s := range map[string]ir.Scalar{"ldbu": ir.U8, "ldhu": ir.U16, "ldw": ir.I32, "flds": ir.F32, "fldd": ir.F64} {
		t.add(name, 2, load(s))
	}
	t.add("ldl", 2, (*coder).loadLong)
	for name, s := range map[string]ir.Scalar{"stb": ir.U8, "sth": ir.U16, "stw": ir.I32, "stl": ir.I64, "fsts": ir.F32, "fstd": ir.F64} {
		t.add(name, 2, store(s))
	}
	for suffix, s := range map[string]ir.Scalar{"w": ir.I32, "s": ir.F32, "d": ir.F64} {
		if s != ir.I32 {
			t.add("vld"+suffix, 2, loadVector(s))
			t.add("vst"+suffix, 2, storeVector(s))
		}
		t.add("ld"+suffix+"e", 2, loadRepeated(s))
		for half, isLow := range map[string]bool{"_ul": true, "_uh": false} {
			t.add("vld"+suffix+half, 2, loadPart(s, isLow))
			t.add("vst"+suffix+half, 2, storePart(s, isLow))
		}
	}
	for _, bus := range []string{"r", "c"} {
		t.add("vld"+bus, 2, thenBroadcast(loadVector(ir.F64), bus))
		t.add("ldde"+bus, 2, thenBroadcast(loadRepeated(ir.F64), bus))
	}
	t.add("selldw", 4, (*coder).lookUp)
}

func (t table) addControl() {
	for _, name := range []string{"nop", "unop", "fnop", ".align", ".p2align"} {
		t.add(name, anyOperands, func(*coder) {})
	}
	for name, test := range integerTests() {
		t.add("b"+name, 2, func(c *coder) { c.when(test(c.scalar(0)), c.branch) })
	}
	for name, op := range conditions {
		t.addReal("fb"+name, 2, func(c *coder) { c.when(againstZero(op, c.real(c.source(0), 0)), c.branch) })
	}
	t.add("br", anyOperands, (*coder).branch)
	t.add("bsr", anyOperands, (*coder).callFunction)
	t.add("call", anyOperands, (*coder).callFunction)
	t.add("ret", anyOperands, (*coder).leave)
}

// addSystem adds the instructions that involve other cores or the clock. Each calls the
// runtime function __asm_NAME.
func (t table) addSystem() {
	t.add("memb", 0, func(c *coder) { c.call("__asm_memb", 0) })
	for _, name := range []string{"rtc", "rfpcr", "rcid"} {
		t.add(name, 1, func(c *coder) { c.result(c.call("__asm_"+name, 1)...) })
	}
	for _, name := range []string{"wfpcr", "synr", "sync", "synp"} {
		t.add(name, 1, func(c *coder) { c.call("__asm_"+name, 0, c.scalar(0)) })
	}
	t.add("rcsr", 2, func(c *coder) { c.set(c.target(0), c.call("__asm_rcsr", 1, c.scalar(1))...) })
	t.add("wcsr", 2, (*coder).writeStatus)
	for _, bus := range []string{"r", "c"} {
		t.add("put"+bus, 2, func(c *coder) { c.send(bus, c.source(0), c.scalar(1)) })
		t.add("get"+bus, 1, func(c *coder) { c.result(c.call("__asm_get"+bus, messageLanes)...) })
	}
	t.add("faaw", 2, fetchAndAdd("__asm_faaw", ir.I32))
	t.add("faal", 2, fetchAndAdd("__asm_faal", ir.I64))
	t.add("updt", 2, (*coder).update)
	t.add("dma", 3, (*coder).transfer)
}
