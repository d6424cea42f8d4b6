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

// scalarAt returns the type of the scalar that starts at an offset in an array of t, or Void.
func scalarAt(t *ir.Type, offset int64) ir.Scalar {
	if t.Size > 0 {
		offset %= t.Size
	}
	switch t.Kind {
	case ir.Array, ir.Vector:
		return scalarAt(t.Elem, offset)
	case ir.Complex:
		return scalarAt(&ir.Type{Kind: ir.Real, Size: t.Size / 2}, offset)
	case ir.Struct:
		for _, f := range t.Fields {
			if f.Bits == 0 && offset >= f.Offset && offset < f.Offset+f.Type.Size {
				return scalarAt(f.Type, offset-f.Offset)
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
		return scalarAt(v.Type, offset-v.Offset)
	}
	ref := ch.site.Ref
	switch {
	case ref == nil:
	case ref.Var != nil && ch.object.Global == nil:
		return scalarAt(ref.Var.Type, offset)
	case len(ref.Index) > 0 && ref.Offset == 0 && !strings.ContainsAny(ref.Text[strings.LastIndex(ref.Text, "#")+1:], "%.") && ch.object.Kind == memory.HeapObject:
		return scalarAt(ir.TypeOf(ref.Scalar), offset)
	}
	return ir.Void
}

func number(data []byte, s ir.Scalar) float64 {
	switch s {
	case ir.F32:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	case ir.F64:
		return math.Float64frombits(binary.LittleEndian.Uint64(data))
	case ir.I32:
		return float64(int32(binary.LittleEndian.Uint32(data)))
	}
	return float64(int64(binary.LittleEndian.Uint64(data)))
}

// compareObject looks at the numbers that the real region has changed. What only
// the serial copy has changed is scratch space that a clause keeps in LDM.
func (k *comparison) compareObject(ch *change, now []byte) {
	const word = 4
	largest := 0.0
	for at := int64(0); at+word <= int64(len(now)); at += word {
		if end := min(at+2*word, int64(len(now))); bytes.Equal(now[at:end], ch.serial[at:end]) {
			continue
		}
		s := ch.scalarAt(at)
		end := at + s.Size()
		if s.Size() < word || end > int64(len(now)) || bytes.Equal(now[at:end], ch.before[at:end]) {
			continue
		}
		got, want, tolerance := number(now[at:], s), number(ch.serial[at:], s), 0.0
		if k.construct.rounds && s.IsFloat() {
			if largest == 0 {
				largest = ch.largest()
			}
			tolerance = largest * roundings * math.Sqrt(epsilon(s))
		}
		if isFinite(want) && !(math.Abs(got-want) <= tolerance) {
			name := ch.object.Name
			if v := ch.object.Member(at); v != nil {
				name = v.Name
			}
			k.differ(ch.site.Pos, name, ch.object.Element(at, k.construct.Host.Language), fmt.Sprint(got), fmt.Sprint(want))
			return
		}
	}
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
