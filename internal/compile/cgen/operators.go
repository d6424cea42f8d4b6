package cgen

import (
	"fmt"

	"swsim/internal/compile/wasm"
)

// An operator is an instruction with one result and no effect, as a C expression. Its
// format gets the operands, and then the lane if it has one.
type operator struct {
	operands int
	result   wasm.Type
	format   string
	hasLane  bool
}

// An access is a load or a store: the type in memory, and for a load its result and what makes that.
type access struct {
	inMemory string
	result   wasm.Type
	format   string
}

var accesses = map[wasm.Op]access{
	wasm.I32Load: {"u32", wasm.I32, "%s"}, wasm.I64Load: {"u64", wasm.I64, "%s"},
	wasm.F32Load: {"f32", wasm.F32, "%s"}, wasm.F64Load: {"f64", wasm.F64, "%s"}, wasm.V128Load: {"v128", wasm.V128, "%s"},
	wasm.I32Load8S: {"s8", wasm.I32, "(u32)%s"}, wasm.I32Load8U: {"u8", wasm.I32, "(u32)%s"},
	wasm.I32Load16S: {"s16", wasm.I32, "(u32)%s"}, wasm.I32Load16U: {"u16", wasm.I32, "(u32)%s"},
	wasm.I64Load8U: {"u8", wasm.I64, "(u64)%s"}, wasm.I64Load16U: {"u16", wasm.I64, "(u64)%s"}, wasm.I64Load32U: {"u32", wasm.I64, "(u64)%s"},
	wasm.V128Load32Zero: {"u32", wasm.V128, "(v128)((vu32){%s})"}, wasm.V128Load64Zero: {"u64", wasm.V128, "((v128){%s})"},

	wasm.I32Store: {inMemory: "u32"}, wasm.I64Store: {inMemory: "u64"}, wasm.F32Store: {inMemory: "f32"}, wasm.F64Store: {inMemory: "f64"},
	wasm.I32Store8: {inMemory: "u8"}, wasm.I32Store16: {inMemory: "u16"}, wasm.V128Store: {inMemory: "v128"},
	wasm.I64Store8: {inMemory: "u8"}, wasm.I64Store16: {inMemory: "u16"}, wasm.I64Store32: {inMemory: "u32"},
}

// A table holds the operators. Each format is an operand of any C operator without parentheses.
type table map[wasm.Op]operator

func newTable() table {
	t := table{}
	t.addIntegers(wasm.I32, "u32", "s32", 31, wasm.I32Eqz, wasm.I32Clz)
	t.addIntegers(wasm.I64, "u64", "s64", 63, wasm.I64Eqz, wasm.I64Clz)
	t.addFloats(wasm.F32, "f32", "ss", "f", wasm.F32Eq, wasm.F32Abs)
	t.addFloats(wasm.F64, "f64", "sd", "", wasm.F64Eq, wasm.F64Abs)
	t.addConversions()
	t.addLanes()
	t.addIntegerVectors()
	t.addFloatVectors("vf32", "ps", wasm.F32x4Eq, wasm.F32x4Abs, 0x8000_0000_8000_0000, [4]wasm.Op{wasm.F32x4Nearest, wasm.F32x4Floor, wasm.F32x4Ceil, wasm.F32x4Trunc})
	t.addFloatVectors("vf64", "pd", wasm.F64x2Eq, wasm.F64x2Abs, 1<<63, [4]wasm.Op{wasm.F64x2Nearest, wasm.F64x2Floor, wasm.F64x2Ceil, wasm.F64x2Trunc})
	return t
}

// row adds operators whose opcodes follow each other.
func (t table) row(first wasm.Op, operands int, result wasm.Type, formats ...string) {
	for i, format := range formats {
		t[first+wasm.Op(i)] = operator{operands: operands, result: result, format: format}
	}
}

// infix returns the format of a C operator on operands that are cast to a type.
func infix(as, symbol string) string { return fmt.Sprintf("((%s)%%s %s (%[1]s)%%s)", as, symbol) }

func truth(as, symbol string) string { return "(u32)" + infix(as, symbol) }

func (t table) addIntegers(result wasm.Type, u, s string, shiftMask int, eqz, clz wasm.Op) {
	t.row(eqz, 1, wasm.I32, "(u32)!%s")
	t.row(eqz+1, 2, wasm.I32, truth(u, "=="), truth(u, "!="), truth(s, "<"), truth(u, "<"), truth(s, ">"), truth(u, ">"),
		truth(s, "<="), truth(u, "<="), truth(s, ">="), truth(u, ">="))
	t.row(clz, 1, result, "clz_"+u+"(%s)", "ctz_"+u+"(%s)", "("+u+")__builtin_popcountl(%s)")
	count := fmt.Sprintf("(%%s & %d))", shiftMask)
	t.row(clz+3, 2, result, "(%s + %s)", "(%s - %s)", "(%s * %s)",
		"div_"+s+"(e, %s, %s)", "(%s / divisor_"+u+"(e, %s))", "rem_"+s+"(e, %s, %s)", "(%s %% divisor_"+u+"(e, %s))",
		"(%s & %s)", "(%s | %s)", "(%s ^ %s)", "(%s << "+count, "("+u+")(("+s+")%s >> "+count, "(%s >> "+count)
}

