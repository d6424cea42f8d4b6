package c

import (
	"math"
	"strings"

	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/front/fold"
	"swsim/internal/ir"
)

// A builtin is a function that cannot be written in C. Those that can are in library.h.
type builtin struct {
	args    int // the least number
	compile func(c *compiler, e *syntax.Call) operand
}

var builtins map[string]builtin

func init() {
	first := func(c *compiler, e *syntax.Call) operand {
		x := c.value(e.Args[0])
		for _, arg := range e.Args[1:] {
			c.effect(arg)
		}
		return x
	}
	builtins = map[string]builtin{
		"alloca":                   {1, (*compiler).alloca},
		"__builtin_alloca":         {1, (*compiler).alloca},
		"__builtin_va_start":       {1, (*compiler).vaStart},
		"__builtin_va_copy":        {2, (*compiler).vaCopy},
		"__builtin_va_end":         {1, first},
		"__swsim_va_arg":           {2, (*compiler).vaArg},
		"__builtin_expect":         {2, first},
		"__builtin_prefetch":       {1, first},
		"__builtin_assume_aligned": {2, first},
		"__builtin_constant_p":     {1, (*compiler).isConstant},
		"__builtin_choose_expr":    {3, (*compiler).chooseExpr},
		"__swsim_compatible":       {2, (*compiler).compatible},
		"__builtin_complex":        {2, (*compiler).makeComplex},
		"__builtin_signbit":        {1, (*compiler).signBit},
		"__builtin_signbitf":       {1, (*compiler).signBit},
		"__builtin_isnan":          {1, magnitudeTest(ir.Gt)},
		"__builtin_isinf":          {1, magnitudeTest(ir.Eq)},
		"__builtin_isfinite":       {1, magnitudeTest(ir.Lt)},
		"__builtin_shuffle":        {2, (*compiler).shuffle},
		"__swsim_lanes":            {2, (*compiler).laneByLane},
		"__swsim_each":             {2, (*compiler).eachLane},
		"__swsim_sum":              {1, (*compiler).sumOfLanes},
		"__swsim_atomic_place":     {1, (*compiler).atomicPlace},
		"__swsim_loaded":           {2, vectorInMemory(true)},
		"__swsim_stored":           {2, vectorInMemory(false)},
		"__builtin_add_overflow":   {3, overflowing(ir.Add)},
		"__builtin_sub_overflow":   {3, overflowing(ir.Sub)},
		"__builtin_mul_overflow":   {3, overflowing(ir.Mul)},
	}
	for suffix, t := range map[string]*types.Type{"": types.Double, "f": types.Float, "l": types.LongDouble} {
		for name, x := range map[string]float64{"inf": math.Inf(1), "huge_val": math.Inf(1), "nan": math.Float64frombits(0x7ff8 << 48)} {
			builtins["__builtin_"+name+suffix] = builtin{0, func(*compiler, *syntax.Call) operand { return scalar(t, ir.Float(t.Scalar(), x)) }}
		}
	}
	for suffix, t := range map[string]*types.Type{"": types.UInt, "l": types.ULong, "ll": types.ULong} {
		for name, op := range map[string]ir.Op{"clz": ir.LeadingZeros, "ctz": ir.TrailingZeros, "popcount": ir.Popcount} {
			builtins["__builtin_"+name+suffix] = builtin{1, func(c *compiler, e *syntax.Call) operand {
				return scalar(types.Int, resize(ir.I32, unary(op, c.argument(e, 0, t)), false))
			}}
		}
	}
	addAtomics(builtins)
}

func isBuiltin(name string) bool {
	_, isListed := builtins[name]
	return isListed || strings.HasPrefix(name, "__")
}

func (c *compiler) builtin(name string, e *syntax.Call) (result operand, ok bool) {
	b, ok := builtins[name]
	if !ok {
		if strings.HasPrefix(name, "__atomic_") || strings.HasPrefix(name, "__sync_") || name == "setjmp" || name == "longjmp" {
			panic(c.unsupported(e.Pos, "%s", name))
		}
		return noValue, false
	}
	c.checkArgumentCount(e, b.args, true)
	return b.compile(c, e), true
}

// argument compiles argument i as a scalar of type t.
func (c *compiler) argument(e *syntax.Call, i int, t *types.Type) ir.Expr {
	return c.convert(c.value(e.Args[i]), t, e.Args[i].Position()).expr()
}

// typeArgument returns the type T of argument i, which our macros write as sizeof(T).
func (c *compiler) typeArgument(e *syntax.Call, i int) *types.Type {
	query, ok := e.Args[i].(*syntax.TypeQuery)
	if !ok {
		panic(c.errorf(e.Args[i].Position(), "expected a type"))
	}
	return c.typeName(query.Type)
}

// pointeeType returns the type that argument i points to.
func (c *compiler) pointeeType(e *syntax.Call, i int) *types.Type {
	t := c.typeOf(e.Args[i]).Decayed()
	if t.Kind != types.Pointer {
		panic(c.errorf(e.Args[i].Position(), "this argument of '%s' must be a pointer, not '%s'", syntax.Spell(e.Func), t))
	}
	return t.Elem
}

