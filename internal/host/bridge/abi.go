package bridge

import (
	"math"

	"swsim/internal/host/native"
	"swsim/internal/ir"
)

// A signature says where the System V convention for x86-64 puts the arguments and results of a call.
type signature struct {
	params     []value
	results    []value
	stackWords int
	// small is the structure that the first argument points to, if that is a result that comes back in registers.
	small *value
}

// A value is one argument or result of the IR.
type value struct {
	scalar ir.Scalar
	// words holds a scalar's, or all those of the structure that it points to.
	words []word
	size  int64 // of that structure, or 0
	shift uint  // two floats of a complex number share a word
}

// A word is a register, or eight bytes of the stack.
type word struct {
	class class
	index int
}

type class uint8

const (
	integerRegister class = iota
	floatRegister
	onStack
)

// inRegisters is the largest structure that travels so.
const inRegisters = 16

// An allocator deals out words.
type allocator struct {
	next  [3]int
	limit [2]int
}

// take returns words of some classes. Either all are registers or none is.
func (a *allocator) take(classes []class) (words []word) {
	wanted := a.next
	for _, c := range classes {
		wanted[c]++
	}
	fits := wanted[integerRegister] <= a.limit[integerRegister] && wanted[floatRegister] <= a.limit[floatRegister]
	for _, c := range classes {
		if !fits {
			c = onStack
		}
		words = append(words, word{c, a.next[c]})
		a.next[c]++
	}
	return words
}

func classOf(s ir.Scalar) class {
	if s.IsFloat() {
		return floatRegister
	}
	return integerRegister
}

// classify returns the class of each word of a structure or a complex number.
func classify(t *ir.Type) []class {
	classes := make([]class, (t.Size+7)/8)
	isInMemory := t.Size > inRegisters
	var hasInteger [inRegisters / 8]bool
	var visit func(t *ir.Type, offset int64)
	visit = func(t *ir.Type, offset int64) {
		switch t.Kind {
		case ir.Struct:
			for _, field := range t.Fields {
				visit(field.Type, offset+field.Offset)
			}
		case ir.Array, ir.Vector, ir.Complex:
			for at := int64(0); at < t.Size && t.Elem.Size > 0; at += t.Elem.Size {
				visit(t.Elem, offset+at)
			}
		case ir.Real:
		default:
			hasInteger[min(offset, inRegisters-1)/8] = true
		}
	}
	if !isInMemory {
		visit(t, 0)
	}
	for i := range classes {
		switch {
		case isInMemory:
			classes[i] = onStack
		case !hasInteger[i]:
			classes[i] = floatRegister
		}
	}
	return classes
}

func newSignature(params, results []ir.Scalar, byValue []ir.ByValue) *signature {
	s := new(signature)
	in := allocator{limit: [2]int{len(native.Registers{}.Integers), len(native.Registers{}.Floats)}}
	out := allocator{limit: in.limit}
	whole := map[int]ir.ByValue{}
	for _, v := range byValue {
		whole[v.Index] = v
	}
	for len(s.params) < len(params) {
		scalar := params[len(s.params)]
		v, isWhole := whole[len(s.params)]
		switch {
		case !isWhole:
			s.params = append(s.params, value{scalar: scalar, words: in.take([]class{classOf(scalar)})})
		case v.Type.Kind == ir.Complex:
			s.params = append(s.params, parts(scalar, in.take(classify(v.Type)))...)
		case !v.IsResult:
			s.params = append(s.params, value{scalar: scalar, words: in.take(classify(v.Type)), size: v.Type.Size})
		case v.Type.Size <= inRegisters:
			s.params = append(s.params, value{scalar: scalar})
			s.small = &value{scalar: scalar, words: out.take(classify(v.Type)), size: v.Type.Size}
		default:
			s.params = append(s.params, value{scalar: scalar, words: in.take([]class{integerRegister})})
		}
	}
	s.stackWords = in.next[onStack]
	if len(results) == 2 && results[0] == ir.F32 {
		s.results = parts(ir.F32, out.take([]class{floatRegister}))
		return s
	}
	for _, scalar := range results {
		s.results = append(s.results, value{scalar: scalar, words: out.take([]class{classOf(scalar)})})
	}
	return s
}

// parts returns the two of a complex number.
func parts(scalar ir.Scalar, words []word) []value {
	if len(words) == 1 {
		return []value{{scalar: scalar, words: words}, {scalar: scalar, words: words, shift: 32}}
	}
	return []value{{scalar: scalar, words: words[:1]}, {scalar: scalar, words: words[1:]}}
}

// A call is the words of one call or return.
type call struct {
	*native.Registers
	stack []uint64
}

func (c call) at(w word) *uint64 {
	switch w.class {
	case integerRegister:
		return &c.Integers[w.index]
	case floatRegister:
		return &c.Floats[w.index]
	}
	return &c.stack[w.index]
}

// decode returns a scalar in the form of Core.Bits. A register's bits above those of its type mean nothing.
func (v value) decode(c call) uint64 {
	bits := *c.at(v.words[0]) >> v.shift
	switch v.scalar {
	case ir.I8:
		return uint64(int8(bits))
	case ir.U8:
		return uint64(uint8(bits))
	case ir.I16:
		return uint64(int16(bits))
	case ir.U16:
		return uint64(uint16(bits))
	case ir.I32:
		return uint64(int32(bits))
	case ir.F32:
		return math.Float64bits(float64(math.Float32frombits(uint32(bits))))
	}
	return bits
}

// encode undoes decode.
func (v value) encode(c call, bits uint64) {
	if v.scalar == ir.F32 {
		bits = uint64(math.Float32bits(float32(math.Float64frombits(bits))))
	}
	if v.shift == 0 {
		*c.at(v.words[0]) = bits
	} else {
		*c.at(v.words[0]) |= bits << v.shift
	}
}