// The modes of a rounding instruction, without the exception for an inexact result.
const (
	toNearest = 8 + iota
	down
	up
	toZero
)

func (t table) addFloats(result wasm.Type, name, suffix, builtinSuffix string, eq, abs wasm.Op) {
	round := func(mode int) string { return fmt.Sprintf(`SCALAR1(%s, "vround%s $%d,", %%s)`, name, suffix, mode) }
	binary := func(instruction string) string {
		return fmt.Sprintf(`OP2(%s, "v%s%s", %%s, %%s)`, name, instruction, suffix)
	}
	t.row(eq, 2, wasm.I32, truth(name, "=="), truth(name, "!="), truth(name, "<"), truth(name, ">"), truth(name, "<="), truth(name, ">="))
	t.row(abs, 1, result, "__builtin_fabs"+builtinSuffix+"(%s)", "(-%s)", round(up), round(down), round(toZero), round(toNearest),
		fmt.Sprintf(`SCALAR1(%s, "vsqrt%s", %%s)`, name, suffix))
	t.row(abs+7, 2, result, binary("add"), binary("sub"), binary("mul"), binary("div"),
		"min_"+name+"(%s, %s)", "max_"+name+"(%s, %s)", "__builtin_copysign"+builtinSuffix+"(%s, %s)")
}

func (t table) addConversions() {
	for result, formats := range map[wasm.Type]map[wasm.Op]string{
		wasm.I32: {wasm.I32WrapI64: "(u32)%s", wasm.I32Extend8S: "(u32)(s8)%s", wasm.I32Extend16S: "(u32)(s16)%s", wasm.I32ReinterpretF32: "BITS(u32, f32, %s)",
			wasm.I32TruncF32S: "s32_of_f32(%s)", wasm.I32TruncF64S: "s32_of_f64(%s)", wasm.I32TruncF32U: "u32_of_f32(%s)", wasm.I32TruncF64U: "u32_of_f64(%s)",
			wasm.V128AnyTrue: "any_true(%s)", wasm.I8x16Bitmask: `MASK("vpmovmskb", %s)`, wasm.I64x2Bitmask: `MASK("vmovmskpd", %s)`},
		wasm.I64: {wasm.I64ExtendI32S: "(u64)(s32)%s", wasm.I64ExtendI32U: "(u64)%s", wasm.I64ReinterpretF64: "BITS(u64, f64, %s)",
			wasm.I64TruncF32S: "s64_of_f32(%s)", wasm.I64TruncF64S: "s64_of_f64(%s)", wasm.I64TruncF32U: "u64_of_f32(%s)", wasm.I64TruncF64U: "u64_of_f64(%s)"},
		wasm.F32: {wasm.F32ConvertI32S: "(f32)(s32)%s", wasm.F32ConvertI64S: "(f32)(s64)%s", wasm.F32DemoteF64: `SCALAR1(f32, "vcvtsd2ss", %s)`,
			wasm.F32ConvertI32U: "(f32)%s", wasm.F32ConvertI64U: "(f32)%s", wasm.F32ReinterpretI32: "BITS(f32, u32, %s)"},
		wasm.F64: {wasm.F64ConvertI32S: "(f64)(s32)%s", wasm.F64ConvertI64S: "(f64)(s64)%s", wasm.F64PromoteF32: `SCALAR1(f64, "vcvtss2sd", %s)`,
			wasm.F64ConvertI32U: "(f64)%s", wasm.F64ConvertI64U: "(f64)%s", wasm.F64ReinterpretI64: "BITS(f64, u64, %s)"},
		wasm.V128: {wasm.F32x4DemoteZero: `OP1(v128, "vcvtpd2ps", %s)`, wasm.F64x2PromoteLow: `OP1(v128, "vcvtps2pd", %s)`,
			wasm.F32x4ConvertS: `OP1(v128, "vcvtdq2ps", %s)`, wasm.F64x2ConvertLowS: `OP1(v128, "vcvtdq2pd", %s)`,
			wasm.I64x2ExtendLowS: `OP1(v128, "vpmovsxdq", %s)`},
	} {
		for op, format := range formats {
			t.row(op, 1, result, format)
		}
	}
}

