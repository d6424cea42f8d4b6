package c

import (
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

// A piece is one access that a bit-field takes.
type piece struct {
	ref   *ir.Ref
	shift int64 // where the field's lowest bit is in the piece; negative if it is before it
}

// pieces covers just the bytes that hold a bit-field, so that its neighbours
// cause no race.
func (x operand) pieces() (list []piece) {
	f := x.place.bitField
	for at, end := int64(0), (f.BitOffset+f.Bits+7)/8; at < end; {
		s := ir.U8
		for _, wider := range []ir.Scalar{ir.U16, ir.I32, ir.I64} {
			if at+wider.Size() <= end && (f.Offset+at)%wider.Size() == 0 {
				s = wider
			}
		}
		list = append(list, piece{x.ref(at, s), f.BitOffset - 8*at})
		at += s.Size()
	}
	return list
}

func (p piece) load() ir.Expr { return resize(ir.I64, &ir.Load{Ref: p.ref}, true) }

func loadBits(x operand) operand {
	bits := ir.Expr(ir.Int64(0))
	for _, p := range x.pieces() {
		bits = binary(ir.Or, bits, shiftBits(p.load(), -p.shift))
	}
	return bitFieldValue(x.place.bitField, bits)
}

// bitFieldValue returns the value of a field that holds the low bits of an I64.
func bitFieldValue(f *types.Field, bits ir.Expr) operand {
	t := f.Type.Unqualified()
	bits = extendBits(bits, f.Bits, t.Unsigned)
	switch {
	case f.Bits < 32:
		t = types.Int
	case f.Bits == 32:
		t = types.IntOfSize(4, t.Unsigned)
	case f.Bits < 64:
		t = t.With(func(t *types.Type) { t.Precision = f.Bits })
	}
	return scalar(t, resize(t.Scalar(), bits, false))
}

func (c *compiler) storeBits(dst operand, bits ir.Expr) {
	for _, p := range dst.pieces() {
		mask := shiftBits(lowBits(ir.Int64(-1), dst.place.bitField.Bits), p.shift)
		merged := binary(ir.And, shiftBits(bits, p.shift), mask)
		others := lowBits(unary(ir.Compl, mask), 8*p.ref.Scalar.Size())
		if isWhole, _ := isZero(others); !isWhole {
			merged = binary(ir.Or, binary(ir.And, p.load(), others), merged)
		}
		c.emit(&ir.Assign{At: c.fn.at, Dst: p.ref, Value: resize(p.ref.Scalar, merged, false)})
	}
}
