package sema

import (
	"slices"

	"swsim/internal/front/fortran/syntax"
)

// transform types a transformational intrinsic, and folds the common ones.
func transform(e *Intrinsic) Expr {
	if slices.ContainsFunc(e.Args, func(arg Expr) bool { return arg != nil && arg.Type().Class }) {
		Refuse(e.pos, "%s of a polymorphic value", e.Name)
	}
	if len(e.Args) > 0 && isQuad(e.Args[0]) && e.Name == "norm2" {
		Refuse(e.pos, "%s of reals of kind 16", e.Name)
	}
	switch e.Name {
	case "dot_product":
		return dotProduct(e)
	case "sum", "product", "maxval", "minval", "iall", "iany", "iparity", "norm2", "all", "any", "parity", "count":
		e.Args = append(e.Args, nil)[:3]
		e.reduceShape(e.Args[1], e.Args[2])
	case "maxloc", "minloc", "findloc":
		e.locationShape()
	case "matmul":
		e.matmulShape()
	case "trim", "repeat":
		e.typ.Len = Unknown
	case "transfer":
		e.transferShape()
	case "c_associated":
		for _, arg := range e.Args {
			if arg != nil && !arg.Type().IsCPointer() {
				Fail(arg.Pos(), "the arguments of c_associated must be C pointers")
			}
		}
	case "transpose", "reshape", "spread", "pack", "unpack", "cshift", "eoshift":
		e.rearrangedShape()
	}
	if args, ok := constants(e); ok {
		if c := foldTransform(e, args); c != nil {
			return c
		}
	}
	return e
}

func needRank(e Expr, callee string, ranks ...int) {
	if e != nil && !slices.Contains(ranks, e.Rank()) {
		Fail(e.Pos(), "this argument of %s cannot have rank %d", callee, e.Rank())
	}
}

func dotProduct(e *Intrinsic) Expr {
	a, b := e.Args[0], e.Args[1]
	needRank(a, e.Name, 1)
	needRank(b, e.Name, 1)
	op, reduction := syntax.Mul, "sum"
	switch a.Type().Category {
	case Logical:
		op, reduction = syntax.And, "any"
	case Complex:
		a = Elemental("conjg", a)
	}
	terms := Operate(op, a, b)
	if terms == nil {
		Fail(e.pos, "the arguments of dot_product must both be numbers or both be logical")
	}
	return transform(&Intrinsic{node: node{pos: e.pos, typ: terms.Type()}, Name: reduction, Args: []Expr{terms, nil}})
}

// reduceShape sets the shape of a reduction of the first argument.
func (e *Intrinsic) reduceShape(dim, mask Expr) {
	array := e.Args[0]
	if mask != nil {
		Conform(array, mask)
	}
	if dim == nil {
		return
	}
	e.shape = unknownShape(array.Rank() - 1)
	if d := constantDim(dim, array.Rank()); d != Unknown {
		e.shape = slices.Delete(slices.Clone(array.Shape()), d, d+1)
	}
}

// locationShape also brings the arguments to the order array, dim, mask, back.
// The array of a findloc becomes its comparison with the value.
func (e *Intrinsic) locationShape() {
	if e.Name == "findloc" {
		op := syntax.Eq
		if e.Args[0].Type().Category == Logical {
			op = syntax.Eqv
		}
		matches := Operate(op, e.Args[0], e.Args[1])
		if matches == nil {
			Fail(e.Args[1].Pos(), "findloc cannot look for %s in %s", describeType(e.Args[1]), describeType(e.Args[0]))
		}
		e.Args = append([]Expr{matches}, e.Args[2:]...)
	}
	if e.reduceShape(e.Args[1], e.Args[2]); e.Args[1] == nil {
		e.shape = Shape{int64(e.Args[0].Rank())}
	}
}

func (e *Intrinsic) matmulShape() {
	a, b := e.Args[0], e.Args[1]
	needRank(a, e.Name, 1, 2)
	needRank(b, e.Name, 2, a.Rank()-1)
	if a.Type().IsNumeric() != b.Type().IsNumeric() {
		Fail(e.pos, "the arguments of matmul must both be numbers or both be logical")
	}
	if inner, other := a.Shape()[a.Rank()-1], b.Shape()[0]; inner != other && inner != Unknown && other != Unknown {
		Fail(e.pos, "matmul cannot multiply the shapes %s and %s", a.Shape(), b.Shape())
	}
	e.typ = commonType(a.Type(), b.Type())
	if e.typ.IsNumeric() {
		withKind(e.typ, int64(e.typ.Kind), e.pos)
	}
	e.Args = []Expr{Converted(a, e.typ), Converted(b, e.typ)}
	e.shape = slices.Concat(a.Shape()[:a.Rank()-1], b.Shape()[1:])
}

