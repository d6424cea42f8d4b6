package compare

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"swsim/cpe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
	"swsim/internal/memory"
)

// roundings is how many roundings of each partial result a reduction may differ by.
const roundings = 64

func (k *comparison) differ(pos source.Pos, variable, element, got, want string) {
	if k.mismatch == nil {
		k.mismatch = &diag.Finding{Code: diag.SerialMismatch, Pos: pos, Variable: variable, Region: k.construct.Directive.Pos,
			Message: fmt.Sprintf("%s is %s after the region, and %s when the region runs serially", element, got, want),
			Related: []diag.Related{{Pos: k.construct.Directive.Pos, Message: "the region"}},
			Fix:     "look for a reduction with the wrong operator, or a private variable whose value must pass from one iteration to the next"}
	}
}

func epsilon(s ir.Scalar) float64 {
	if s == ir.F32 {
		return 0x1p-24
	}
	return 0x1p-53
}

func (k *comparison) compareScalar(c *cpe.Core) {
	ref, want, bits := k.construct.scalars[c.Int(1)], k.expected[c.Int(1)], c.Bits(2)
	pos := k.construct.Directive.Pos
	ir.Walk(k.construct.serial, func(s ir.Stmt) bool {
		if assign, ok := s.(*ir.Assign); ok && assign.Dst.Var == ref.Var {
			pos = assign.Pos
		}
		return true
	})
	name := ref.Var.Name
	switch x, y := math.Float64frombits(bits), math.Float64frombits(want.bits); {
	case bits == want.bits:
	case !ref.Scalar.IsFloat():
		k.differ(pos, name, name, fmt.Sprint(int64(bits)), fmt.Sprint(int64(want.bits)))
	case isFinite(y) && isFinite(want.magnitude) && !(math.Abs(x-y) <= roundings*epsilon(ref.Scalar)*(want.magnitude+math.Abs(y))):
		k.differ(pos, name, name, fmt.Sprint(x), fmt.Sprint(y))
	}
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// ScalarAt returns the type of the scalar that starts at an offset in an array of t, or Void.
func ScalarAt(t *ir.Type, offset int64) ir.Scalar {
	if t.Size > 0 {
		offset %= t.Size
	}
	switch t.Kind {
	case ir.Array, ir.Vector:
		return ScalarAt(t.Elem, offset)
	case ir.Character:
		return ir.U8
	case ir.Complex:
		return ScalarAt(&ir.Type{Kind: ir.Real, Size: t.Size / 2}, offset)
	case ir.Struct:
		for _, f := range t.Fields {
			if f.Bits == 0 && offset >= f.Offset && offset < f.Offset+f.Type.Size {
				return ScalarAt(f.Type, offset-f.Offset)
			}
		}
	}
	if offset != 0 || t.Kind == ir.Pointer {
		return ir.Void
	}
	return t.Scalar()
}

// scalarAt returns the type of the number at an offset in the object, or Void for
// padding and for whatever has no known type.
func (ch *change) scalarAt(offset int64) ir.Scalar {
	if v := ch.object.Member(offset); v != nil && v.Type.Kind != ir.Opaque {
		return ScalarAt(v.Type, offset-v.Offset)
	}
	ref := ch.site.Ref
	switch {
	case ref == nil:
	case ref.Var != nil && ch.object.Global == nil:
		return ScalarAt(ref.Var.Type, offset)
	case len(ref.Index) > 0 && ref.Offset == 0 && !strings.ContainsAny(ref.Text[strings.LastIndex(ref.Text, "#")+1:], "%.") && ch.object.Kind == memory.HeapObject:
		return ScalarAt(ir.TypeOf(ref.Scalar), offset)
	}
	return ir.Void
}

func number(data []byte, s ir.Scalar) float64 {
	switch s {
	case ir.F32:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	case ir.F64:
		return math.Float64frombits(binary.LittleEndian.Uint64(data))
	case ir.I8:
		return float64(int8(data[0]))
	case ir.U8:
		return float64(data[0])
	case ir.I16:
		return float64(int16(binary.LittleEndian.Uint16(data)))
	case ir.U16:
		return float64(binary.LittleEndian.Uint16(data))
	case ir.I32:
		return float64(int32(binary.LittleEndian.Uint32(data)))
	}
	return float64(int64(binary.LittleEndian.Uint64(data)))
}

// numberAround returns the start and the type of the number that holds a byte, or Void.
func (ch *change) numberAround(offset int64) (int64, ir.Scalar) {
	for _, size := range []int64{1, 2, 4, 8} {
		for _, start := range []int64{offset &^ (size - 1), offset&^3 - 4} { // COMMON may align a double to 4
			if start < 0 || start+size <= offset || start+size > int64(len(ch.serial)) {
				continue
			}
			if s := ch.scalarAt(start); s.Size() == size {
				return start, s
			}
		}
	}
	return offset, ir.Void
}

// compareObject looks at the numbers in which the two results differ.
func (k *comparison) compareObject(ch *change, now []byte) {
	// The serial copy has its twins and temporaries on the stack.
	mayBeScratch := k.construct.hasScratch || ch.object.Kind == memory.StackObject
	largest := 0.0
	for at := int64(0); at < int64(len(now)); at++ {
		if now[at] == ch.serial[at] {
			continue
		}
		start, s := ch.numberAround(at)
		if s == ir.Void {
			continue
		}
		end := start + s.Size()
		at = end - 1
		// What only the serial copy has changed may be scratch space that stays in LDM.
		if mayBeScratch && bytes.Equal(now[start:end], ch.before[start:end]) {
			continue
		}
		tolerance := 0.0
		if k.construct.rounds && s.IsFloat() {
			if largest == 0 {
				largest = ch.largest()
			}
			tolerance = largest * roundings * math.Sqrt(epsilon(s))
		}
		got := number(now[start:], s)
		want := number(ch.serial[start:], s)
		if isFinite(want) && !(math.Abs(got-want) <= tolerance) {
			name, element := ch.describe(start, s, k.construct.Host.Language)
			k.differ(ch.site.Pos, name, element, fmt.Sprint(got), fmt.Sprint(want))
			return
		}
	}
}

// describe names the variable that holds a number, and the number.
func (ch *change) describe(offset int64, s ir.Scalar, language ir.Language) (variable, element string) {
	v := ch.object.Member(offset)
	if v != nil {
		if _, isFixed := v.ConstSize(); isFixed {
			return v.Name, ch.object.Element(offset, language)
		}
	}
	return ch.object.Name, fmt.Sprintf("number %d in %s", offset/s.Size()+1, ch.object)
}

// largest returns the largest magnitude among the serial results, and at least 1.
func (ch *change) largest() float64 {
	largest := 1.0
	for at := int64(0); at < int64(len(ch.serial)); at += 4 {
		if s := ch.scalarAt(at); s.IsFloat() && at+s.Size() <= int64(len(ch.serial)) && isFinite(number(ch.serial[at:], s)) {
			largest = max(largest, math.Abs(number(ch.serial[at:], s)))
		}
	}
	return largest
}
