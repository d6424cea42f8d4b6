package wasm

import (
	"encoding/binary"
	"maps"
	"slices"
)

// The modules that a Part imports from.
const (
	HostModule  = "swsim"
	FirstModule = "first"
)

// A Part is some functions of a Module, which are encoded as a module of their own. The
// first part has the memory and the table, and later ones import them.
type Part struct {
	IsFirst   bool
	Functions []Function
	Exports   map[string]uint32
	// Entries holds the functions that the part puts into the table, by their slots.
	Entries map[uint32]uint32
	// Slot returns where in the table a call finds its callee, or false for a direct call.
	Slot func(callee uint32) (slot uint32, isIndirect bool)
	Data []Segment
}

// Whole returns the only part of a module: what its exports and its table lead to.
func (m *Module) Whole(exports map[string]uint32, entries map[uint32]uint32) Part {
	roots := slices.Concat(slices.Sorted(maps.Values(exports)), slices.Sorted(maps.Values(entries)))
	return Part{IsFirst: true, Functions: m.Closure(roots, func(uint32) bool { return false }), Exports: exports, Entries: entries,
		Slot: func(uint32) (uint32, bool) { return 0, false }, Data: m.TakeData()}
}

// The kinds of imports and exports, and the sections.
const (
	functionKind, tableKind, memoryKind = 0, 1, 2

	typeSection, importSection, functionSection, tableSection, memorySection = 1, 2, 3, 4, 5
	exportSection, elementSection, codeSection, dataSection                  = 7, 9, 10, 11
)

// Encode returns a part in the binary format.
func (m *Module) Encode(p Part) []byte {
	limits := func(n uint32) []byte { return slices.Concat([]byte{1}, uleb(n), uleb(n)) }
	table := append([]byte{0x70}, limits(m.TableSize)...)
	memory := limits(m.MemoryPages)

	e := encoder{module: m, Part: p, numbers: map[uint32]uint32{}, types: map[uint32]uint32{}}
	var imports, declared, exports, bodies, elements, data [][]byte
	for _, f := range p.Functions {
		if f.Body == nil {
			e.numbers[f.Index] = uint32(len(e.numbers))
			imports = append(imports, slices.Concat(name(HostModule), name(f.Import), []byte{functionKind}, e.typeOf(f.SignatureIndex)))
		}
	}
	for _, f := range p.Functions {
		if f.Body != nil {
			e.numbers[f.Index] = uint32(len(e.numbers))
			declared = append(declared, e.typeOf(f.SignatureIndex))
		}
	}
	for _, f := range p.Functions {
		if f.Body != nil {
			bodies = append(bodies, e.body(f.Body))
		}
	}
	for _, field := range slices.Sorted(maps.Keys(p.Exports)) {
		exports = append(exports, slices.Concat(name(field), []byte{functionKind}, uleb(e.numbers[p.Exports[field]])))
	}
	for _, slot := range slices.Sorted(maps.Keys(p.Entries)) {
		elements = append(elements, slices.Concat(offset(int64(slot)), uleb(1), uleb(e.numbers[p.Entries[slot]])))
	}
	for _, s := range p.Data {
		data = append(data, slices.Concat(offset(s.address), uleb(len(s.contents)), s.contents))
	}
	var tables, memories [][]byte
	if p.IsFirst {
		tables, memories = [][]byte{table}, [][]byte{memory}
		exports = append(exports, append(name("table"), tableKind, 0), append(name("memory"), memoryKind, 0))
	} else {
		imports = append(imports,
			slices.Concat(name(FirstModule), name("table"), []byte{tableKind}, table),
			slices.Concat(name(FirstModule), name("memory"), []byte{memoryKind}, memory))
	}
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00"),
		section(typeSection, e.encodedTypes), section(importSection, imports), section(functionSection, declared),
		section(tableSection, tables), section(memorySection, memories), section(exportSection, exports),
		section(elementSection, elements), section(codeSection, bodies), section(dataSection, data))
}

// An encoder numbers the functions and signatures of one part.
type encoder struct {
	Part
	module         *Module
	numbers, types map[uint32]uint32
	encodedTypes   [][]byte
}

func (e *encoder) typeOf(signature uint32) []byte {
	if _, known := e.types[signature]; !known {
		e.types[signature] = uint32(len(e.types))
		e.encodedTypes = append(e.encodedTypes, e.module.signatures[signature].encode())
	}
	return uleb(e.types[signature])
}

// body returns the code of a function, with the part's numbers in its calls.
func (e *encoder) body(c *Code) []byte {
	out := make([]byte, 0, len(c.bytes)+2*len(c.locals)+4*len(c.calls)+8)
	out = append(out, uleb(len(c.locals)-c.params)...)
	for _, t := range c.locals[c.params:] {
		out = append(out, 1, byte(t))
	}
	done := 0
	for _, call := range c.calls {
		out = append(out, c.bytes[done:call.start]...)
		done = call.end
		signature := call.signature
		if !call.isIndirect {
			slot, isIndirect := e.Slot(call.callee)
			if !isIndirect {
				out = binary.AppendUvarint(append(out, byte(Call)), uint64(e.numbers[call.callee]))
				continue
			}
			out = appendSigned(append(out, byte(I32Const)), int64(slot))
			signature = e.module.functions[call.callee].SignatureIndex
		}
		out = append(append(append(out, byte(CallIndirect)), e.typeOf(signature)...), 0)
	}
	out = append(append(out, c.bytes[done:]...), byte(End))
	return append(uleb(len(out)), out...)
}

func (s Signature) encode() []byte {
	encoded := []byte{0x60}
	for _, types := range [][]Type{s.Params, s.Results} {
		encoded = append(encoded, uleb(len(types))...)
		for _, t := range types {
			encoded = append(encoded, byte(t))
		}
	}
	return encoded
}

func uleb[T int | uint32](n T) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func name(s string) []byte { return append(uleb(len(s)), s...) }

// offset returns the start of a segment that goes to a constant place.
func offset(at int64) []byte { return append(appendSigned([]byte{0, byte(I32Const)}, at), byte(End)) }

func section(id byte, items [][]byte) []byte {
	count := uleb(len(items))
	size := len(count)
	for _, item := range items {
		size += len(item)
	}
	return slices.Concat(append([][]byte{{id}, uleb(size), count}, items...)...)
}
