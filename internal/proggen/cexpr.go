package proggen

import (
	"fmt"
	"math"
)

// common returns the type that C's usual arithmetic conversions give.
func common(a, b *kind) *kind {
	for _, k := range []*kind{cDouble, cFloat, cUnsignedLong, cLong, cUnsigned} {
		if a == k || b == k {
			return k
		}
	}
	return cInt
}

func cast(v value, to *kind) value {
	if !to.real && (to.unsigned || v.bound >= to.limit/2) {
		v.bound = to.limit
	}
	return value{fmt.Sprintf("((%s)%s)", to.name, v.text), to, v.bound}
}

func asUnsigned(k *kind) *kind {
	if k.bits == 64 {
		return cUnsignedLong
	}
	return cUnsigned
}

// fit returns v in a form that may be assigned to a variable of kind to.
func (c *cProgram) fit(v value, to *kind) string {
	switch {
	case v.kind.real && !to.real:
		return c.truncated(v).text
	case !to.real || v.bound <= to.limit:
		return v.text
	case v.kind.real && v.bound < 1e6 && !c.oneIn(3):
		return fmt.Sprintf("%s / %.0f", v.text, math.Ceil(v.bound/to.limit))
	case v.kind.real:
		return fmt.Sprintf("fmod(%s, 97.3)", v.text)
	}
	return v.text + " % 97"
}

func (c *cProgram) truncated(v value) value {
	switch {
	case v.bound > 1e9:
		return value{fmt.Sprintf("((long)fmod(%s, 1e15))", v.text), cLong, 1e15}
	case c.oneIn(4):
		return cast(value{"fabs(" + v.text + ")", cDouble, v.bound}, pick(c.generator, cUnsigned, cUnsignedLong))
	}
	return cast(v, pick(c.generator, cInt, cLong))
}

func (c *cProgram) constant() value {
	switch c.IntN(8) {
	case 0:
		return value{c.fraction() + "f", cFloat, 10}
	case 1, 2:
		return value{c.fraction(), cDouble, 10}
	case 3:
		return pick(c.generator,
			value{"2147483647", cInt, 0x1p31}, value{"(-2147483647-1)", cInt, 0x1p31}, value{"0x80000000", cUnsigned, 0x1p32},
			value{"4294967296", cLong, 0x1p32}, value{fmt.Sprintf("%dUL", c.Uint64()), cUnsignedLong, 0x1p64})
	}
	return value{fmt.Sprintf("(%d)", c.between(-20, 99)), cInt, 99}
}

func (c *cProgram) integer(depth int) value {
	v := c.expression(depth)
	if v.kind.real {
		return c.truncated(v)
	}
	return v
}

func (c *cProgram) wrapped(s span) string {
	return fmt.Sprintf("(int)((unsigned)%s %% %d)%+d", c.integer(0).text, s.count(), s.low)
}

func (c *cProgram) condition(depth int) string {
	switch choice := c.IntN(6); {
	case depth > 0 && choice < 2:
		return fmt.Sprintf("(%s %s %s)", c.condition(depth-1), pick(c.generator, "&&", "||"), c.condition(depth-1))
	case choice == 2:
		return pick(c.generator, "", "!") + c.expression(depth).text
	}
	return fmt.Sprintf("(%s %s %s)", c.expression(depth).text, pick(c.generator, "<", "<=", ">", ">=", "==", "!="), c.expression(0).text)
}

