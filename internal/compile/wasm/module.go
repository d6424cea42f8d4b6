package wasm

import "slices"

// A Module is a set of functions that call each other, with one table and one memory of
// fixed size. It can grow, and be encoded a Part at a time.
type Module struct {
	MemoryPages, TableSize uint32

	signatures []Signature
	byText     map[string]uint32 // the signatures
	functions  []Function
	data       []Segment // that no Part has taken yet
}

// A Signature is the type of a function.
type Signature struct{ Params, Results []Type }

// A Function has a body, or else is imported from the host.
type Function struct {
	Index uint32
	Signature
	Body   *Code
	Import string // its name, if it is

	SignatureIndex uint32
}

// A Segment is the first contents of a part of the memory.
type Segment struct {
	address  int64
	contents []byte
}

// Signature returns the index of a function type.
func (m *Module) Signature(params, results []Type) uint32 {
	signature := Signature{params, results}
	text := string(signature.encode())
	index, known := m.byText[text]
	if !known {
		if m.byText == nil {
			m.byText = map[string]uint32{}
		}
		index = uint32(len(m.signatures))
		m.byText[text] = index
		m.signatures = append(m.signatures, signature)
	}
	return index
}

// Import adds a function of the host.
func (m *Module) Import(name string, signature uint32) uint32 {
	index := m.Declare(signature)
	m.functions[index].Import = name
	return index
}

// Declare adds a function, whose body Define gives later.
func (m *Module) Declare(signature uint32) uint32 {
	index := uint32(len(m.functions))
	m.functions = append(m.functions, Function{Index: index, Signature: m.signatures[signature], SignatureIndex: signature})
	return index
}

// Define gives a declared function its body, or another one.
func (m *Module) Define(function uint32, body *Code) { m.functions[function].Body = body }

// Function returns a function as it is now.
func (m *Module) Function(index uint32) Function { return m.functions[index] }

// Data gives part of the memory its first contents.
func (m *Module) Data(address int64, contents []byte) {
	m.data = append(m.data, Segment{address, contents})
}

// HasData reports whether TakeData has any to give.
func (m *Module) HasData() bool { return len(m.data) > 0 }

// TakeData returns the segments that have been added since the last call.
func (m *Module) TakeData() []Segment {
	data := m.data
	m.data = nil
	return data
}

// Closure returns the roots, and all that they call unless that is outside. It does not
// change when the module does.
func (m *Module) Closure(roots []uint32, outside func(function uint32) bool) (functions []Function) {
	seen := map[uint32]bool{}
	add := func(index uint32) {
		if !seen[index] {
			seen[index] = true
			functions = append(functions, m.functions[index])
		}
	}
	for _, root := range roots {
		add(root)
	}
	for i := 0; i < len(functions); i++ {
		if functions[i].Body == nil {
			continue
		}
		for callee := range functions[i].Body.Callees {
			if !outside(callee) {
				add(callee)
			}
		}
	}
	return slices.Clip(functions)
}
