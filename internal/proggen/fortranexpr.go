package proggen

import (
	"fmt"
	"math"
)

// wider returns the kind of the result of mixed arithmetic.
func wider(a, b *kind) *kind {
	if a.real != b.real && a.real || a.real == b.real && a.bits > b.bits {
		return a
	}
	return b
}

// largest returns a bound that every value of kind k may safely reach.
func largest(k *kind) float64 {
	if k.real {
		return 1e30
	}
	return math.Ldexp(0.99, k.bits-1)
}

// reduced returns v with a magnitude of at most limit.
func (f *fortranProgram) reduced(v value, limit float64) value {
	switch {
	case v.bound <= limit:
		return v
	case !v.kind.real:
		v.text = fmt.Sprintf("%s(%s, %.0f_%d)", pick(f.generator, "mod", "modulo"), v.text, math.Floor(limit-1), v.kind.bits/8)
	case v.bound < 1e6 && !f.oneIn(3):
		v.text = fmt.Sprintf("(%s / %.0f)", v.text, math.Ceil(v.bound/limit))
	default:
		v.text = fmt.Sprintf("mod(%s, 97.3_%d)", v.text, v.kind.bits/8)
	}
	return value{v.text, v.kind, limit}
}

func (f *fortranProgram) fit(v value, to *kind) string { return f.reduced(v, to.limit).text }

func (f *fortranProgram) convert(v value, to *kind) value {
	if v.kind == to {
		return v
	}
	function := "int"
	if to.real {
		function = "real"
	} else if v.kind.real {
		function = pick(f.generator, "int", "nint", "floor", "ceiling")
	}
	v = f.reduced(v, largest(to)-1)
	return value{fmt.Sprintf("%s(%s, %d)", function, v.text, to.bits/8), to, v.bound + 1}
}

func (f *fortranProgram) constant() value {
	switch f.IntN(4) {
	case 0:
		return value{f.fraction(), fReal, 10}
	case 1:
		return value{f.fraction() + "d0", fDouble, 10}
	}
	return value{fmt.Sprintf("(%d)", f.between(-20, 99)), fInteger, 99}
}

// under returns what write makes as an expression of the given extents.
func (f *fortranProgram) under(extents []int, write func() value) value {
	outer := f.extents
	f.extents = extents
	defer func() { f.extents = outer }()
	return write()
}

func (f *fortranProgram) wrapped(s span) string {
	v := f.under(nil, func() value { return f.convert(f.expression(0), fInteger) })
	return fmt.Sprintf("modulo(%s, %d)%+d", v.text, s.count(), s.low)
}

func (f *fortranProgram) comparison(x value) string {
	return fmt.Sprintf("%s %s %s", x.text, pick(f.generator, "<", "<=", ">", ".ge.", "==", "/="), f.expression(0).text)
}

func (f *fortranProgram) condition(depth int) string {
	if depth == 0 || f.oneIn(2) {
		return f.comparison(f.expression(depth))
	}
	return fmt.Sprintf("(%s %s %s)", f.condition(depth-1), pick(f.generator, ".and.", ".or.", ".eqv.", ".neqv.", ".and. .not."), f.condition(depth-1))
}

func (f *fortranProgram) expression(depth int) value {
	if depth == 0 {
		return f.leaf()
	}
	x := f.reduced(f.expression(depth-1), 1e12)
	switch choice := f.IntN(16); {
	case choice == 0:
		y := f.convert(f.expression(0), x.kind)
		return value{fmt.Sprintf("merge(%s, %s, %s)", x.text, y.text, f.condition(0)), x.kind, max(x.bound, y.bound)}
	case choice == 1:
		y := f.convert(f.expression(0), x.kind)
		return value{fmt.Sprintf("%s(%s, %s)", pick(f.generator, "min", "max"), x.text, y.text), x.kind, max(x.bound, y.bound)}
	case choice == 2 && f.result != nil:
		return value{fmt.Sprintf("f(dble(%s), int(%s))", f.fit(x, fDouble), f.fit(f.expression(0), fInteger)), f.result, f.result.limit}
	case choice == 3:
		return f.convert(x, pick(f.generator, fKinds...))
	case choice == 4:
		y := f.reduced(f.convert(f.expression(0), x.kind), 100)
		return value{fmt.Sprintf("(%s / (abs(%s) + 1_1))", x.text, y.text), x.kind, x.bound}
	case choice < 8:
		return f.intrinsic(x)
	}
	return f.arithmetic(x, f.reduced(f.expression(f.IntN(depth)), 1e12))
}

func (f *fortranProgram) arithmetic(x, y value) value {
	op, bound := pick(f.generator, "+", "-", "*"), x.bound+y.bound
	if op == "*" {
		bound = x.bound * y.bound
	}
	if bound > largest(wider(x.kind, y.kind)) {
		return f.arithmetic(f.convert(f.reduced(x, 2e9), fLong), f.reduced(y, 2e9))
	}
	return value{fmt.Sprintf("(%s %s %s)", x.text, op, y.text), wider(x.kind, y.kind), bound}
}

func (f *fortranProgram) intrinsic(x value) value {
	call := func(format string, bound float64) value { return value{fmt.Sprintf(format, x.text), x.kind, bound} }
	other := func() string { return f.reduced(f.convert(f.expression(0), x.kind), 30).text }
	switch choice := f.IntN(6); {
	case choice == 0:
		return call(pick(f.generator, "abs(%s)", "(-%s)"), x.bound)
	case choice == 1 && x.bound*x.bound < largest(x.kind):
		return call("(%s**2_1)", x.bound*x.bound)
	case x.kind.real && choice < 4:
		return call("sqrt(abs(%s))", math.Sqrt(x.bound)+1)
	case x.kind.real:
		return call(pick(f.generator, "aint(%s)", "anint(%s)", "dim(%s, real(1, kind(%[1]s)))"), x.bound+1)
	case choice == 2:
		return value{fmt.Sprintf("sign(%s, %s)", x.text, other()), x.kind, x.bound}
	case choice == 3:
		x = f.reduced(x, largest(x.kind)/4)
		return value{fmt.Sprintf("%s(%s, %s)", pick(f.generator, "iand", "ior", "ieor"), x.text, other()), x.kind, 2 * max(x.bound, 30)}
	case choice == 4:
		return call("ishft(abs(%s), -2)", x.bound)
	}
	return call(pick(f.generator, "(%s / 2_1)", "(%s / (-4_1))", "(%s / 7_1)"), x.bound)
}

func (f *fortranProgram) leaf() value {
	switch choice := f.IntN(16); {
	case choice < 2:
		return f.constant()
	case choice < 4 && len(f.indices) > 0:
		return value{pick(f.generator, f.indices...).name, fInteger, 40}
	case choice == 4 && f.extents == nil:
		if array, ok := f.pickVariable(func(v variable) bool { return v.dims != nil }); ok {
			return f.under(f.extentsWithin(array), func() value { return f.reduction(array) })
		}
	case choice > 5 && f.extents != nil:
		if array, ok := f.pickVariable(func(v variable) bool { return holds(v, f.extents) }); ok {
			return f.rearranged(array)
		}
	}
	// Against the standard, gfortran 12 lets a WHERE or a FORALL see its own stores through some elements.
	if v := pick(f.generator, f.variables...); v.name != f.masked {
		return f.element(v)
	}
	return f.constant()
}
