package expr

import (
	"math/cmplx"
	"slices"

	"swsim/internal/ir"
)

func (v Value) complex() complex128 {
	if v.Type.Kind != ir.Complex {
		return complex(v.float(), 0)
	}
	half := fieldsOf(v.Type)[0].Type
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
	half := fieldsOf(t)[0].Type
	return Value{Type: t, storage: inData, data: slices.Concat(realValue(real(a), half).raw(), realValue(imag(a), half).raw())}
}