func (c *compiler) alloca(e *syntax.Call) operand {
	size, block := c.argument(e, 0, types.ULong), c.fn.newTemp(ir.Ptr)
	c.emit(&ir.Alloca{At: c.fn.at, Result: block, Size: size, Align: 32})
	return scalar(types.VoidPointer, ir.Get(block))
}

func (c *compiler) isConstant(e *syntax.Call) operand {
	a := c.initialValue(e.Args[0])
	_, isLiteral := e.Args[0].(*syntax.Literal)
	init := initializer{entries: []entry{{arm: a}}}
	return scalar(types.Int, fold.Truth(isLiteral || init.isNumbers()))
}

func (c *compiler) chooseExpr(e *syntax.Call) operand {
	if c.constant(e.Args[0]) != 0 {
		return c.operand(e.Args[1])
	}
	return c.operand(e.Args[2])
}

func (c *compiler) compatible(e *syntax.Call) operand {
	return scalar(types.Int, fold.Truth(types.Compatible(c.typeArgument(e, 0), c.typeArgument(e, 1))))
}

func (c *compiler) makeComplex(e *syntax.Call) operand {
	t := types.Double
	if c.typeOf(e.Args[0]).Is(types.Float) {
		t = types.Float
	}
	return operand{typ: types.ComplexOf(t), lanes: []ir.Expr{c.argument(e, 0, t), c.argument(e, 1, t)}}
}

func (c *compiler) signBit(e *syntax.Call) operand {
	return scalar(types.Int, binary(ir.Lt, toBits(c.argument(e, 0, types.Double)), ir.Int64(0)))
}

// magnitudeTest compares the bits of a number, less its sign, with those of infinity.
func magnitudeTest(op ir.Op) func(*compiler, *syntax.Call) operand {
	return func(c *compiler, e *syntax.Call) operand {
		magnitude := lowBits(toBits(c.argument(e, 0, types.Double)), 63)
		return scalar(types.Int, binary(op, magnitude, toBits(ir.Float(ir.F64, math.Inf(1)))))
	}
}

// overflowing compiles __builtin_add_overflow and its kin, for types that a long can check.
func overflowing(op ir.Op) func(*compiler, *syntax.Call) operand {
	return func(c *compiler, e *syntax.Call) operand {
		t := c.pointeeType(e, 2)
		for _, operandType := range []*types.Type{c.typeOf(e.Args[0]), c.typeOf(e.Args[1]), t} {
			if operandType.Kind != types.Integer || operandType.Size() == 8 {
				panic(c.unsupported(e.Pos, "%s on type '%s'", syntax.Spell(e.Func), operandType))
			}
		}
		exact := scalar(types.Long, c.save(binary(op, c.argument(e, 0, types.Long), c.argument(e, 1, types.Long))))
		wrapped := c.convert(exact, t, e.Pos)
		c.store(pointee(c.value(e.Args[2]), "", e.Pos), wrapped)
		return c.operate("!=", exact, wrapped, e.Pos)
	}
}

func (c *compiler) vectorArgument(e *syntax.Call, i int) operand {
	x := c.value(e.Args[i])
	if x.typ.Kind != types.Vector {
		panic(c.errorf(e.Args[i].Position(), "this argument of '%s' must be a vector, not '%s'", syntax.Spell(e.Func), x.typ))
	}
	return operand{typ: x.typ, lanes: mapLanes(x.lanes, c.share)}
}

// shuffle picks lanes of one or two vectors by the numbers in the last argument.
func (c *compiler) shuffle(e *syntax.Call) operand {
	from := c.vectorArgument(e, 0)
	if len(e.Args) > 2 {
		from.lanes = append(from.lanes, c.convert(c.vectorArgument(e, 1), from.typ, e.Pos).lanes...)
	}
	mask := c.vectorArgument(e, len(e.Args)-1)
	if mask.typ.Elem.Kind != types.Integer || mask.typ.Lanes() != from.typ.Lanes() {
		panic(c.errorf(e.Pos, "the mask of a shuffle must hold an integer for each lane"))
	}
	return operand{typ: from.typ, lanes: mapLanes(mask.lanes, func(number ir.Expr) ir.Expr {
		return fold.Pick(from.lanes, toBits(number))
	})}
}

// laneByLane compiles __swsim_lanes(sizeof(T), e), which simd.h is built on: the vector
// of type T whose lanes are e, with the constant __lane counting from 0.
func (c *compiler) laneByLane(e *syntax.Call) operand {
	result := operand{typ: c.typeArgument(e, 0)}
	for i := range result.typ.Lanes() {
		c.inScope(c.scope.endLine, func() {
			c.scope.set("__lane", &symbol{kind: constantSymbol, typ: types.Int, value: ir.Int32(int64(i))})
			result.lanes = append(result.lanes, c.argument(e, 1, result.typ.Lane()))
		})
	}
	return result
}
