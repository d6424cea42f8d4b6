package lower

import (
	"slices"

	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/ir"
)

// rearrangement lowers the intrinsics that move elements about.
func (f *function) rearrangement(e *sema.Intrinsic) *array {
	switch e.Name {
	case "transpose":
		a := f.array(e.Args[0])
		return a.rearranged([]ir.Expr{a.extents[1], a.extents[0]}, func(at []ir.Expr) value { return a.at([]ir.Expr{at[1], at[0]}) })
	case "spread":
		a, copies := f.inMemory(e.Args[0]), f.freeze(ir.Bin(ir.Max, f.index(e.Args[2]), zero))
		return f.alongDim(e.Args[1], e.Rank(), func(d int) *array {
			return a.rearranged(slices.Insert(slices.Clone(a.extents), d, copies), func(at []ir.Expr) value { return a.at(without(at, d)) })
		})
	case "reshape":
		return f.reshape(e)
	case "pack":
		return f.pack(e)
	case "unpack":
		return f.unpack(e)
	}
	return f.shift(e)
}

func (f *function) reshape(e *sema.Intrinsic) *array {
	source := flat(f.contiguous(e.Args[0])).array()
	var extents []ir.Expr
	if e.Shape().Count() != sema.Unknown {
		for _, extent := range e.Shape() {
			extents = append(extents, ir.Int64(extent))
		}
	} else {
		shape := f.array(e.Args[1])
		for i := range e.Rank() {
			extents = append(extents, f.freeze(wide(shape.at([]ir.Expr{ir.Int64(int64(i))}).Re)))
		}
	}
	var pad *array
	if e.Args[2] != nil {
		pad = flat(f.contiguous(e.Args[2])).array()
	}
	steps := f.reshapeSteps(e.Args[3], extents)
	return source.rearranged(extents, func(at []ir.Expr) value {
		n := zero
		for d, step := range steps {
			n = add(n, mul(at[d], step))
		}
		if pad == nil {
			return source.at([]ir.Expr{n})
		}
		return f.selectValue(less(n, source.extents[0]), source,
			func() value { return source.at([]ir.Expr{n}) },
			func() value { return pad.at([]ir.Expr{ir.Bin(ir.Rem, sub(n, source.extents[0]), pad.extents[0])}) })
	})
}

// reshapeSteps returns how far one step in each dimension of a reshape moves in its source.
func (f *function) reshapeSteps(order sema.Expr, extents []ir.Expr) []ir.Expr {
	dims := make([]ir.Expr, len(extents)) // from 1, fastest first
	for i := range dims {
		dims[i] = ir.Int64(int64(i + 1))
	}
	if order != nil {
		given := f.inMemory(order)
		for i, usual := range dims {
			dims[i] = f.freeze(arith.Choose(f.presence(order), wide(given.at([]ir.Expr{ir.Int64(int64(i))}).Re), usual))
		}
	}
	steps := slices.Repeat([]ir.Expr{ir.Int64(-1)}, len(extents))
	next := one
	for _, dim := range dims {
		extent := one
		for d := range extents {
			chosen := equal(dim, ir.Int64(int64(d+1)))
			steps[d] = arith.Choose(chosen, next, steps[d])
			extent = arith.Choose(chosen, extents[d], extent)
		}
		next = f.cheapen(mul(next, extent))
	}
	if order == nil {
		return steps
	}
	for d := range steps {
		steps[d] = f.freeze(steps[d])
		f.when(less(steps[d], zero), func() { f.runtimeError("the order of a reshape must hold each dimension once") })
	}
	return steps
}

func (f *function) pack(e *sema.Intrinsic) *array {
	a, mask := f.array(e.Args[0]), f.inMemory(e.Args[1])
	selected := func(body func(at []ir.Expr)) {
		f.each(a.extents, func(at []ir.Expr) { f.when(mask.at(at).Re, func() { body(at) }) })
	}
	var vector *array
	count, padded := f.newTemp(zero), no
	if e.Args[2] != nil {
		vector, padded = f.array(e.Args[2]), f.presence(e.Args[2])
	}
	f.branch(padded, func() { f.set(count, vector.extents[0]) }, func() {
		selected(func([]ir.Expr) { f.set(count, add(ir.Get(count), one)) })
	})
	to := &filler{target: f.temporary(a.typ, a.elementSize(), []ir.Expr{ir.Get(count)}), next: zero}
	f.startCounting(to)
	selected(func(at []ir.Expr) { f.push(to, a.at(at)) })
	if vector != nil {
		f.each([]ir.Expr{sub(ir.Get(count), to.next)}, func([]ir.Expr) { f.push(to, vector.at([]ir.Expr{to.next})) })
	}
	f.releaseAfterwards(to.target)
	return to.target.array()
}

func (f *function) unpack(e *sema.Intrinsic) *array {
	vector, mask, field := f.array(e.Args[0]), f.array(e.Args[1]), f.array(e.Args[2])
	result, next := f.temporary(vector.typ, vector.elementSize(), mask.extents), f.newTemp(zero)
	f.each(mask.extents, func(at []ir.Expr) {
		f.branch(mask.at(at).Re, func() {
			f.store(result.item(at), vector.at([]ir.Expr{ir.Get(next)}), initially)
			f.set(next, add(ir.Get(next), one))
		}, func() { f.store(result.item(at), field.at(at), initially) })
	})
	f.releaseAfterwards(result)
	return result.array()
}

// stringsOrBlanks returns the strings of e, which are like those of a, or blanks if e is nil or absent.
func (f *function) stringsOrBlanks(e sema.Expr, a *array) *array {
	blanks := f.array(sema.StringConst("", f.pos))
	if e == nil {
		return blanks
	}
	given := f.array(e)
	return a.rearranged(given.extents, func(at []ir.Expr) value {
		return f.selectValue(f.presence(e), a, func() value { return given.at(at) }, func() value { return blanks.at(at) })
	})
}

// shift lowers cshift and eoshift.
func (f *function) shift(e *sema.Intrinsic) *array {
	a, by := f.array(e.Args[0]), f.inMemory(e.Args[1])
	var boundary *array
	switch {
	case e.Name == "cshift":
	case a.typ.Category == sema.Character:
		boundary = f.stringsOrBlanks(e.Args[2], a)
	case e.Args[2] != nil:
		boundary = f.array(e.Args[2])
	default:
		boundary = f.array(sema.Identity("sum", a.typ))
	}
	return f.alongDim(e.Args[len(e.Args)-1], e.Rank(), func(d int) *array {
		return a.rearranged(a.extents, func(at []ir.Expr) value {
			extent, from := a.extents[d], slices.Clone(at)
			from[d] = add(at[d], wide(by.at(without(at, d)).Re))
			if boundary == nil {
				rest := f.freeze(ir.Bin(ir.Rem, from[d], extent))
				from[d] = f.freeze(arith.Choose(less(rest, zero), add(rest, extent), rest))
				return a.at(from)
			}
			return f.selectValue(ir.Bin(ir.LtU, from[d], extent), a,
				func() value { return a.at(from) }, func() value { return boundary.at(without(at, d)) })
		})
	})
}
