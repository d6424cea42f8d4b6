package expr

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/machine"
)

// A Scope gives meaning to names.
type Scope interface {
	Lookup(name string) (Value, error)
	// Type returns the program's type with a name, or nil.
	Type(name string) *ir.Type
	// Machine returns the core whose view of memory applies.
	Machine() *machine.Core
}

type evaluator struct {
	Scope
	language ir.Language
}

// Evaluate returns the value of the expression.
func (e *Expr) Evaluate(scope Scope) (v Value, err error) {
	defer catch(&err)
	return evaluator{scope, e.language}.value(e.root), nil
}

// Truth returns whether the expression holds: for an array, of any element.
func (e *Expr) Truth(scope Scope) (holds bool, err error) {
	defer catch(&err)
	v := evaluator{scope, e.language}.value(e.root)
	if len(v.Dims) > 0 {
		return countTrue(v) > 0, nil
	}
	return v.truth(), nil
}

func (e evaluator) value(x *node) Value {
	switch x.kind {
	case literal:
		return x.value
	case name:
		v, err := e.Lookup(x.text)
		if err != nil {
			panic(failure{err})
		}
		return v
	case unary:
		return e.unary(x.text, e.value(x.operands[0]))
	case binary:
		return e.binary(x)
	case choice:
		if e.value(x.operands[0]).truth() {
			return e.value(x.operands[1])
		}
		return e.value(x.operands[2])
	case member:
		return e.member(e.value(x.operands[0]), x.text)
	case subscript:
		return e.subscript(x)
	case call:
		return e.call(x.text, x.operands)
	case cast:
		if len(x.operands) == 0 {
			return Value{Type: e.namedType(x.text)}
		}
		return e.value(x.operands[0]).decayed().converted(e.namedType(x.text))
	}
	fail("a range can only be a subscript")
	return Value{}
}

func (e evaluator) namedType(name string) *ir.Type {
	if base, isPointer := strings.CutSuffix(name, "*"); isPointer {
		return pointerTo(e.namedType(base))
	}
	t := builtinTypes[name]
	if t == nil {
		if t = e.Type(name); t == nil {
			fail("the program's variables use no type %s", name)
		}
	}
	return t
}

func (e evaluator) unary(operator string, x Value) Value {
	switch operator {
	case "&":
		if x.storage != inMemory {
			fail("this has no address: the program never takes one")
		}
		return Value{Type: pointerTo(x.Type), Core: x.Core, bits: uint64(x.at)}
	case "*":
		return e.index(x, []selection{{}})
	}
	return e.mapped(x, x, func(x, _ Value) Value {
		switch operator {
		case "!":
			return truthValue(!x.truth(), e.language)
		case "~":
			return Integer(^x.integer()).converted(commonType(x.Type, x.Type))
		case "-":
			if x.Type.Kind == ir.Complex {
				return e.operate("-", Integer(0), x)
			} else if x.Type.Kind == ir.Real {
				return realValue(-x.float(), x.Type)
			}
			return Integer(-x.integer()).converted(commonType(x.Type, x.Type))
		}
		return x.loaded()
	})
}

// mapped applies a function of scalars to each element, if there are arrays.
func (e evaluator) mapped(x, y Value, apply func(x, y Value) Value) Value {
	if len(x.Dims)+len(y.Dims) == 0 {
		return apply(x, y)
	}
	if len(x.Dims) == 0 {
		return e.mapped(y, x, func(y, x Value) Value { return apply(x, y) })
	}
	if x.Count() > MaxElements {
		fail("the array has more than %d elements: take a section", MaxElements)
	}
	result := Value{Type: x.Type, Core: x.Core, storage: inData, Dims: slices.Clone(x.bounded().Dims)}
	eachPair(x, y, ir.Fortran, func(x, y Value) {
		element := apply(x, y)
		if len(result.data) == 0 {
			result.Type = element.Type
		}
		result.data = append(result.data, element.bytesFor(result)...)
	})
	stride := result.Type.Size
	for i, d := range result.Dims {
		result.Dims[i].Stride, stride = stride, stride*d.Extent
	}
	return result
}

