package dma

import (
	"bytes"
	"encoding/binary"
	"testing"

	"swsim/internal/ir"
)

func TestFold(t *testing.T) {
	encode := func(values any) []byte {
		data, err := binary.Append(nil, binary.LittleEndian, values)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for _, test := range []struct {
		Reduction
		x, y, want any
	}{
		{Reduction{Operator: Min, Type: ir.I32}, []int32{-1, 5}, []int32{2, 3}, []int32{-1, 3}},
		{Reduction{Operator: Min, Type: ir.I32, Unsigned: true}, int32(-1), int32(2), int32(2)},
		{Reduction{Operator: Max, Type: ir.I64}, int64(-1), int64(2), int64(2)},
		{Reduction{Operator: Max, Type: ir.I64, Unsigned: true}, int64(-1), int64(2), int64(-1)},
		{Reduction{Operator: Add, Type: ir.F32}, float32(1.5), float32(2), float32(3.5)},
		{Reduction{Operator: Max, Type: ir.F64}, []float64{-3, 1}, []float64{-2, 0}, []float64{-2, 1}},
		{Reduction{Operator: And, Type: ir.I32}, int32(6), int32(3), int32(2)},
		{Reduction{Operator: Or, Type: ir.I32}, int32(6), int32(3), int32(7)},
		{Reduction{Operator: Xor, Type: ir.I64}, int64(6), int64(3), int64(5)},
		{Reduction{Operator: Eqv, Type: ir.I64}, int64(6), int64(3), int64(-6)},
	} {
		got := encode(test.x)
		test.fold(got, encode(test.y))
		if !bytes.Equal(got, encode(test.want)) {
			t.Errorf("%+v of %v and %v gives bytes %v, want %v", test.Reduction, test.x, test.y, got, test.want)
		}
	}
}
