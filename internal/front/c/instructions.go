package c

import (
	"cmp"
	"strings"

	"swsim/internal/front/c/types"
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
			a.callRuntime("__asm_updt", 0, append([]ir.Expr{a.address(1)}, a.source(0).first(registerLanes)...)...)
		},
		"dma": func(a *assembler) {
			a.callRuntime("__asm_dma", 0, append(a.source(0).first(registerLanes), a.source(1).asPointer(), a.source(2).asPointer())...)
		},

		"ldi":  (*assembler).loadImmediate,
		"mov":  func(a *assembler) { a.set(a.target(1), a.source(0).lane(0)) },
		"ldbu": load(types.UChar), "ldhu": load(types.UShort), "ldw": load(types.Int), "ldl": load(types.Long),
		"flds": load(types.Float), "fldd": load(types.Double), "vldd": onVectors(types.Double, load), "vlds": onVectors(types.Float, load),
		"stb": store(types.UChar), "sth": store(types.UShort), "stw": store(types.Int), "stl": store(types.Long),
		"fsts": store(types.Float), "fstd": store(types.Double), "vstd": onVectors(types.Double, store), "vsts": onVectors(types.Float, store),
		"ldde": loadReplicated(types.Double), "ldse": loadReplicated(types.Float),

		"s4addl": scaledAdd(4), "s8addl": scaledAdd(8),

		"br":  func(a *assembler) { a.emit(a.goTo(a.label(a.args[len(a.args)-1]))) },
		"beq": branchIf(ir.Eq), "bne": branchIf(ir.Ne), "blt": branchIf(ir.Lt), "ble": branchIf(ir.Le), "bgt": branchIf(ir.Gt), "bge": branchIf(ir.Ge),
	}
	for name, op := range map[string]string{
		"addl": "+", "subl": "-", "mull": "*", "and": "&", "bis": "|", "or": "|", "xor": "^", "sll": "<<", "sra": ">>",
		"cmpeq": "==", "cmplt": "<", "cmple": "<=",
	} {
		instructions[name] = compute(op)(types.Long)
	}
	for name, op := range map[string]string{"srl": ">>", "cmpult": "<", "cmpule": "<="} {
		instructions[name] = compute(op)(types.ULong)
	}
	for name, op := range map[string]string{"addw": "+", "subw": "-", "mulw": "*"} {
		instructions[name] = compute(op)(types.Int)
	}
	for suffix, t := range map[string]*types.Type{"d": types.Double, "s": types.Float} {
		for name, form := range map[string]typedInstruction{
			"add": compute("+"), "sub": compute("-"), "mul": compute("*"), "div": compute("/"),
			"ma": multiplyThen("+", false), "ms": multiplyThen("-", false), "nma": multiplyThen("+", true), "nms": multiplyThen("-", true),
		} {
			instructions["f"+name+suffix], instructions["v"+name+suffix] = form(t), onVectors(t, form)
		}
	}
}

func withValue(function string) func(*assembler) {
	return func(a *assembler) { a.callRuntime(function, 0, a.source(0).lane(0)) }
}

func send(function string) func(*assembler) {
	return func(a *assembler) {
		a.callRuntime(function, 0, append([]ir.Expr{a.source(1).lane(0)}, a.source(0).first(registerLanes)...)...)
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

func loadReplicated(elem *types.Type) func(*assembler) {
	return func(a *assembler) {
		a.toRegister(a.target(0), a.convert(a.load(a.memory(elem), a.fn.at.Pos), a.vectorOf(elem), a.fn.at.Pos))
	}
}

func store(t *types.Type) func(*assembler) {
	return func(a *assembler) { a.store(a.memory(t), a.fromRegister(a.source(0), t)) }
}

func (a *assembler) apply(op string, t *types.Type) operand {
	return a.operate(op, a.fromRegister(a.source(0), t), a.fromRegister(a.source(1), t), a.fn.at.Pos)
}

// A typedInstruction has a form for each type that it works on.
type typedInstruction func(*types.Type) func(*assembler)

func onVectors(elem *types.Type, form typedInstruction) func(*assembler) {
	return func(a *assembler) { form(a.vectorOf(elem))(a) }
}

func compute(op string) typedInstruction {
	return func(t *types.Type) func(*assembler) {
		return func(a *assembler) {
			result := a.apply(op, t)
			a.toRegister(a.target(2), result)
		}
	}
}

func multiplyThen(op string, negated bool) typedInstruction {
	return func(t *types.Type) func(*assembler) {
		return func(a *assembler) {
			product := a.apply("*", t)
			if negated {
				product.lanes = mapLanes(product.lanes, func(lane ir.Expr) ir.Expr { return unary(ir.Neg, lane) })
			}
			result := a.operate(op, product, a.fromRegister(a.source(2), t), a.fn.at.Pos)
			a.toRegister(a.target(3), result)
		}
	}
}

func scaledAdd(scale int64) func(*assembler) {
	return func(a *assembler) {
		sum := binary(ir.Add, binary(ir.Mul, a.source(0).lane(0), ir.Int64(scale)), a.source(1).lane(0))
		a.set(a.target(2), sum)
	}
}

func branchIf(op ir.Op) func(*assembler) {
	return func(a *assembler) {
		a.emit(&ir.If{At: a.fn.at, Cond: binary(op, a.source(0).lane(0), ir.Int64(0)), Then: []ir.Stmt{a.goTo(a.label(a.arg(1)))}})
	}
}
