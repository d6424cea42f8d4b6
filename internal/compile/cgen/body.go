package cgen

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"swsim/internal/compile/wasm"
	"swsim/internal/memory"
)

// A value is an entry of the operand stack, as a C expression with no effect.
type value struct {
	text     string
	typ      wasm.Type
	isStable bool // no statement can change it
	depth    int  // of its operators
}

// maxDepth keeps expressions within the nesting that compilers allow.
const maxDepth = 24

// A block is one that is open.
type block struct {
	label  int
	op     wasm.Op
	height int    // of the stack at its start
	result *value // the variable for its result, if it has one
}

// A body is the translation of one function.
type body struct {
	*file
	locals     []wasm.Type
	statements bytes.Buffer
	temps      []wasm.Type
	stack      []value
	blocks     []block
	labels     int
	results    int
	number     int
	// skipped counts the blocks that are open in code that cannot be reached, and one more.
	skipped int
}

func (f *file) writeBody(number int) error {
	function := f.Functions[number]
	b := &body{file: f, locals: function.Body.Locals(), results: len(function.Results), number: number}
	for instruction := range function.Body.Instructions {
		if !b.skips(instruction.Op) && !b.translate(instruction) {
			return fmt.Errorf("the instruction %#x has no translation to C", instruction.Op)
		}
	}
	if b.skipped == 0 {
		b.leave()
	}
	for i := len(function.Params); i < len(b.locals); i++ {
		fmt.Fprintf(f, "%s l%d = {0};\n", typeNames[b.locals[i]], i)
	}
	for i, t := range b.temps {
		fmt.Fprintf(f, "%s t%d;\n", typeNames[t], i)
	}
	f.Write(b.statements.Bytes())
	return nil
}

// skips reports whether an instruction cannot be reached.
func (b *body) skips(op wasm.Op) bool {
	switch {
	case b.skipped == 0, b.skipped == 1 && (op == wasm.End || op == wasm.Else):
		return false
	case op == wasm.Block || op == wasm.Loop || op == wasm.If:
		b.skipped++
	case op == wasm.End:
		b.skipped--
	}
	return true
}

func (b *body) pop() value { return b.popMany(1)[0] }

func (b *body) popMany(n int) []value {
	values := slices.Clone(b.stack[len(b.stack)-n:])
	b.stack = b.stack[:len(b.stack)-n]
	return values
}

func (b *body) constant(t wasm.Type, format string, args ...any) {
	b.stack = append(b.stack, value{text: fmt.Sprintf(format, args...), typ: t, isStable: true})
}

// apply pops operands, and pushes what a format makes of them and of more arguments.
func (b *body) apply(operands int, result wasm.Type, format string, more ...any) {
	var args []any
	depth := 0
	for _, operand := range b.popMany(operands) {
		args = append(args, operand.text)
		depth = max(depth, operand.depth+1)
	}
	v := value{text: fmt.Sprintf(format, append(args, more...)...), typ: result, depth: depth}
	if depth > maxDepth {
		v = b.save(v)
	}
	b.stack = append(b.stack, v)
}

func (b *body) newTemp(t wasm.Type) value {
	b.temps = append(b.temps, t)
	return value{text: fmt.Sprint("t", len(b.temps)-1), typ: t, isStable: true}
}

func (b *body) save(v value) value {
	temp := b.newTemp(v.typ)
	fmt.Fprintf(&b.statements, "%s = %s;\n", temp.text, v.text)
	return temp
}

// statement writes one, after evaluating what it could change on the stack.
func (b *body) statement(format string, args ...any) {
	for i, v := range b.stack {
		if !v.isStable {
			b.stack[i] = b.save(v)
		}
	}
	fmt.Fprintf(&b.statements, format+"\n", args...)
}

