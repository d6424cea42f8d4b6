package wasm

import (
	"encoding/binary"
	"slices"
)

// A Module has imported functions, then functions of its own, one table and one
// memory of fixed size.
type Module struct {
	MemoryPages uint32
	Table       []uint32 // of function indices

	signatures     [][]byte
	signatureIndex map[string]uint32
	imports        [][]byte
	exports        [][]byte
	exported       []uint32
	declared       [][]byte
	bodies         []*Code
	data           [][]byte
}

func uleb(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func name(s string) []byte { return append(uleb(len(s)), s...) }

func vector(items [][]byte) []byte {
	b := uleb(len(items))
	for _, item := range items {
		b = append(b, item...)
	}
	return b
}

// Signature returns the index of a function type.
func (m *Module) Signature(params, results []Type) uint32 {
	encoded := []byte{0x60}
	for _, types := range [][]Type{params, results} {
		encoded = append(encoded, uleb(len(types))...)
		for _, t := range types {
			encoded = append(encoded, byte(t))
		}
	}
	index, known := m.signatureIndex[string(encoded)]
	if !known {
		if m.signatureIndex == nil {
			m.signatureIndex = map[string]uint32{}
		}
		index = uint32(len(m.signatures))
		m.signatureIndex[string(encoded)], m.signatures = index, append(m.signatures, encoded)
	}
	return index
}

// Import adds an imported function. All imports come before the first Declare.
func (m *Module) Import(module, field string, signature uint32) uint32 {
	m.imports = append(m.imports, append(append(append(name(module), name(field)...), 0), uleb(int(signature))...))
	return uint32(len(m.imports) - 1)
}

// Declare adds a function, whose body Define gives later.
func (m *Module) Declare(signature uint32) uint32 {
	m.declared, m.bodies = append(m.declared, uleb(int(signature))), append(m.bodies, nil)
	return uint32(len(m.imports) + len(m.declared) - 1)
}

// Define gives a declared function its body.
func (m *Module) Define(function uint32, body *Code) { m.bodies[int(function)-len(m.imports)] = body }

// Export makes a function callable from the host.
func (m *Module) Export(field string, function uint32) {
	m.exported = append(m.exported, function)
	m.exports = append(m.exports, append(append(name(field), 0), uleb(int(function))...))
}

// Data gives part of the memory its first contents.
func (m *Module) Data(address int64, contents []byte) {
	start := append(appendSigned([]byte{0, 0x41}, address), 0x0b)
	m.data = append(m.data, append(append(start, uleb(len(contents))...), contents...))
}

// dropUnreachable empties the functions that nothing can call, which saves compiling them.
func (m *Module) dropUnreachable() {
	reached := make([]bool, len(m.bodies))
	for pending := slices.Concat(m.exported, m.Table); len(pending) > 0; {
		i := int(pending[len(pending)-1]) - len(m.imports)
		pending = pending[:len(pending)-1]
		if i >= 0 && !reached[i] {
			reached[i], pending = true, append(pending, m.bodies[i].callees...)
		}
	}
	for i := range m.bodies {
		if !reached[i] {
			m.bodies[i] = NewCode()
			m.bodies[i].Op(Unreachable)
		}
	}
}

// Encode returns the module in the binary format.
func (m *Module) Encode() []byte {
	m.dropUnreachable()
	out := []byte("\x00asm\x01\x00\x00\x00")
	section := func(id byte, items ...[]byte) {
		content := vector(items)
		out = append(append(append(out, id), uleb(len(content))...), content...)
	}
	limits := func(n int) []byte { return append(append([]byte{1}, uleb(n)...), uleb(n)...) }
	var elements [][]byte
	for _, function := range m.Table {
		elements = append(elements, uleb(int(function)))
	}
	// The bodies are most of a module, so they are copied only once.
	heads, size := make([][]byte, len(m.bodies)), len(uleb(len(m.bodies)))
	for i, code := range m.bodies {
		locals := uleb(len(code.locals) - code.params)
		for _, t := range code.locals[code.params:] {
			locals = append(locals, 1, byte(t))
		}
		heads[i] = append(uleb(len(locals)+len(code.bytes)+1), locals...)
		size += len(heads[i]) + len(code.bytes) + 1
	}
	section(1, m.signatures...)
	section(2, m.imports...)
	section(3, m.declared...)
	section(4, append([]byte{0x70}, limits(len(m.Table))...))
	section(5, limits(int(m.MemoryPages)))
	section(7, m.exports...)
	section(9, append([]byte{0, 0x41, 0, 0x0b}, vector(elements)...))
	out = slices.Grow(slices.Concat(out, []byte{10}, uleb(size), uleb(len(m.bodies))), size)
	for i, code := range m.bodies {
		out = append(append(append(out, heads[i]...), code.bytes...), 0x0b)
	}
	section(11, m.data...)
	return out
}
