package lower

import (
	"slices"

	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A scan runs visit for each element that takes part in a reduction, with its positions.
type scan func(visit func(x value, at []ir.Expr))

// reduce applies combine to all of a, which is the first argument, or to each line along dim.
func (f *function) reduce(e *sema.Intrinsic, a *array, combine func(scan) *array) *array {
	dim := e.Args[1]
	mask := f.optionalMask(e.Args[2])
	var size ir.Expr
	if e.Type().Category == sema.Character {
		size = a.elementSize()
	}
	over := func(extents []ir.Expr, position func([]ir.Expr) []ir.Expr) scan {
		return func(visit func(value, []ir.Expr)) {
			f.each(extents, func(at []ir.Expr) {
				f.when(mask(position(at)), func() { visit(a.at(position(at)), at) })
			})
		}
	}
	if dim == nil {
		return combine(over(a.extents, func(at []ir.Expr) []ir.Expr { return at }))
	}
	return f.alongDim(dim, len(a.extents), func(d int) *array {
		return &array{typ: e.Type(), size: size, extents: without(a.extents, d), at: func(outer []ir.Expr) value {
			line := over(a.extents[d:d+1], func(at []ir.Expr) []ir.Expr { return slices.Insert(slices.Clone(outer), d, at[0]) })
			return combine(line).at([]ir.Expr{zero})
		}}
	})
}

func without(list []ir.Expr, i int) []ir.Expr { return slices.Delete(slices.Clone(list), i, i+1) }

// optionalMask returns the test of a mask that may be left out, or be an absent dummy.
func (f *function) optionalMask(e sema.Expr) func(at []ir.Expr) ir.Expr {
	if e == nil {
		return func([]ir.Expr) ir.Expr { return yes }
	}
	mask, present := f.shapeOf(e), f.presence(e)
	return func(at []ir.Expr) ir.Expr { return arith.Choose(present, mask.at(at).Re, yes) }
}

func (f *function) reduction(e *sema.Intrinsic) *array {
	t := e.Type()
	a := f.array(e.Args[0])
	return f.reduce(e, a, func(elements scan) *array {
		if t.Category == sema.Character {
			return uniform(f.extremeString(e.Name, a.elementSize(), elements), t)
		}
		if t == sema.QuadReal {
			return uniform(f.reduceQuads(e.Name, elements), t)
		}
		if e.Name == "norm2" {
			return uniform(number(f.norm(t.Scalar(), elements)), t)
		}
		if t.Category == sema.Real && (e.Name == "maxval" || e.Name == "minval") {
			return uniform(number(f.extremeReal(e.Name, t, elements)), t)
		}
		total := f.accumulator(sema.Identity(e.Name, t).Num())
		elements(func(x value, _ []ir.Expr) {
			next := arith.Convert(x.Num, t.Scalar(), t.Category == sema.Complex)
			switch e.Name {
			case "maxval":
				next.Re = ir.Bin(ir.Max, total.get().Re, next.Re)
			case "minval":
				next.Re = ir.Bin(ir.Min, total.get().Re, next.Re)
			case "iparity":
				next.Re = ir.Bin(ir.Xor, total.get().Re, next.Re)
			default:
				next = f.numbers().Binary(sema.ReductionOperators[e.Name], total.get(), next)
			}
			f.update(total, next)
		})
		return uniform(narrowed(value{Num: total.get()}, t), t)
	})
}

// extremeReal passes over NaNs, unless there is nothing else.
func (f *function) extremeReal(name string, t sema.Type, elements scan) ir.Expr {
	best, unset := f.newTemp(sema.Identity(name, t).Num().Re), f.newTemp(yes)
	elements(func(x value, _ []ir.Expr) {
		candidate := f.cheapen(x.Re)
		f.when(either(ir.Get(unset), f.compare(betterOrders[name].strictly, t, number(candidate), number(ir.Get(best)))), func() {
			f.set(best, candidate)
			f.set(unset, differ(candidate, candidate))
		})
	})
	return ir.Get(best)
}

func (f *function) extremeString(name string, length ir.Expr, elements scan) value {
	best := f.newString(length)
	f.emit(&ir.Fill{At: f.at(), Dst: best.ref, Byte: ir.Int32(int64(sema.EmptyExtreme[name])), Size: best.size})
	elements(func(x value, _ []ir.Expr) {
		f.when(f.compareStrings(betterOrders[name].strictly, x, best), func() { f.copyBytes(best.ref, x.ref, best.size) })
	})
	return best
}

// betterOrders holds the comparisons by which an element replaces the best so far.
var betterOrders = map[string]struct{ strictly, orTied syntax.Op }{
	"maxval": {syntax.Gt, syntax.Ge}, "maxloc": {syntax.Gt, syntax.Ge},
	"minval": {syntax.Lt, syntax.Le}, "minloc": {syntax.Lt, syntax.Le},
}

// compare tests a relation between two numbers or strings of type t.
func (f *function) compare(op syntax.Op, t sema.Type, x, y value) ir.Expr {
	switch {
	case t.Category == sema.Character:
		return f.compareStrings(op, x, y)
	case t == sema.QuadReal:
		return f.compareQuads(op, x, y)
	}
	return f.numbers().Binary(op, x.Num, y.Num).Re
}

// beats tests whether x replaces best as the greatest or least. A tie does if back holds.
func (f *function) beats(name string, t sema.Type, x, best value, back ir.Expr) ir.Expr {
	better := f.compare(betterOrders[name].strictly, t, x, best)
	if !isConst(back, 0) {
		better = arith.Choose(back, f.compare(betterOrders[name].orTied, t, x, best), better)
	}
	if t.Category != sema.Real {
		return better
	}
	replacesNaN := both(f.compare(syntax.Ne, t, best, best), f.compare(syntax.Eq, t, x, x))
	return either(better, replacesNaN)
}

// newBest returns a value that holds the best element of a so far, and a function that sets it.
func (f *function) newBest(a *array) (best value, set func(value)) {
	if a.typ.InRegisters() {
		held := f.newTemp(ir.Zero(a.typ.Scalar()))
		return number(ir.Get(held)), func(x value) { f.set(held, x.Re) }
	}
	held := f.temporary(a.typ, a.elementSize(), nil)
	f.emit(&ir.Fill{At: f.at(), Dst: held.place(nil), Byte: ir.Int32(0), Size: held.size})
	best = held.element(nil)
	best.fresh = false
	return best, func(x value) { f.store(held, x, initially) }
}

// norm scales as it goes, as gfortran does, so that the squares do not overflow.
func (f *function) norm(s ir.Scalar, elements scan) ir.Expr {
	unit := arith.Literal(s, 1)
	scale, sum := f.newTemp(unit), f.newTemp(ir.Zero(s))
	elements(func(x value, _ []ir.Expr) {
		size := f.freeze(&ir.Unary{Op: ir.Abs, X: x.Re})
		f.branch(less(ir.Get(scale), size), func() {
			ratio := f.freeze(ir.Bin(ir.Div, ir.Get(scale), size))
			f.set(sum, add(unit, mul(mul(ratio, ratio), ir.Get(sum))))
			f.set(scale, size)
		}, func() {
			ratio := f.freeze(ir.Bin(ir.Div, size, ir.Get(scale)))
			f.set(sum, add(ir.Get(sum), mul(ratio, ratio)))
		})
	})
	return mul(ir.Get(scale), &ir.Unary{Op: ir.Sqrt, X: ir.Get(sum)})
}

// location lowers maxloc, minloc and findloc.
func (f *function) location(e *sema.Intrinsic) *array {
	back, rank := f.freeze(no), e.Args[0].Rank()
	if e.Args[3] != nil {
		back = f.freeze(both(f.presence(e.Args[3]), f.scalar(e.Args[3]).Re))
	}
	if e.Args[1] != nil {
		rank = 1
	}
	a := f.array(e.Args[0])
	return f.reduce(e, a, func(elements scan) *array {
		best, setBest := f.newBest(a)
		found := make([]ir.Expr, rank)
		for i := range found {
			found[i] = ir.Get(f.newTemp(zero))
		}
		elements(func(x value, at []ir.Expr) {
			if a.typ.InRegisters() {
				x.Re = f.cheapen(x.Re)
			}
			isFirst := equal(found[0], zero)
			var better ir.Expr
			if e.Name == "findloc" {
				better = both(x.Re, either(isFirst, back))
			} else {
				better = either(isFirst, f.beats(e.Name, a.typ, x, best, back))
			}
			f.when(better, func() {
				setBest(x)
				for i, position := range at {
					f.set(ir.VarOf(found[i]), add(position, one))
				}
			})
		})
		if e.Args[1] != nil {
			return uniform(resultValue(e, found[0]), e.Type())
		}
		return f.integerVector(e.Type(), found)
	})
}

func (f *function) matmul(e *sema.Intrinsic) *array {
	a, b := f.inMemory(e.Args[0]), f.inMemory(e.Args[1])
	rows := len(a.extents) - 1
	inner := a.extents[rows]
	f.when(differ(inner, b.extents[0]), func() {
		f.runtimeError("matmul cannot multiply rows of %d elements by columns of %d", inner, b.extents[0])
	})
	times, plus := syntax.Mul, syntax.Add
	if e.Type().Category == sema.Logical {
		times, plus = syntax.And, syntax.Or
	}
	return a.rearranged(slices.Concat(a.extents[:rows], b.extents[1:]), func(at []ir.Expr) value {
		pair := func(k []ir.Expr) (x, y value) {
			return a.at(slices.Concat(at[:rows], k)), b.at(slices.Concat(k, at[rows:]))
		}
		if e.Type() == sema.QuadReal {
			return f.quadProducts(inner, pair)
		}
		total := f.accumulator(sema.Identity("sum", e.Type()).Num())
		f.each([]ir.Expr{inner}, func(k []ir.Expr) {
			x, y := pair(k)
			term := f.numbers().Binary(times, x.Num, y.Num)
			f.update(total, f.numbers().Binary(plus, total.get(), term))
		})
		return narrowed(value{Num: total.get()}, e.Type())
	})
}
