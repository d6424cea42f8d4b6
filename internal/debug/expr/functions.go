package expr

import (
	"maps"
	"math"
	"math/cmplx"
	"slices"
	"strings"

	"swsim/internal/ir"
)

// A function takes from least to most arguments.
type function struct {
	least, most int
	apply       func(e evaluator, args []Value) Value
}

var functions map[string]*function

func init() {
	functions = map[string]*function{
		"abs":   elemental(absolute),
		"sqrt":  ofReal(math.Sqrt),
		"exp":   ofReal(math.Exp),
		"log":   ofReal(math.Log),
		"sin":   ofReal(math.Sin),
		"cos":   ofReal(math.Cos),
		"int":   elemental(func(_ evaluator, x Value) Value { return x.converted(longType) }),
		"nint":  elemental(func(_ evaluator, x Value) Value { return Integer(int64(math.Round(x.float()))) }),
		"aimag": elemental(func(_ evaluator, x Value) Value { return realValue(imag(x.complex()), realTypeOf(x.Type)) }),
		"dble":  elemental(func(_ evaluator, x Value) Value { return realValue(real(x.complex()), doubleType) }),
		"real":  elemental(func(_ evaluator, x Value) Value { return realValue(real(x.complex()), realTypeOf(x.Type)) }),
		"isnan": elemental(func(e evaluator, x Value) Value { return truthValue(math.IsNaN(x.float()), e.language) }),
		"mod":   pairwise(remainder),
		"min":   pairwise(choosing("<")),
		"max":   pairwise(choosing(">")),

		"sum":    reduction(func(e evaluator, x, y Value) Value { return e.operate("+", x, y) }),
		"minval": reduction(choosing("<")),
		"maxval": reduction(choosing(">")),
		"minloc": location("<"),
		"maxloc": location(">"),
		"count":  ofOne(func(_ evaluator, x Value) Value { return Integer(countTrue(x)) }),
		"any":    ofOne(func(e evaluator, x Value) Value { return truthValue(countTrue(x) > 0, e.language) }),
		"all":    ofOne(func(e evaluator, x Value) Value { return truthValue(countTrue(x) == x.Count(), e.language) }),

		"len":        ofOne(func(_ evaluator, x Value) Value { return Integer(x.Type.Size) }),
		"len_trim":   ofOne(func(_ evaluator, x Value) Value { return Integer(int64(len(x.text()))) }),
		"trim":       ofOne(func(_ evaluator, x Value) Value { return textValue(string(x.text())) }),
		"cmplx":      pairwise(func(_ evaluator, x, y Value) Value { return complexValue(complex(x.float(), y.float()), complexType) }),
		"size":       {1, 2, size},
		"lbound":     bound(func(d ir.Bound) int64 { return d.Lower }),
		"ubound":     bound(func(d ir.Bound) int64 { return d.Lower + d.Extent - 1 }),
		"shape":      bound(func(d ir.Bound) int64 { return d.Extent }),
		"sizeof":     ofOne(func(_ evaluator, x Value) Value { return Integer(x.Type.Size * product(x)) }),
		"loc":        ofOne(func(e evaluator, x Value) Value { return e.unary("&", x) }),
		"allocated":  ofOne(isThere),
		"associated": ofOne(isThere),
		"present":    ofOne(isThere),
	}
}

// Functions returns the names of the functions that expressions can call.
func Functions() []string { return slices.Sorted(maps.Keys(functions)) }

func (e evaluator) call(name string, operands []*node) Value {
	f := functions[strings.ToLower(name)]
	switch {
	case f == nil:
		if v, err := e.Lookup(name); err == nil && (len(v.Dims) > 0 || v.Type.Kind == ir.Pointer) {
			fail("this frame is C: write %s[i]", name)
		}
		fail("%s cannot be called here: `help print` lists the functions", name)
	case len(operands) < f.least || len(operands) > f.most:
		fail("%s cannot take %d arguments", name, len(operands))
	}
	var args []Value
	for _, operand := range operands {
		args = append(args, e.value(operand))
	}
	return f.apply(e, args)
}