func (e evaluator) binary(n *node) Value {
	operator, x := n.text, e.value(n.operands[0])
	if len(x.Dims) == 0 && (operator == "&&" && !x.truth() || operator == "||" && x.truth()) {
		return truthValue(operator == "||", e.language)
	}
	y := e.value(n.operands[1])
	switch {
	case operator == "@":
		if x.storage != inMemory || len(x.Dims) > 0 {
			fail("the left side of @ must be one element in memory")
		}
		return e.index(e.unary("&", x), []selection{{isRange: true, hasLow: true, hasHigh: true, high: y.integer() - 1, step: 1}})
	case len(x.Dims)+len(y.Dims) == 0:
		return e.operate(operator, x, y)
	case e.language == ir.C && (x.Type.Kind == ir.Character || y.Type.Kind == ir.Character):
		return e.operate(operator, x, y)
	case e.language == ir.C && n.operands[0].kind != subscript && len(y.Dims) == 0 && y.Type.Kind != ir.Real && operator == "+" && x.storage == inMemory,
		e.language == ir.C && (x.Type.Kind == ir.Pointer && len(x.Dims) == 0 || y.Type.Kind == ir.Pointer && len(y.Dims) == 0):
		return e.operate(operator, x.decayed(), y.decayed())
	}
	return e.mapped(x, y, func(x, y Value) Value { return e.operate(operator, x, y) })
}

// commonType returns the type in which two numbers are combined. Integers are 64
// bits wide, except that unsigned int wraps as in C.
func commonType(x, y *ir.Type) *ir.Type {
	rank := func(t *ir.Type) int64 {
		switch {
		case t == realLiteral:
			return 10
		case t.Kind == ir.Real:
			return 10 + t.Size
		case t.Kind == ir.Uint && t.Size >= 4:
			return t.Size
		}
		return 0
	}
	if rank(y) > rank(x) {
		x = y
	}
	if rank(x) == 0 {
		return longType
	}
	return x
}

func (e evaluator) operate(operator string, x, y Value) Value {
	switch operator {
	case "&&", "||", "eqv", "neqv":
		a, b := x.truth(), y.truth()
		return truthValue(operator == "&&" && a && b || operator == "||" && (a || b) || operator == "eqv" && a == b || operator == "neqv" && a != b, e.language)
	}
	if x.Type.Kind == ir.Character || y.Type.Kind == ir.Character {
		return e.comparison(operator, bytes.Compare(x.text(), y.text()), "strings")
	}
	if x.Type.Kind == ir.Complex || y.Type.Kind == ir.Complex {
		return e.operateOnComplex(operator, x, y)
	}
	x, y = x.loaded(), y.loaded()
	if x.Type.Kind == ir.Pointer || y.Type.Kind == ir.Pointer {
		return e.operateOnPointer(operator, x, y)
	}
	t := commonType(x.Type, y.Type)
	if t.Kind == ir.Real {
		return e.operateOnReals(operator, x.converted(t).float(), y.converted(t).float(), t)
	}
	a, b := x.converted(t).integer(), y.converted(t).integer()
	unsigned := t.Kind == ir.Uint
	switch operator {
	case "+":
		a += b
	case "-":
		a -= b
	case "*":
		a *= b
	case "/", "%":
		if b == 0 {
			fail("division by zero")
		}
		quotient := a / b
		if unsigned {
			quotient = int64(uint64(a) / uint64(b))
		}
		if operator == "%" {
			quotient = a - quotient*b
		}
		a = quotient
	case "**":
		a = int64(math.Pow(float64(a), float64(b)))
	case "&":
		a &= b
	case "|":
		a |= b
	case "^":
		a ^= b
	case "<<":
		a <<= b & 63
	case ">>":
		if unsigned {
			a = int64(uint64(a) >> (b & 63))
		} else {
			a >>= b & 63
		}
	default:
		if unsigned {
			return e.comparison(operator, cmp.Compare(uint64(a), uint64(b)), "integers")
		}
		return e.comparison(operator, cmp.Compare(a, b), "integers")
	}
	return Integer(a).converted(t)
}