func (t table) addLanes() {
	for i, lane := range []struct {
		result wasm.Type
		vector string
		splat  string
	}{
		{wasm.I32, "vu32", "(v128)((vu32){0} + %s)"},
		{wasm.I64, "v128", "((v128){0} + %s)"},
		{wasm.F32, "vf32", "(v128)((vu32){0} + BITS(u32, f32, %s))"},
		{wasm.F64, "vf64", "((v128){0} + BITS(u64, f64, %s))"},
	} {
		extract := wasm.I32x4ExtractLane + wasm.Op(2*i)
		t.row(wasm.I32x4Splat+wasm.Op(i), 1, wasm.V128, lane.splat)
		t[extract] = operator{1, lane.result, "((" + lane.vector + ")%s)[%d]", true}
		t[extract+1] = operator{2, wasm.V128, "LANE(" + lane.vector + ", %[1]s, %[3]d, %[2]s)", true}
	}
}

func lanewise(as, symbol string) string { return "(v128)" + infix(as, symbol) }

func (t table) addIntegerVectors() {
	const u, s = "vu32", "vs32"
	t.row(wasm.I32x4Eq, 2, wasm.V128, lanewise(u, "=="), lanewise(u, "!="), lanewise(s, "<"), lanewise(u, "<"), lanewise(s, ">"), lanewise(u, ">"),
		lanewise(s, "<="), lanewise(u, "<="), lanewise(s, ">="), lanewise(u, ">="))
	t.row(wasm.V128Bitselect, 3, wasm.V128, "bit_select(%s, %s, %s)")
	for op, format := range map[wasm.Op]string{wasm.V128Not: "(~%s)", wasm.I32x4Abs: `OP1(v128, "vpabsd", %s)`, wasm.I32x4Neg: "(v128)(-(vu32)%s)", wasm.I64x2Neg: "(-%s)"} {
		t.row(op, 1, wasm.V128, format)
	}
	for op, format := range map[wasm.Op]string{
		wasm.V128And: "(%s & %s)", wasm.V128Or: "(%s | %s)", wasm.V128Xor: "(%s ^ %s)", wasm.I8x16Eq: lanewise("vu8", "=="),
		wasm.I32x4Add: lanewise(u, "+"), wasm.I32x4Sub: lanewise(u, "-"), wasm.I32x4Mul: lanewise(u, "*"),
		wasm.I32x4MinS: `OP2(v128, "vpminsd", %s, %s)`, wasm.I32x4MaxS: `OP2(v128, "vpmaxsd", %s, %s)`,
		wasm.I32x4Shl: "(v128)((vu32)%s << (%s & 31))", wasm.I32x4ShrS: "(v128)((vs32)%s >> (s32)(%s & 31))", wasm.I32x4ShrU: "(v128)((vu32)%s >> (%s & 31))",
		wasm.I64x2Add: "(%s + %s)", wasm.I64x2Sub: "(%s - %s)", wasm.I64x2Eq: lanewise("v128", "=="), wasm.I64x2LtS: lanewise("vs64", "<"),
		wasm.I64x2Shl: "(%s << (u64)(%s & 63))", wasm.I64x2ShrU: "(%s >> (u64)(%s & 63))",
	} {
		t.row(op, 2, wasm.V128, format)
	}
}

// addFloatVectors takes the sign bits of half a vector, and the roundings in the order of their modes.
func (t table) addFloatVectors(as, suffix string, eq, abs wasm.Op, signs uint64, roundings [4]wasm.Op) {
	binary := func(instruction string) string {
		return fmt.Sprintf(`OP2(v128, "v%s%s", %%s, %%s)`, instruction, suffix)
	}
	swapped := func(instruction string) string {
		return fmt.Sprintf(`OP2(v128, "v%s%s", %%[2]s, %%[1]s)`, instruction, suffix)
	}
	t.row(eq, 2, wasm.V128, lanewise(as, "=="), lanewise(as, "!="), lanewise(as, "<"), lanewise(as, ">"), lanewise(as, "<="), lanewise(as, ">="))
	t.row(abs, 1, wasm.V128, fmt.Sprintf("(%%s & %#xul)", ^signs), fmt.Sprintf("(%%s ^ %#xul)", signs))
	t.row(abs+3, 1, wasm.V128, fmt.Sprintf(`OP1(v128, "vsqrt%s", %%s)`, suffix))
	t.row(abs+4, 2, wasm.V128, binary("add"), binary("sub"), binary("mul"), binary("div"))
	t.row(abs+10, 2, wasm.V128, swapped("min"), swapped("max"))
	for mode, op := range roundings {
		t.row(op, 1, wasm.V128, fmt.Sprintf(`OP1(v128, "vround%s $%d,", %%s)`, suffix, toNearest+mode))
	}
}
