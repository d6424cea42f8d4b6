// Package cgen translates the WebAssembly of one function to C, for an optimising compiler.
//
// It knows nothing of the checks, which are in that code already, and it keeps every bit of
// every result. The C is freestanding, and is run by package foreign.
package cgen

import (
	"bytes"
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"swsim/internal/compile/codegen"
	"swsim/internal/compile/wasm"
)

//go:embed prelude.h
var prelude string

// The kinds of requests, beside that for each codegen.Import, which gets the bits of its arguments.
const (
	// Trap is what would have been a trap of the WebAssembly. It is not answered.
	Trap = -1 - iota
	// CallSlot calls a thunk: the core, the thunk's argument, and its slot.
	CallSlot
)

// The functions that the C of a unit exports.
const (
	Body     = "func0"
	Entrance = "func1"
	Thunk    = "thunk"
)

// BodyEntry is the place of a function's Body in the table that compiled code reads.
func BodyEntry(function int) int { return 2 * function }

// ThunkEntry is that of its Thunk, which call_slot in the prelude looks up.
func ThunkEntry(function int) int { return 2*function + 1 }

// Flags make clang or gcc compile a translation, from standard input, to an object for package foreign.
var Flags = []string{"-O2", "-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt", "-ffp-contract=off", "-fno-math-errno",
	"-ffreestanding", "-fPIE", "-fvisibility=hidden", "-fno-stack-protector", "-fcf-protection=none",
	"-fno-asynchronous-unwind-tables", "-fomit-frame-pointer", "-pipe", "-c", "-x", "c", "-"}

var operators = sync.OnceValue(newTable)

var typeNames = map[wasm.Type]string{wasm.I32: "u32", wasm.I64: "u64", wasm.F32: "f32", wasm.F64: "f64", wasm.V128: "v128"}

// A file is the C of one unit.
type file struct {
	*codegen.Unit
	bytes.Buffer
	numbers map[uint32]int // the place of each function in Functions
}

// Translate returns the C of a unit.
func Translate(unit *codegen.Unit) ([]byte, error) {
	f := &file{Unit: unit, numbers: map[uint32]int{}}
	fmt.Fprintf(f, "#define TRAP %d\n%s", Trap, prelude)
	for number, function := range unit.Functions {
		f.numbers[function.Index] = number
		if len(function.Results) > 1 {
			fmt.Fprintf(f, "struct r%d {", number)
			for i, t := range function.Results {
				fmt.Fprintf(f, " %s r%d;", typeNames[t], i)
			}
			f.WriteString(" };\n")
		}
		fmt.Fprintf(f, "%s;\n", f.header(number))
	}
	for number, function := range unit.Functions {
		fmt.Fprintf(f, "\n%s {\n", f.header(number))
		if function.Body == nil {
			f.writeImport(function)
		} else if err := f.writeBody(number); err != nil {
			return nil, err
		}
		f.WriteString("}\n")
	}
	if unit.HasThunk {
		fmt.Fprintf(f, "void %s(u8 *m, struct context *e, u32 core, u32 site) { func2(m, e, core, site); }\n", Thunk)
	}
	return f.Bytes(), nil
}

func (f *file) resultType(number int) string {
	switch results := f.Functions[number].Results; len(results) {
	case 0:
		return "void"
	case 1:
		return typeNames[results[0]]
	}
	return fmt.Sprint("struct r", number)
}

func (f *file) header(number int) string {
	function := f.Functions[number]
	linkage := "static "
	switch {
	case number == 0:
		linkage = "__attribute__((noinline)) "
	case number == 1:
		linkage = ""
	case function.Body == nil:
		linkage = "SMALL "
	}
	params := []string{"u8 *m", "struct context *e"}
	for i, t := range function.Params {
		params = append(params, fmt.Sprintf("%s l%d", typeNames[t], i))
	}
	return fmt.Sprintf("%s%s func%d(%s)", linkage, f.resultType(number), number, strings.Join(params, ", "))
}

// writeImport writes the body of a function of the host.
func (f *file) writeImport(function wasm.Function) {
	args := []string{"0", "0", "0"}
	for i, t := range function.Params {
		args[i] = fmt.Sprint("l", i)
		if t == wasm.F64 {
			args[i] = fmt.Sprintf("BITS(u64, f64, l%d)", i)
		}
	}
	request := fmt.Sprintf("request(e, %d, %s)", function.Index, strings.Join(args, ", "))
	if len(function.Results) == 0 {
		fmt.Fprintf(f, "%s;\n", request)
	} else {
		fmt.Fprintf(f, "return BITS(%s, u64, %s);\n", typeNames[function.Results[0]], request)
	}
}

// callee returns the place of a function's signature in Functions, and the expression that
// calls it. One that is outside is called directly once it has been compiled too.
func (f *file) callee(index uint32) (number int, expression string) {
	outside, isOutside := f.Outside[index]
	if !isOutside {
		return f.numbers[index], fmt.Sprint("func", f.numbers[index])
	}
	stub := f.numbers[outside.Stub]
	return stub, fmt.Sprintf("((__typeof__(&func%d))e->table[%d] ?: func%[1]d)", stub, BodyEntry(outside.Number))
}