func (e evaluator) operateOnReals(operator string, a, b float64, t *ir.Type) Value {
	switch operator {
	case "+":
		return realValue(a+b, t)
	case "-":
		return realValue(a-b, t)
	case "*":
		return realValue(a*b, t)
	case "/":
		return realValue(a/b, t)
	case "**":
		return realValue(math.Pow(a, b), t)
	}
	result := e.comparison(operator, cmp.Compare(a, b), "real numbers")
	if math.IsNaN(a) || math.IsNaN(b) {
		return truthValue(operator == "!=", e.language)
	}
	return result
}

func (e evaluator) operateOnPointer(operator string, x, y Value) Value {
	address := func(v Value) int64 { return v.converted(longType).integer() }
	switch xIs, yIs := x.Type.Kind == ir.Pointer, y.Type.Kind == ir.Pointer; {
	case operator == "+" && !xIs:
		return e.operateOnPointer(operator, y, x)
	case operator == "+" && !yIs:
		x.bits += uint64(y.integer() * max(x.Type.Elem.Size, 1))
		return x
	case operator == "-" && xIs && !yIs:
		return e.operateOnPointer("+", x, Integer(-y.integer()))
	case operator == "-" && xIs:
		return Integer((address(x) - address(y)) / max(x.Type.Elem.Size, 1))
	}
	return e.comparison(operator, cmp.Compare(address(x), address(y)), "pointers")
}

func (e evaluator) comparison(operator string, order int, operands string) Value {
	var holds bool
	switch operator {
	case "==":
		holds = order == 0
	case "!=":
		holds = order != 0
	case "<":
		holds = order < 0
	case "<=":
		holds = order <= 0
	case ">":
		holds = order > 0
	case ">=":
		holds = order >= 0
	default:
		fail("%s does not apply to %s", operator, operands)
	}
	return truthValue(holds, e.language)
}

// text returns a string of either language without its padding.
func (v Value) text() []byte {
	if v.Type.Kind == ir.Character && len(v.Dims) == 0 {
		return bytes.TrimRight(v.raw(), " ")
	}
	text, ok := v.cString()
	if !ok {
		fail("a string is needed, not %s", v.describe())
	}
	return text
}

func isChar(t *ir.Type) bool {
	return t != nil && t.Size == 1 && t.Kind <= ir.Uint && t.Kind != ir.Opaque && t.Name == "char"
}

// cString returns what a char array holds or a char pointer leads to, up to its NUL.
func (v Value) cString() ([]byte, bool) {
	if len(v.Dims) == 0 && v.Type.Kind == ir.Pointer && isChar(v.Type.Elem) && v.Core != nil {
		v = InMemory(v.Core, machine.Pointer(v.loaded().bits), v.Type.Elem)
		v.Dims = []ir.Bound{{Extent: Unknown, Stride: 1}}
	}
	if len(v.Dims) != 1 || !isChar(v.Type) || v.Dims[0].Stride != 1 || v.Count() == 0 {
		return nil, false
	}
	text, _, _ := bytes.Cut(v.Part(0, ir.Bytes(v.Count(), 1)).raw(), []byte{0})
	return text, true
}

func (e evaluator) member(x Value, name string) Value {
	if x.Type.Kind == ir.Pointer && len(x.Dims) == 0 {
		x = e.index(x, []selection{{}})
	}
	if x.isNull() {
		fail("it is %s", x.nullText())
	}
	var names []string
	for _, field := range fieldsOf(x.Type) {
		if field.Name == name || e.language == ir.Fortran && strings.EqualFold(field.Name, name) {
			return x.field(field, e.language)
		}
		names = append(names, field.Name)
	}
	if len(names) == 0 {
		fail("%s has no components", x.Type.Name)
	} else if near := diag.Nearest(name, names); near != "" {
		fail("%s has no component %s; did you mean %s?", x.Type.Name, name, near)
	}
	fail("%s has no component %s; it has %s", x.Type.Name, name, strings.Join(names, ", "))
	return Value{}
}

