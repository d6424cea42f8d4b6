package expr

import (
	"bytes"
	"cmp"
	"math"

	"swsim/internal/ir"
	"swsim/internal/memory"
)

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
		v = InMemory(v.Core, memory.Pointer(v.loaded().bits), v.Type.Elem)
		v.Dims = []ir.Bound{{Extent: Unknown, Stride: 1}}
	}
	if len(v.Dims) != 1 || !isChar(v.Type) || v.Dims[0].Stride != 1 || v.Count() == 0 {
		return nil, false
	}
	text, _, _ := bytes.Cut(v.Part(0, ir.Bytes(v.Count(), 1)).raw(), []byte{0})
	return text, true
}