func (e *Intrinsic) transferShape() {
	source, mold, size := e.Args[0], e.Args[1], e.Args[2]
	e.typ = mold.Type()
	if size == nil && mold.Rank() == 0 {
		return
	}
	e.shape = Shape{Unknown}
	count, from, to := source.Shape().Count(), source.Type().Size(), e.typ.Size()
	if n, ok := IntValue(size); ok {
		e.shape[0] = max(n, 0)
	} else if size == nil && count != Unknown && from != Unknown && to > 0 {
		e.shape[0] = (count*from + to - 1) / to
	}
}

func (e *Intrinsic) rearrangedShape() {
	array := e.Args[0]
	e.shape = slices.Clone(array.Shape())
	var filler Expr
	switch e.Name {
	case "transpose":
		needRank(array, e.Name, 2)
		slices.Reverse(e.shape)
	case "reshape":
		filler = e.Args[2]
		e.reshapeShape()
	case "spread":
		copies, ok := IntValue(e.Args[2])
		if copies = max(copies, 0); !ok {
			copies = Unknown
		}
		e.shape = unknownShape(array.Rank() + 1)
		if d := constantDim(e.Args[1], array.Rank()+1); d != Unknown {
			e.shape = slices.Insert(slices.Clone(array.Shape()), d, copies)
		}
	case "pack":
		Conform(array, e.Args[1])
		filler, e.shape = e.Args[2], Shape{Unknown}
		needRank(filler, e.Name, 1)
	case "unpack":
		needRank(array, e.Name, 1)
		Conform(e.Args[1], e.Args[2])
		filler, e.shape = e.Args[2], e.Args[1].Shape()
	default:
		constantDim(e.Args[len(e.Args)-1], array.Rank())
		needRank(e.Args[1], e.Name, 0, array.Rank()-1)
		if e.Name == "eoshift" {
			if filler = e.Args[2]; filler == nil && e.typ.Category == Derived {
				Fail(e.pos, "eoshift of a derived type needs a boundary")
			}
			needRank(filler, e.Name, 0, array.Rank()-1)
		}
	}
	if filler != nil && !array.Type().Accepts(filler.Type()) {
		Fail(filler.Pos(), "this argument of %s must be %s, like the first", e.Name, array.Type())
	}
}

func (e *Intrinsic) reshapeShape() {
	extents, order := e.Args[1], e.Args[3]
	needRank(extents, e.Name, 1)
	rank := extents.Shape()[0]
	if rank < 1 || rank > MaxRank {
		Fail(extents.Pos(), "the shape must have a constant number of elements, from 1 to %d", MaxRank)
	}
	e.shape = unknownShape(int(rank))
	if c, ok := extents.(*Const); ok {
		if e.shape = c.ints(); slices.Min(e.shape) < 0 {
			Fail(extents.Pos(), "the shape cannot hold a negative extent")
		}
	}
	if have := e.Args[0].Shape().Count(); have != Unknown && have < e.shape.Count() && e.Args[2] == nil {
		Fail(e.pos, "reshape needs %d elements, but its source has %d", e.shape.Count(), have)
	}
	if order == nil {
		return
	}
	Conform(extents, order)
	c, ok := order.(*Const)
	if !ok {
		return
	}
	for i, d := range slices.Sorted(slices.Values(c.ints())) {
		if d != int64(i+1) {
			Fail(order.Pos(), "the order must hold each dimension once")
		}
	}
}

// reshapeOrder returns the dimensions of the result of a constant reshape, from 0, fastest first.
func (e *Intrinsic) reshapeOrder() []int {
	order := make([]int, e.Rank())
	for i := range order {
		if order[i] = i; e.Args[3] != nil {
			order[i] = int(e.Args[3].(*Const).Elems[i].Int - 1)
		}
	}
	return order
}