// fieldsOf returns the components of a type, with those of unnamed members in their place.
func fieldsOf(t *ir.Type) (fields []ir.Field) {
	if t.Kind == ir.Complex {
		half := &ir.Type{Kind: ir.Real, Name: "real", Size: t.Size / 2}
		return []ir.Field{{Name: "re", Type: half}, {Name: "im", Type: half, Offset: half.Size}}
	}
	for _, field := range t.Fields {
		if field.Name != "" {
			fields = append(fields, field)
			continue
		}
		for _, inner := range fieldsOf(field.Type) {
			inner.Offset += field.Offset
			fields = append(fields, inner)
		}
	}
	return fields
}

// field selects a component, of each element if v is an array.
func (v Value) field(f ir.Field, language ir.Language) Value {
	part := v.Part(f.Offset, f.Type)
	part.bitOffset, part.width = f.BitOffset, f.Bits
	if len(v.Dims) == 0 {
		return part.open()
	}
	if f.Type.Kind == ir.Array {
		part = part.open()
	}
	if language == ir.C {
		part.Dims = slices.Concat(v.Dims, part.Dims)
	} else {
		part.Dims = slices.Concat(part.Dims, v.Dims)
	}
	return part
}

// A selection is one subscript: low alone, or a range.
type selection struct {
	low, high, step          int64
	isRange, hasLow, hasHigh bool
}

func (e evaluator) subscript(x *node) Value {
	base := x.operands[0]
	if e.language == ir.Fortran && base.kind == name && functions[strings.ToLower(base.text)] != nil {
		if v, err := e.Lookup(base.text); err != nil || len(v.Dims) == 0 && v.Type.Kind != ir.Character {
			return e.call(base.text, x.operands[1:])
		}
	}
	var few [4]selection
	array, list := e.value(base), few[:0]
	for _, operand := range x.operands[1:] {
		if operand.kind != section {
			list = append(list, selection{low: e.value(operand).integer()})
			continue
		}
		s := selection{isRange: true, step: 1, hasLow: operand.operands[0] != nil, hasHigh: operand.operands[1] != nil}
		for i, part := range []*int64{&s.low, &s.high, &s.step} {
			if operand.operands[i] != nil {
				*part = e.value(operand.operands[i]).integer()
			}
		}
		if e.language == ir.C {
			s.high = s.low + (s.high-1)*s.step
		}
		list = append(list, s)
	}
	return e.index(array, list)
}

// Within returns the part of an array, or of what a pointer leads to, that has
// the subscripts of dims.
func (v Value) Within(dims []ir.Bound) (part Value, err error) {
	defer catch(&err)
	var list []selection
	for i, d := range dims {
		s := selection{d.Lower, d.Lower + d.Extent - 1, 1, true, true, true}
		if i < len(v.Dims) && v.Dims[i].Extent != Unknown {
			s.low, s.high = max(s.low, v.Dims[i].Lower), min(s.high, v.Dims[i].Lower+v.Dims[i].Extent-1)
		}
		list = append(list, s)
	}
	return evaluator{language: ir.C}.index(v, list), nil
}

// index applies subscripts. A section keeps the subscripts of its array, where its step is 1.
func (e evaluator) index(v Value, list []selection) Value {
	if v.isNull() {
		fail("it is %s", v.nullText())
	}
	if e.language == ir.Fortran && len(v.Dims) == 0 && v.Type.Kind == ir.Character && len(list) == 1 && list[0].isRange {
		offset, bound := list[0].of(ir.Bound{Lower: 1, Extent: v.Type.Size, Stride: 1}, 0)
		return v.Part(offset, &ir.Type{Kind: ir.Character, Name: "character", Size: bound.Extent})
	}
	if e.language == ir.Fortran && len(v.Dims) > 0 && len(list) != len(v.Dims) {
		fail("the array has %d dimensions, not %d", len(v.Dims), len(list))
	}
	var kept []ir.Bound
	unchecked := false
	for i, s := range list {
		if len(v.Dims) == 0 {
			if len(kept) > 0 && v.Type.Kind != ir.Vector {
				fail("a range of pointers cannot take another subscript")
			}
			v = e.asArray(v)
		}
		unchecked = unchecked || v.Dims[0].Extent == Unknown
		offset, bound := s.of(v.Dims[0], i)
		if v.at, v.Dims = v.at+offset, v.Dims[1:]; s.isRange {
			kept = append(kept, bound)
		}
	}
	if v.IfNull = ""; len(kept) > 0 {
		v.Dims = append(kept, v.Dims...)
	}
	if lo, hi := v.extent(); v.storage == inMemory && hi > lo && unchecked {
		v.checkInside(lo, hi)
	}
	return v.open()
}

