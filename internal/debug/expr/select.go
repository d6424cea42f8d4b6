package expr

import (
	"math"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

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
	p := memory.Pointer(v.at + lo)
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
		p, c := memory.Pointer(v.loaded().bits), v.Core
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
