package lower

import (
	"slices"

	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/ir"
)

func (f *function) elementalIntrinsic(e *sema.Intrinsic, args []value) value {
	x := args[0]
	switch e.Name {
	case "merge":
		if x.Re != nil && x.Im == nil {
			return number(arith.Choose(args[2].Re, x.Re, args[1].Re))
		}
		return f.selectValue(args[2].Re, uniform(x, e.Type()), func() value { return x }, func() value { return args[1] })
	case "char":
		result := f.scalarTemporary(e.Type())
		f.storeRegisters(result, []ir.Expr{ir.Conv(ir.I32, x.Re)})
		return result.element(nil)
	case "ichar":
		return resultValue(e, x.firstByte())
	case "len_trim":
		return resultValue(e, f.result(ir.I64, "_f_len_trim", x.span()...))
	case "adjustl", "adjustr":
		result := f.newString(x.size)
		f.invoke("_f_"+e.Name, slices.Concat(result.span()[:1], x.span())...)
		return result
	case "index", "scan", "verify":
		back := no
		if args[2].Re != nil {
			back = args[2].Re
		}
		return resultValue(e, f.result(ir.I64, "_f_"+e.Name, slices.Concat(x.span(), args[1].span(), []ir.Expr{back})...))
	}
	nums := make([]arith.Num, len(args))
	for i, arg := range args {
		nums[i] = arg.Num
	}
	if result, ok := f.numbers().Intrinsic(e.ArithCall(nums)); ok {
		return value{Num: result}
	}
	if e.Name == "exp" {
		return value{Num: f.numbers().ComplexExp(x.Num)}
	}
	return numberOf(f.results(registers(e.Type()), "_f_c"+e.Name, x.Re, x.Im))
}

// resultValue converts n to the type of e.
func resultValue(e sema.Expr, n ir.Expr) value {
	return narrowed(number(ir.Conv(e.Type().Scalar(), n)), e.Type())
}

// intrinsic lowers an intrinsic function that is not elemental.
func (f *function) intrinsic(e *sema.Intrinsic) *array {
	if len(e.Args) > 0 && sema.HasAssumedRank(e.Args[0]) {
		if answer := f.inquireAnyRank(e); answer != nil {
			return answer
		}
	}
	switch e.Name {
	case "size", "shape", "lbound", "ubound":
		return f.bounds(e)
	case "sum", "product", "maxval", "minval", "iall", "iany", "iparity", "norm2", "all", "any", "parity", "count":
		return f.reduction(e)
	case "maxloc", "minloc", "findloc":
		return f.location(e)
	case "matmul":
		return f.matmul(e)
	case "transpose", "reshape", "spread", "pack", "unpack", "cshift", "eoshift":
		return f.rearrangement(e)
	case "transfer":
		return f.reinterpret(e)
	}
	return uniform(f.scalarIntrinsic(e), e.Type())
}