func (v Value) checkInside(lo, hi int64) {
	p := machine.Pointer(v.at + lo)
	switch o := v.Core.ObjectOf(p); {
	case v.Core.IsMPE() && p.IsLocal() && o != nil:
		fail("%#x is in a CPE's own memory: choose one with `cpe N`", p.Addr())
	case o == nil:
		fail("there is no variable or live block at %#x; `x` shows raw memory", p.Addr())
	case o.Freed:
		fail("%s has been freed", o)
	case !o.Contains(p, hi-lo):
		fail("that is outside %s, which has %d bytes", o, o.Size)
	}
}

// asArray returns what a pointer leads to, or the lanes of a vector.
func (e evaluator) asArray(v Value) Value {
	t := v.Type
	switch t.Kind {
	case ir.Vector:
		v.Type, v.Dims = t.Elem, []ir.Bound{{Extent: t.Size / t.Elem.Size, Stride: t.Elem.Size}}
		return v
	case ir.Pointer:
		p, c := machine.Pointer(v.loaded().bits), v.Core
		if c == nil && e.Scope == nil { // arithmetic has made it, and it is being taken apart later
			fail("the pointer belongs to no core")
		} else if c == nil {
			c = e.Machine()
		}
		if p.IsNull() {
			fail("the pointer is null")
		} else if t.Elem.Size == 0 {
			fail("it points to %s: cast it first, as in (double *)p", t.Elem.Name)
		}
		v = InMemory(c, p, t.Elem)
		v.Dims = []ir.Bound{{Extent: Unknown, Stride: t.Elem.Size}}
		return v.open()
	}
	fail("%s is not an array", v.describe())
	return v
}

// maxSubscript keeps offsets from overflowing into a pointer's identity.
const maxSubscript = 1 << 36

// of returns the offset of the first element that s selects in dimension number
// i, and the dimension that a range leaves.
func (s selection) of(d ir.Bound, i int) (int64, ir.Bound) {
	check := func(sub int64) {
		if d.Extent != Unknown && uint64(sub-d.Lower) >= uint64(d.Extent) {
			fail("subscript %d is %d, outside %d:%d", i+1, sub, d.Lower, d.Lower+d.Extent-1)
		} else if math.Abs(float64(sub-d.Lower))*math.Abs(float64(max(d.Stride, 1))) > maxSubscript {
			fail("subscript %d is %d, outside all memory", i+1, sub)
		}
	}
	if !s.isRange {
		check(s.low)
		return (s.low - d.Lower) * d.Stride, d
	}
	switch {
	case s.step == 0 || s.step > maxSubscript || s.step < -maxSubscript:
		fail("the step of a range cannot be %d", s.step)
	case !s.hasLow:
		s.low = d.Lower
	}
	if !s.hasHigh && d.Extent == Unknown {
		fail("the end of dimension %d is not known: give it", i+1)
	} else if !s.hasHigh {
		s.high = d.Lower + d.Extent - 1
	}
	if s.step > 0 && s.high < s.low || s.step < 0 && s.high > s.low {
		return 0, ir.Bound{Lower: s.low}
	}
	check(s.low)
	count := (s.high-s.low)/s.step + 1
	check(s.low + (count-1)*s.step)
	result := ir.Bound{Lower: s.low, Extent: count, Stride: d.Stride * s.step}
	if s.step != 1 {
		result.Lower = min(d.Lower, 1)
	}
	return (s.low - d.Lower) * d.Stride, result
}
