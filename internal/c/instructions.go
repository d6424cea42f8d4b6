package c

import (
	"cmp"
	"slices"
	"strings"

	"swsim/internal/c/types"
	"swsim/internal/ir"
)

// instructions compiles each instruction that swsim knows. Those that involve other
// cores or the clock call the runtime function __asm_NAME.
var instructions map[string]func(*assembler)

func init() {
	instructions = map[string]func(*assembler){
		"nop": func(*assembler) {}, "unop": func(*assembler) {}, ".align": func(*assembler) {},

		"memb":  func(a *assembler) { a.callRuntime("__asm_memb", 0) },
		"rtc":   func(a *assembler) { a.set(a.target(0), a.callRuntime("__asm_rtc", 1)...) },
		"rfpcr": func(a *assembler) { a.set(a.target(0), a.callRuntime("__asm_rfpcr", 1)...) },
		"rcsr":  func(a *assembler) { a.set(a.target(0), a.callRuntime("__asm_rcsr", 1, a.source(1).lane(0))...) },
		"wfpcr": withValue("__asm_wfpcr"),
		"synr":  withValue("__asm_synr"), "sync": withValue("__asm_sync"), "synp": withValue("__asm_synp"),
		"putr": send("__asm_putr"), "putc": send("__asm_putc"),
		"getr": receive("__asm_getr"), "getc": receive("__asm_getc"),
		"faaw": fetchAndAdd("__asm_faaw", ir.I32), "faal": fetchAndAdd("__asm_faal", ir.I64),
		"updt": func(a *assembler) {
			a.callRuntime("__asm_updt", 0, append([]ir.Expr{a.address(1)}, a.source(0).all()...)...)
		},
		"dma": func(a *assembler) {
			a.callRuntime("__asm_dma", 0, append(a.source(0).all(), a.source(1).asPointer(), a.source(2).asPointer())...)
		},

		"ldi":  (*assembler).loadImmediate,
		"mov":  func(a *assembler) { a.set(a.target(1), a.source(0).lane(0)) },
		"ldbu": load(types.UChar), "ldhu": load(types.UShort), "ldw": load(types.Int), "ldl": load(types.Long),
		"flds": load(types.Float), "fldd": load(types.Double), "vldd": load(doublev4), "vlds": load(floatv4),
		"stb": store(types.UChar), "sth": store(types.UShort), "stw": store(types.Int), "stl": store(types.Long),
		"fsts": store(types.Float), "fstd": store(types.Double), "vstd": store(doublev4), "vsts": store(floatv4),
		"ldde": (*assembler).loadReplicated,

		"addl": compute("+", types.Long), "subl": compute("-", types.Long), "mull": compute("*", types.Long),
		"addw": compute("+", types.Int), "subw": compute("-", types.Int), "mulw": compute("*", types.Int),
		"and": compute("&", types.Long), "bis": compute("|", types.Long), "or": compute("|", types.Long), "xor": compute("^", types.Long),
		"sll": compute("<<", types.Long), "srl": compute(">>", types.ULong), "sra": compute(">>", types.Long),
		"cmpeq": compute("==", types.Long), "cmplt": compute("<", types.Long), "cmple": compute("<=", types.Long),
		"cmpult": compute("<", types.ULong), "cmpule": compute("<=", types.ULong),
		"vaddd": compute("+", doublev4), "vsubd": compute("-", doublev4), "vmuld": compute("*", doublev4), "vdivd": compute("/", doublev4),
		"vadds": compute("+", floatv4), "vsubs": compute("-", floatv4), "vmuls": compute("*", floatv4), "vdivs": compute("/", floatv4),
		"vmad": multiplyAdd(doublev4), "vmas": multiplyAdd(floatv4),

		"br":  func(a *assembler) { a.emit(a.goTo(a.label(a.args[len(a.args)-1]))) },
		"beq": branchIf(ir.Eq), "bne": branchIf(ir.Ne), "blt": branchIf(ir.Lt), "ble": branchIf(ir.Le), "bgt": branchIf(ir.Gt), "bge": branchIf(ir.Ge),
	}
}

var (
	doublev4 = types.VectorOf(types.Double, 32)
	floatv4  = types.VectorOf(types.Float, 16)
)

func withValue(function string) func(*assembler) {
	return func(a *assembler) { a.callRuntime(function, 0, a.source(0).lane(0)) }
}

func send(function string) func(*assembler) {
	return func(a *assembler) {
		a.callRuntime(function, 0, append([]ir.Expr{a.source(1).lane(0)}, a.source(0).all()...)...)
	}
}

func receive(function string) func(*assembler) {
	return func(a *assembler) { a.set(a.target(0), a.callRuntime(function, registerLanes)...) }
}

func fetchAndAdd(function string, s ir.Scalar) func(*assembler) {
	return func(a *assembler) {
		a.set(a.target(0), toBits(fromBits(s, a.callRuntime(function, 1, a.address(1))[0])))
	}
}

func (a *assembler) loadImmediate() {
	offset, base, hasBase := strings.Cut(strings.TrimSuffix(a.arg(1), ")"), "(")
	value := a.named(cmp.Or(offset, "0"), false).lane(0)
	if hasBase {
		value = binary(ir.Add, a.named(base, false).lane(0), value)
	}
	a.set(a.target(0), value)
}

// memory returns the place that operand 1 addresses.
func (a *assembler) memory(t *types.Type) operand {
	return pointee(scalar(types.PointerTo(t.Qualified(false, true)), a.address(1)), "", a.fn.at.Pos)
}

func load(t *types.Type) func(*assembler) {
	return func(a *assembler) { a.toRegister(a.target(0), a.saved(a.load(a.memory(t), a.fn.at.Pos))) }
}

func (a *assembler) loadReplicated() {
	lane := a.save(a.load(a.memory(types.Long), a.fn.at.Pos).expr())
	a.set(a.target(0), slices.Repeat([]ir.Expr{lane}, registerLanes)...)
}

func store(t *types.Type) func(*assembler) {
	return func(a *assembler) { a.store(a.memory(t), a.fromRegister(a.source(0), t)) }
}

func (a *assembler) apply(op string, t *types.Type) operand {
	return a.operate(op, a.fromRegister(a.source(0), t), a.fromRegister(a.source(1), t), a.fn.at.Pos)
}

func compute(op string, t *types.Type) func(*assembler) {
	return func(a *assembler) {
		result := a.apply(op, t)
		a.toRegister(a.target(2), result)
	}
}

func multiplyAdd(t *types.Type) func(*assembler) {
	return func(a *assembler) {
		result := a.operate("+", a.apply("*", t), a.fromRegister(a.source(2), t), a.fn.at.Pos)
		a.toRegister(a.target(3), result)
	}
}

func branchIf(op ir.Op) func(*assembler) {
	return func(a *assembler) {
		a.emit(&ir.If{At: a.fn.at, Cond: binary(op, a.source(0).lane(0), ir.Int64(0)), Then: []ir.Stmt{a.goTo(a.label(a.arg(1)))}})
	}
}
