package cgen

import (
	"fmt"

	"swsim/internal/compile/wasm"
)

// control translates blocks and branches to labels and jumps, since a compiler limits the
// nesting of braces. It reports whether the instruction is one of those.
func (b *body) control(in wasm.Instruction) bool {
	switch in.Op {
	case wasm.Block:
		b.open(in)
		b.statement("")
	case wasm.Loop:
		b.statement("L%d:;", b.open(in).label)
	case wasm.If:
		condition := expect(b.pop(), in.Odds)
		b.statement("if (!%s) goto E%d;", condition, b.open(in).label)
	case wasm.Else:
		if b.skipped == 0 {
			b.statement("%s", b.jump(0))
		}
		open := &b.blocks[len(b.blocks)-1]
		open.op = wasm.Else
		b.stack = b.stack[:open.height]
		b.skipped = 0
		b.statement("E%d:;", open.label)
	case wasm.End:
		b.end()
	case wasm.Br:
		b.statement("%s", b.jump(in.Operand))
		b.skipped = 1
	case wasm.BrIf:
		condition := expect(b.pop(), in.Odds)
		b.statement("")
		b.statement("if (%s) %s", condition, b.jump(in.Operand))
	case wasm.BrTable:
		last := len(in.Depths) - 1
		b.statement("switch (%s) {", b.pop().text)
		for i, depth := range in.Depths[:last] {
			b.statement("case %d: %s", i, b.jump(depth))
		}
		b.statement("default: %s }", b.jump(in.Depths[last]))
		b.skipped = 1
	case wasm.Return:
		b.leave()
		b.skipped = 1
	case wasm.Unreachable:
		b.statement("trap(e);")
		b.skipped = 1
	default:
		return false
	}
	return true
}

func expect(condition value, odds wasm.Odds) string {
	switch odds {
	case wasm.Likely:
		return fmt.Sprintf("__builtin_expect(%s != 0, 1)", condition.text)
	case wasm.Unlikely:
		return fmt.Sprintf("__builtin_expect(%s != 0, 0)", condition.text)
	}
	return condition.text
}

func (b *body) open(in wasm.Instruction) block {
	opened := block{label: b.labels, op: in.Op, height: len(b.stack)}
	if t := wasm.Type(in.Operand); t != wasm.None {
		opened.result = new(b.newTemp(t))
	}
	b.labels++
	b.blocks = append(b.blocks, opened)
	return opened
}

// jump returns the statement that branches to a label, with the top of the stack if that takes a result.
func (b *body) jump(depth uint64) string {
	target := b.blocks[len(b.blocks)-1-int(depth)]
	if target.result == nil {
		return fmt.Sprintf("goto L%d;", target.label)
	}
	return fmt.Sprintf("{ %s = %s; goto L%d; }", target.result.text, b.stack[len(b.stack)-1].text, target.label)
}

func (b *body) end() {
	closed := b.blocks[len(b.blocks)-1]
	b.blocks = b.blocks[:len(b.blocks)-1]
	if closed.result != nil && b.skipped == 0 {
		b.statement("%s = %s;", closed.result.text, b.pop().text)
	}
	b.stack = b.stack[:closed.height]
	b.skipped = 0
	if closed.op == wasm.If {
		b.statement("E%d:;", closed.label)
	}
	if closed.op != wasm.Loop {
		b.statement("L%d:;", closed.label)
	}
	if closed.result != nil {
		b.stack = append(b.stack, *closed.result)
	}
}

func (b *body) leave() {
	results := list(b.popMany(b.results))
	if b.results > 1 {
		results = fmt.Sprintf("(%s){%s}", b.resultType(b.number), results)
	}
	b.statement("return %s;", results)
}
