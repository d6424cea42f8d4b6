package expr

import (
	"math/cmplx"
	"slices"

	"swsim/internal/ir"
)

var complexType = &ir.Type{Kind: ir.Complex, Name: "complex(8)", Size: 16}

// realTypeOf returns the type that REAL gives.
func realTypeOf(t *ir.Type) *ir.Type {
	if t.Kind == ir.Complex {
		return fieldsOf(t)[0].Type
	}
	return builtinTypes["float"]
}

func complexValue(z complex128, t *ir.Type) Value {
	half := realTypeOf(t)
	return Value{Type: t, storage: inData, data: slices.Concat(realValue(real(z), half).raw(), realValue(imag(z), half).raw())}
}

func (v Value) complex() complex128 {
	if v.Type.Kind != ir.Complex {
		return complex(v.float(), 0)
	}
	half := realTypeOf(v.Type)
	return complex(v.Part(0, half).float(), v.Part(half.Size, half).float())
}

func (e evaluator) operateOnComplex(operator string, x, y Value) Value {
	a, b, t := x.complex(), y.complex(), x.Type
	if t.Kind != ir.Complex || y.Type.Kind == ir.Complex && y.Type.Size > t.Size {
		t = y.Type
	}
	switch operator {
	case "+":
		a += b
	case "-":
		a -= b
	case "*":
		a *= b
	case "/":
		a /= b
	case "**":
		a = cmplx.Pow(a, b)
	case "==", "!=":
		return truthValue((a == b) == (operator == "=="), e.language)
	default:
		fail("%s does not apply to complex numbers", operator)
	}
	return complexValue(a, t)
}