func (f *function) scalarIntrinsic(e *sema.Intrinsic) value {
	args := e.Args
	switch e.Name {
	case "trim":
		x := f.scalar(args[0])
		x.size = f.result(ir.I64, "_f_len_trim", x.span()...)
		return x
	case "repeat":
		x, count := f.scalar(args[0]), f.freeze(f.index(args[1]))
		f.when(less(count, zero), func() { f.runtimeError("repeat cannot make %d copies", count) })
		result := f.newString(mul(x.size, count))
		f.invoke("_f_repeat", slices.Concat(result.span()[:1], x.span(), []ir.Expr{count})...)
		return result
	case "len":
		return resultValue(e, f.shapeOf(args[0]).elementSize())
	case "storage_size":
		a := f.shapeOf(args[0])
		size := a.elementSize()
		if v := a.view; v != nil && v.holder != nil && v.typ.Class && !v.typ.IsUnlimited() {
			size = arith.Choose(v.holder.isSet(), size, ir.Int64(v.typ.Declared().Size()))
		}
		return resultValue(e, mul(size, ir.Int64(8)))
	case "sizeof":
		a := f.shapeOf(args[0])
		return number(mul(product(a.extents), a.elementSize()))
	case "present":
		return number(f.presence(args[0]))
	case "allocated":
		return number(f.view(args[0]).holder.isSet())
	case "associated":
		return number(f.associated(args[0], args[1]))
	case "is_contiguous":
		return number(f.view(args[0]).isContiguous())
	case "same_type_as":
		return number(equal(f.currentTag(args[0]), f.currentTag(args[1])))
	case "extends_type_of":
		return number(f.extends(f.currentTag(args[0]), f.freeze(f.currentTag(args[1]))))
	case "loc":
		return number(ir.Conv(ir.I64, f.locate(args[0])))
	case "c_loc", "c_funloc":
		result := f.scalarTemporary(e.Type())
		f.storeRegisters(result, []ir.Expr{f.locate(args[0])})
		return result.element(nil)
	case "c_associated":
		address := f.cheapen(f.cPointer(args[0]))
		if args[1] != nil {
			return number(both(differ(address, null), equal(address, f.cPointer(args[1]))))
		}
		return number(differ(address, null))
	case "selected_int_kind":
		return resultValue(e, f.selectedKind(e.Name, zero, f.index(args[0])))
	case "selected_real_kind":
		kind := f.selectedKind(e.Name, f.indexIfPresent(args[0], zero), f.indexIfPresent(args[1], zero))
		radix := ir.Int64(sema.Radix)
		return resultValue(e, arith.Choose(equal(f.indexIfPresent(args[2], radix), radix), kind, ir.Int32(sema.NoSuchRadix)))
	}
	return f.systemFunction(e)
}

func (f *function) cPointer(e sema.Expr) ir.Expr { return f.scalar(e).registers(e.Type())[0] }

func (f *function) locate(e sema.Expr) ir.Expr {
	if sema.IsProcedure(e) {
		return f.procedureAddress(e)
	}
	return f.view(e).address()
}

// currentTag is the declared type of something that is not allocated or associated.
func (f *function) currentTag(e sema.Expr) ir.Expr {
	v := f.view(e)
	if v.holder != nil {
		return arith.Choose(v.holder.isSet(), f.tagOf(v), f.typeTag(v.typ))
	}
	return f.tagOf(v)
}

func (f *function) selectedKind(name string, precision, decimalRange ir.Expr) ir.Expr {
	precision, decimalRange = f.freeze(precision), f.freeze(decimalRange)
	kinds := sema.SelectableKinds[name]
	widest := kinds[len(kinds)-1]
	result := ir.Expr(ir.Int32(-1))
	if name == "selected_real_kind" {
		result = sub(sub(no, less(ir.Int64(widest.Precision), precision)), mul(less(ir.Int64(widest.Range), decimalRange), ir.Int32(2)))
	}
	for _, k := range slices.Backward(kinds) {
		result = arith.Choose(either(less(ir.Int64(k.Precision), precision), less(ir.Int64(k.Range), decimalRange)), result, ir.Int32(k.Kind))
	}
	return result
}

// shapeOf lowers e for its extents and length, without reading a variable.
func (f *function) shapeOf(e sema.Expr) *array {
	if isStored(e) {
		return f.view(e).array()
	}
	return f.array(e)
}

// boundOf answers lbound, ubound, size or shape for one dimension. An assumed size has no extent.
func boundOf(inquiry string, lower, extent ir.Expr) ir.Expr {
	switch {
	case inquiry == "lbound" && (extent == nil || isConst(lower, 1)):
		return lower
	case extent == nil:
		return assumedSizeExtent
	case inquiry == "lbound":
		return arith.Choose(equal(extent, zero), one, lower)
	case inquiry == "ubound" && !isConst(lower, 1):
		return arith.Choose(equal(extent, zero), zero, sub(add(lower, extent), one))
	}
	return extent
}