func (c *cProgram) expression(depth int) value {
	if depth == 0 {
		switch choice := c.IntN(8); {
		case choice == 0:
			return c.constant()
		case choice == 1 && len(c.indices) > 0:
			return value{"((int)" + pick(c.generator, c.indices...).name + ")", cInt, 30}
		}
		return c.element(pick(c.generator, c.variables...))
	}
	x := c.expression(depth - 1)
	if x.kind.real && x.bound > 1e12 {
		x = value{c.fit(x, cDouble), cDouble, realLimit}
	}
	switch choice := c.IntN(16); {
	case choice == 0:
		y := c.expression(depth - 1)
		k := common(x.kind, y.kind)
		return cast(value{fmt.Sprintf("(%s ? %s : %s)", c.condition(0), x.text, y.text), k, max(x.bound, y.bound)}, k)
	case choice == 1:
		return value{"(" + c.condition(depth-1) + " ? 1 : 0)", cInt, 1}
	case choice == 2 && c.result != nil:
		return value{fmt.Sprintf("f%d(%s, %s)", c.seed, c.fit(x, cDouble), c.integer(0).text), c.result, c.result.limit}
	case choice == 3 && !x.kind.real:
		return cast(x, pick(c.generator, cKinds...))
	case choice < 8 && !x.kind.real:
		return c.integerOperation(x, depth)
	case choice < 7:
		return c.realOperation(x)
	}
	return c.arithmetic(x, c.expression(c.IntN(depth)))
}

func (c *cProgram) arithmetic(x, y value) value {
	k, op, bound := common(x.kind, y.kind), pick(c.generator, "+", "-", "*"), x.bound+y.bound
	if op == "*" && !(k.real && x.bound*y.bound > 1e30) {
		bound = x.bound * y.bound
	} else if op == "*" {
		op = "+"
	}
	if !k.real && !k.unsigned && bound >= k.limit/2 {
		k = asUnsigned(k)
		x = cast(x, k)
	}
	if k.unsigned {
		bound = k.limit
	}
	return value{fmt.Sprintf("(%s %s %s)", x.text, op, y.text), k, bound}
}

func (c *cProgram) integerOperation(x value, depth int) value {
	y, promoted := c.integer(c.IntN(depth)), common(x.kind, cInt)
	k := common(x.kind, y.kind)
	switch c.IntN(7) {
	case 0:
		return value{fmt.Sprintf("(%s %s (%s %% 13 + 14))", x.text, pick(c.generator, "/", "%"), y.text), k, k.limit}
	case 1:
		return value{fmt.Sprintf("(%s / %d)", x.text, pick(c.generator, 2, 4, 7, 64, 1000, -2, -5)), promoted, x.bound}
	case 2:
		return value{fmt.Sprintf("(%s %% %d)", x.text, pick(c.generator, 2, 8, 7, 100)), promoted, 100}
	case 3:
		return value{fmt.Sprintf("(%s >> (%s & %d))", x.text, y.text, promoted.bits-1), promoted, x.bound}
	case 4:
		k = asUnsigned(promoted)
		return value{fmt.Sprintf("(%s << (%s & %d))", cast(x, k).text, y.text, k.bits-1), k, k.limit}
	case 5:
		return value{"(~" + x.text + ")", promoted, promoted.limit}
	}
	return value{fmt.Sprintf("(%s %s %s)", x.text, pick(c.generator, "&", "|", "^"), y.text), k, k.limit}
}

func (c *cProgram) realOperation(x value) value {
	suffix := map[*kind]string{cFloat: "f"}[x.kind]
	switch c.IntN(5) {
	case 0:
		return value{fmt.Sprintf("(%s / (fabs%s(%s) + 1))", x.text, suffix, cast(c.expression(0), x.kind).text), x.kind, x.bound}
	case 1:
		return value{fmt.Sprintf("sqrt%s(fabs%[1]s(%s))", suffix, x.text), x.kind, math.Sqrt(x.bound) + 1}
	case 2:
		y := c.expression(0)
		return value{fmt.Sprintf("%s%s(%s, %s)", pick(c.generator, "fmin", "fmax"), suffix, x.text, y.text), x.kind, max(x.bound, y.bound)}
	case 3:
		return cast(value{"(-" + x.text + ")", x.kind, x.bound}, pick(c.generator, cFloat, cDouble))
	}
	return value{fmt.Sprintf("%s%s(%s)", pick(c.generator, "floor", "ceil", "trunc", "round", "rint"), suffix, x.text), x.kind, x.bound + 1}
}
