package expr

import (
	"slices"
	"strings"

	"swsim/cpe"
	"swsim/internal/ir"
)

// A Scope gives meaning to names.
type Scope interface {
	Lookup(name string) (Value, error)
	// Type returns the program's type with a name, or nil.
	Type(name string) *ir.Type
	// Machine returns the core whose view of memory applies.
	Machine() *cpe.Core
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