func (f *function) bounds(e *sema.Intrinsic) *array {
	a := f.shapeOf(e.Args[0])
	answer := func(dim int) ir.Expr { return boundOf(e.Name, a.lower(dim), a.extents[dim]) }
	switch {
	case e.Args[1] != nil:
		along := f.alongDim(e.Args[1], len(a.extents), func(dim int) *array { return uniform(resultValue(e, answer(dim)), e.Type()) })
		if present := f.presence(e.Args[1]); e.Name == "size" && !isConst(present, 1) && !slices.Contains(a.extents, nil) {
			return uniform(number(arith.Choose(present, along.at(nil).Re, resultValue(e, product(a.extents)).Re)), e.Type())
		}
		return along
	case e.Name == "size":
		return uniform(resultValue(e, product(a.extents)), e.Type())
	}
	var answers []ir.Expr
	for dim := range a.extents {
		answers = append(answers, answer(dim))
	}
	return f.integerVector(e.Type(), answers)
}

func (f *function) integerVector(t sema.Type, values []ir.Expr) *array {
	v := f.temporary(t, ir.Int64(t.Size()), []ir.Expr{ir.Int64(int64(len(values)))})
	for i, n := range values {
		f.storeNumber(v.item([]ir.Expr{ir.Int64(int64(i))}), n)
	}
	return v.array()
}

// alongDim returns what build makes for the dimension, from 0, that dim names.
// If that is known only at run time, build runs for each, and must emit nothing.
func (f *function) alongDim(dim sema.Expr, rank int, build func(dim int) *array) *array {
	if n, known := sema.IntValue(dim); known || dim == nil {
		return build(int(max(n-1, 0)))
	}
	n := f.freeze(f.indexIfPresent(dim, one))
	f.checkDim(n, ir.Int64(int64(rank)))
	result := build(rank - 1)
	for d := rank - 2; d >= 0; d-- {
		chosen, this, rest := equal(n, ir.Int64(int64(d+1))), build(d), result
		extents := make([]ir.Expr, len(this.extents))
		for i := range extents {
			extents[i] = arith.Choose(chosen, this.extents[i], rest.extents[i])
		}
		result = this.rearranged(extents, func(at []ir.Expr) value {
			return f.selectValue(chosen, this, func() value { return this.at(at) }, func() value { return rest.at(at) })
		})
	}
	return result
}

func (f *function) checkDim(dim, rank ir.Expr) {
	f.when(either(less(dim, one), less(rank, dim)), func() { f.runtimeError("dim is %d, but must be from 1 to %d", dim, rank) })
}

func (f *function) indexIfPresent(e sema.Expr, otherwise ir.Expr) ir.Expr {
	if e == nil {
		return otherwise
	}
	return arith.Choose(f.presence(e), f.index(e), otherwise)
}

// selectValue evaluates one of two elements that are like those of a.
func (f *function) selectValue(cond ir.Expr, a *array, then, otherwise func() value) value {
	result := f.temporary(a.typ, a.elementSize(), nil)
	f.branch(cond, func() { f.store(result, then(), initially) }, func() { f.store(result, otherwise(), initially) })
	f.releaseAfterwards(result)
	return result.element(nil)
}

// reinterpret lowers transfer.
func (f *function) reinterpret(e *sema.Intrinsic) *array {
	source, from, to := e.Args[0], e.Args[0].Type(), e.Type()
	isWord := func(t sema.Type) bool {
		return (t.Category == sema.Integer || t.Category == sema.Real) && t.Kind >= 4 && t.InRegisters()
	}
	if source.Rank()+e.Rank() == 0 && isWord(from) && isWord(to) && from.Kind == to.Kind && from != to {
		return uniform(number(&ir.Bitcast{To: to.Scalar(), X: f.scalar(source).Re}), to)
	}
	bits, size := f.contiguous(source), ir.Expr(ir.Int64(to.Size()))
	if to.Size() == sema.Unknown {
		size = f.shapeOf(e.Args[1]).elementSize()
	}
	var extents []ir.Expr
	if e.Args[2] != nil {
		extents = []ir.Expr{ir.Bin(ir.Max, f.index(e.Args[2]), zero)}
	} else if e.Rank() > 0 {
		extents = []ir.Expr{ir.Bin(ir.Div, add(bits.bytes(), sub(size, one)), ir.Bin(ir.Max, size, one))}
	}
	result := f.temporary(to, size, extents)
	f.copyBytes(result.start(), bits.start(), ir.Bin(ir.Min, result.bytes(), bits.bytes()))
	return result.array()
}
