package fold

import (
	"math"
	"testing"

	"swsim/internal/ir"
)

func TestValues(t *testing.T) {
	double := func(x float64) *ir.Const { return ir.Float(ir.F64, x) }
	for i, c := range []struct {
		e    ir.Expr
		want *ir.Const
	}{
		{&ir.Binary{Op: ir.ShrU, X: ir.Int32(-1), Y: ir.Int32(28)}, ir.Int32(15)},
		{&ir.Binary{Op: ir.DivU, X: ir.Int32(-2), Y: ir.Int32(2)}, ir.Int32(math.MaxInt32)},
		{&ir.Binary{Op: ir.Ge, X: double(math.NaN()), Y: double(0)}, ir.Int32(0)},
		{&ir.Unary{Op: ir.LeadingZeros, X: ir.Int32(1)}, ir.Int32(31)},
		{&ir.Convert{To: ir.I8, X: ir.Int32(200)}, ir.Int32(-56)},
		{&ir.Convert{To: ir.I32, X: double(1e30)}, ir.Int32(math.MaxInt32)},
		{&ir.Convert{To: ir.F64, X: ir.Int32(-1), Unsigned: true}, double(math.MaxUint32)},
		{&ir.Bitcast{To: ir.I32, X: ir.Float(ir.F32, 1)}, ir.Int32(0x3f800000)},
		{&ir.Math{Name: "pow", Args: []ir.Expr{double(2), &ir.Unary{Op: ir.Sqrt, X: double(9)}}}, double(8)},
	} {
		if got := Expr(c.e); got == nil || *got != *c.want {
			t.Errorf("case %d gives %v, want %v", i, got, c.want)
		}
	}
}

func TestDivisionByZeroHasNoValue(t *testing.T) {
	for _, op := range []ir.Op{ir.Div, ir.Rem, ir.DivU, ir.RemU} {
		if got := Binary(op, ir.Int32(1), ir.Int32(0)); got != nil {
			t.Errorf("%v gives %v", op, got)
		}
	}
}