func ofOne(apply func(evaluator, Value) Value) *function {
	return &function{1, 1, func(e evaluator, args []Value) Value { return apply(e, args[0]) }}
}

func elemental(apply func(evaluator, Value) Value) *function {
	return ofOne(func(e evaluator, x Value) Value { return e.mapped(x, x, func(x, _ Value) Value { return apply(e, x) }) })
}

func ofReal(apply func(float64) float64) *function {
	return elemental(func(_ evaluator, x Value) Value { return realValue(apply(x.float()), commonType(x.Type, realLiteral)) })
}

func pairwise(apply func(e evaluator, x, y Value) Value) *function {
	return &function{2, 2, func(e evaluator, args []Value) Value {
		return e.mapped(args[0], args[1], func(x, y Value) Value { return apply(e, x, y) })
	}}
}

func absolute(e evaluator, x Value) Value {
	if x.Type.Kind == ir.Complex {
		return realValue(cmplx.Abs(x.complex()), realTypeOf(x.Type))
	} else if x.float() < 0 {
		return e.unary("-", x)
	}
	return x.converted(commonType(x.Type, x.Type))
}

func remainder(e evaluator, x, y Value) Value {
	if t := commonType(x.Type, y.Type); t.Kind == ir.Real {
		return realValue(math.Mod(x.float(), y.float()), t)
	}
	return e.operate("%", x, y)
}

// choosing returns y if "y operator x" holds, and else x.
func choosing(operator string) func(e evaluator, x, y Value) Value {
	return func(e evaluator, x, y Value) Value {
		t := commonType(x.Type, y.Type)
		if e.operate(operator, y, x).truth() {
			x = y
		}
		return x.converted(t)
	}
}

func checkCount(x Value) {
	if count := x.Count(); x.isNull() {
		fail("it is %s", x.nullText())
	} else if count == 0 || count > MaxElements {
		fail("the array must have from 1 to %d elements", MaxElements)
	}
}

func reduction(combine func(e evaluator, x, y Value) Value) *function {
	return ofOne(func(e evaluator, x Value) (result Value) {
		checkCount(x)
		for _, element := range x.elements(e.language) {
			if result.Type == nil {
				result = e.operate("*", element, Integer(1))
			} else {
				result = combine(e, result, element)
			}
		}
		return result
	})
}

// location returns the subscripts of the first extreme element, in the array's own bounds.
func location(operator string) *function {
	return ofOne(func(e evaluator, x Value) Value {
		checkCount(x)
		var best Value
		var at []int64
		for subs, element := range x.elements(e.language) {
			if best.Type == nil || e.operate(operator, element, best).truth() {
				best, at = element, slices.Clone(subs)
			}
		}
		return integers(at)
	})
}

func integers(list []int64) Value {
	v := Value{Type: longType, storage: inData, Dims: []ir.Bound{{Lower: 1, Extent: int64(len(list)), Stride: longType.Size}}}
	for _, n := range list {
		v.data = append(v.data, Integer(n).raw()...)
	}
	return v
}

func countTrue(x Value) (count int64) {
	if x.Count() > 0 {
		checkCount(x)
	}
	for _, element := range x.elements(ir.Fortran) {
		if element.truth() {
			count++
		}
	}
	return count
}

func product(x Value) int64 {
	count := int64(1)
	for _, d := range x.bounded().Dims {
		count *= d.Extent
	}
	return count
}

func size(e evaluator, args []Value) Value {
	if len(args) == 1 {
		return Integer(product(args[0]))
	}
	return functions["shape"].apply(e, args)
}

func bound(of func(ir.Bound) int64) *function {
	return &function{1, 2, func(_ evaluator, args []Value) Value {
		var list []int64
		for _, d := range args[0].bounded().Dims {
			list = append(list, of(d))
		}
		if len(args) == 1 {
			return integers(list)
		}
		dim := args[1].integer()
		if dim < 1 || dim > int64(len(list)) {
			fail("there is no dimension %d: the array has %d", dim, len(list))
		}
		return Integer(list[dim-1])
	}}
}

func isThere(e evaluator, x Value) Value { return truthValue(!x.isNull(), e.language) }