// translate reports whether it knows the instruction.
func (b *body) translate(in wasm.Instruction) bool {
	switch in.Op {
	case wasm.I32Const:
		b.constant(wasm.I32, "%du", uint32(in.Operand))
	case wasm.I64Const:
		b.constant(wasm.I64, "%dul", in.Operand)
	case wasm.F32Const:
		b.constant(wasm.F32, "BITS(f32, u32, %#xu)", in.Operand)
	case wasm.F64Const:
		b.constant(wasm.F64, "BITS(f64, u64, %#xul)", in.Operand)
	case wasm.V128Const:
		b.constant(wasm.V128, "((v128){%#xul, %#xul})", binary.LittleEndian.Uint64(in.Bytes), binary.LittleEndian.Uint64(in.Bytes[8:]))
	case wasm.LocalGet:
		b.apply(0, b.locals[in.Operand], "l%d", in.Operand)
	case wasm.LocalSet:
		b.statement("l%d = %s;", in.Operand, b.pop().text)
	case wasm.LocalTee:
		b.statement("l%d = %s;", in.Operand, b.pop().text)
		b.apply(0, b.locals[in.Operand], "l%d", in.Operand)
	case wasm.Drop:
		b.pop()
	case wasm.Select:
		b.choose()
	case wasm.Shuffle:
		lanes := strings.ReplaceAll(strings.Trim(fmt.Sprint(in.Bytes), "[]"), " ", ", ")
		b.apply(2, wasm.V128, "SHUFFLE(%s, %s, %s)", lanes)
	case wasm.MemoryFill:
		b.statement("fill(m, e, %s);", list(b.popMany(3)))
	case wasm.MemoryCopy:
		b.statement("copy(m, e, %s);", list(b.popMany(3)))
	case wasm.Call:
		b.call(uint32(in.Operand))
	case wasm.CallIndirect:
		b.statement("call_slot(m, e, %d, %s);", CallSlot, list(b.popMany(3)))
	default:
		return b.control(in) || b.access(in) || b.operate(in)
	}
	return true
}

func list(values []value) string {
	var texts []string
	for _, v := range values {
		texts = append(texts, v.text)
	}
	return strings.Join(texts, ", ")
}

// choose evaluates both values first, so that the compiler needs no branch.
func (b *body) choose() {
	values := b.popMany(3)
	for _, v := range values[:2] {
		if v.depth > 0 {
			v = b.save(v)
		}
		b.stack = append(b.stack, v)
	}
	b.stack = append(b.stack, values[2])
	b.apply(3, values[0].typ, "(%[3]s ? %[1]s : %[2]s)")
}

func (b *body) operate(in wasm.Instruction) bool {
	op, known := operators()[in.Op]
	switch {
	case !known:
		return false
	case op.hasLane:
		b.apply(op.operands, op.result, op.format, in.Operand)
	default:
		b.apply(op.operands, op.result, op.format)
	}
	return true
}

func (b *body) access(in wasm.Instruction) bool {
	a, known := accesses[in.Op]
	if !known {
		return false
	}
	place := fmt.Sprintf("AT(%s, %%s, %d)", a.inMemory, in.Operand)
	if in.Operand >= memory.Margin/2 {
		place = fmt.Sprintf("AT(%s, %%s + %du, 0)", a.inMemory, in.Operand)
	}
	if a.format != "" {
		b.apply(1, a.result, fmt.Sprintf(a.format, place))
		return true
	}
	operands := b.popMany(2)
	b.statement(place+" = %s;", operands[0].text, operands[1].text)
	return true
}

func (b *body) call(index uint32) {
	number, callee := b.callee(index)
	signature := b.Functions[number].Signature
	call := fmt.Sprintf("%s(m, e, %s)", callee, list(b.popMany(len(signature.Params))))
	var results []value
	for _, t := range signature.Results {
		results = append(results, b.newTemp(t))
	}
	switch len(results) {
	case 0:
		b.statement("%s;", call)
	case 1:
		b.statement("%s = %s;", results[0].text, call)
	default:
		b.statement("{ %s r = %s;", b.resultType(number), call)
		for i, result := range results {
			b.statement("%s = r.r%d;", result.text, i)
		}
		b.statement("}")
	}
	b.stack = append(b.stack, results...)
}
