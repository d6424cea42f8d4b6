package lower

import (
	"swsim/internal/front/fortran/arith"
	"swsim/internal/front/fortran/sema"
	"swsim/internal/front/fortran/syntax"
	"swsim/internal/ir"
)

// A value is a scalar. A number or logical is in Num; a string or structure is at ref.
type value struct {
	arith.Num
	ref   *ir.Ref
	size  ir.Expr // bytes at ref
	tag   ir.Expr // the dynamic type, if it is polymorphic
	fresh bool    // ref is a temporary that nothing else refers to
}

func number(x ir.Expr) value { return value{Num: arith.Of(x)} }

// span returns the address and length of a string.
func (x value) span() []ir.Expr { return []ir.Expr{addressOf(x.ref), x.size} }

// firstByte returns the code of the first character of a string.
func (x value) firstByte() ir.Expr { return load(x.ref.Part(0, ir.U8)) }

// registers returns a value of type t as it is passed or returned by value.
func (x value) registers(t sema.Type) []ir.Expr {
	switch {
	case t.IsCPointer():
		return []ir.Expr{load(x.ref.Part(0, ir.Ptr))}
	case t.Category == sema.Character:
		return []ir.Expr{x.firstByte()}
	case x.Im != nil:
		return []ir.Expr{x.Re, x.Im}
	}
	return []ir.Expr{x.Re}
}

// storeRegisters is the inverse of registers.
func (f *function) storeRegisters(dst *view, parts []ir.Expr) {
	switch t := dst.typ; {
	case t.IsCPointer():
		f.write(dst.place(nil).Part(0, ir.Ptr), parts[0])
	case t.Category == sema.Character:
		f.write(dst.place(nil).Part(0, ir.U8), parts[0])
	default:
		f.store(dst, numberOf(parts), initially)
	}
}

func numberOf(parts []ir.Expr) value {
	if len(parts) == 2 {
		return value{Num: arith.Num{Re: parts[0], Im: parts[1]}}
	}
	return number(parts[0])
}

// wide converts an integer to I64. Sums and products are widened inside, since
// they may not overflow, so that a subscript stays a linear function of its indices.
func wide(x ir.Expr) ir.Expr {
	if b, ok := x.(*ir.Binary); ok && b.Op >= ir.Add && b.Op <= ir.Mul && b.Type() == ir.I32 {
		return ir.Bin(b.Op, wide(b.X), wide(b.Y))
	}
	return ir.Conv(ir.I64, x)
}

// index lowers a scalar integer to an I64.
func (f *function) index(e sema.Expr) ir.Expr { return wide(f.scalar(e).Re) }

// condition lowers a scalar logical that decides a branch.
func (f *function) condition(e syntax.Expr) ir.Expr {
	return f.settle(func() ir.Expr { return f.scalar(f.scope.Typed(e, sema.Logical)).Re })
}

func (f *function) scalar(e sema.Expr) value {
	if v, ok := e.(*sema.Variable); ok { // the common case, in which the view stays off the heap
		return f.variable(v.Symbol).named(v.Pos()).element(nil)
	}
	if isStored(e) {
		return f.view(e).element(nil)
	}
	switch e := e.(type) {
	case *sema.Const:
		return value{Num: e.Num()}
	case *sema.Call:
		return f.functionValue(e)
	case *sema.Let:
		return f.let(e)
	case *sema.Structure:
		return f.structure(e).element(nil)
	case *sema.Intrinsic:
		if !e.Elemental {
			return f.intrinsic(e).at(nil)
		}
	case *sema.Binary:
		if e.Op == syntax.And || e.Op == syntax.Or {
			return number(f.shortCircuit(e))
		} else if e.Op == syntax.Concat {
			return f.concatenate(f.pieces(e))
		}
	case *sema.Unary, *sema.Convert:
	default:
		sema.Fail(e.Pos(), "a value is needed here")
	}
	operands := sema.Operands(e)
	args := make([]value, len(operands))
	for i, operand := range operands {
		if operand != nil {
			args[i] = f.scalar(operand)
		}
	}
	return f.combine(e, args)
}

// presence tests whether an argument, which may be an optional dummy, is there.
func (f *function) presence(e sema.Expr) ir.Expr {
	if sym := sema.Entity(e); sym != nil && sym.Dummy && sym.Has(syntax.Optional) {
		return f.variable(sym).present
	}
	if v, ok := e.(*view); ok && v.present != nil {
		return v.present
	}
	return yes
}

// shortCircuit evaluates the right operand only where it matters. Fortran does
// not promise that, but compilers do it and programs rely on it.
func (f *function) shortCircuit(e *sema.Binary) ir.Expr {
	x := f.scalar(e.X).Re
	var y ir.Expr
	steps := f.block(func() { y = f.settle(func() ir.Expr { return f.scalar(e.Y).Re }) })
	if len(steps) == 0 && e.Op == syntax.And {
		return both(x, y)
	} else if len(steps) == 0 {
		return arith.Choose(x, yes, y)
	}
	result := f.newTemp(x)
	needed := ir.Expr(ir.Get(result))
	if e.Op == syntax.Or {
		needed = arith.Not(needed)
	}
	f.when(needed, func() {
		f.emit(steps...)
		f.set(result, y)
	})
	return ir.Get(result)
}

// combine applies an elemental operation to the values of its operands.
func (f *function) combine(e sema.Expr, args []value) value {
	return narrowed(f.operate(e, args), e.Type())
}

// narrowed wraps an integer of kind 1 or 2, which is worked out in 32 bits, to its own size.
func narrowed(x value, t sema.Type) value {
	if t.Category != sema.Integer || t.Kind >= 4 {
		return x
	}
	return number(ir.Conv(t.Memory(), x.Re))
}

func (f *function) operate(e sema.Expr, args []value) value {
	if result, ok := f.operateOnQuads(e, args); ok {
		return result
	}
	switch e := e.(type) {
	case *sema.Unary:
		if !e.Type().InRegisters() {
			args[0].fresh = false
			return args[0]
		}
		return value{Num: sema.UnaryNum(e.Op, args[0].Num)}
	case *sema.Convert:
		if e.Type().Category == sema.Character {
			resized := f.scalarTemporary(e.Type())
			f.store(resized, args[0], initially)
			return resized.element(nil)
		}
		return value{Num: sema.ConvertNum(args[0].Num, e.X.Type(), e.Type())}
	case *sema.Binary:
		return f.binary(e, args[0], args[1])
	}
	return f.elementalIntrinsic(e.(*sema.Intrinsic), args)
}

func (f *function) binary(e *sema.Binary, x, y value) value {
	switch {
	case e.Op == syntax.Concat:
		return f.concatenate([]value{x, y})
	case e.X.Type().Category == sema.Character:
		return number(f.compareStrings(e.Op, x, y))
	case e.Op == syntax.Pow && e.Y.Type().Category == sema.Integer:
		return value{Num: f.integerPower(x.Num, y.Re)}
	case e.Op == syntax.Pow && x.Im != nil:
		return numberOf(f.results(registers(e.Type()), "_f_cpow", x.Re, x.Im, y.Re, y.Im))
	case e.Op == syntax.Pow:
		if c, ok := y.Re.(*ir.Const); ok && c.Float() == 2 {
			return value{Num: f.numbers().Power(x.Num, 2)}
		}
	}
	return value{Num: f.numbers().Binary(e.Op, x.Num, y.Num)}
}

// An accumulator is a number in temporaries that a loop updates.
type accumulator []*ir.Var

func (f *function) accumulator(start arith.Num) accumulator {
	if start.Im == nil {
		return accumulator{f.newTemp(start.Re)}
	}
	return accumulator{f.newTemp(start.Re), f.newTemp(start.Im)}
}

func (a accumulator) get() arith.Num {
	if len(a) == 1 {
		return arith.Of(ir.Get(a[0]))
	}
	return arith.Num{Re: ir.Get(a[0]), Im: ir.Get(a[1])}
}

func (f *function) update(a accumulator, x arith.Num) {
	if len(a) == 2 {
		x.Re = f.freeze(x.Re)
		f.set(a[1], x.Im)
	}
	f.set(a[0], x.Re)
}

// integerPower follows the same steps as arith's Power, in a loop if n is not constant.
func (f *function) integerPower(x arith.Num, n ir.Expr) arith.Num {
	b := f.numbers()
	if exponent, known := ir.IntValue(n); known {
		return b.Power(x, exponent)
	}
	x, n = b.SaveNum(x), f.freeze(ir.Conv(ir.I64, n))
	base, result, bits := f.accumulator(x), f.accumulator(arith.One(x)), f.newTemp(&ir.Unary{Op: ir.Abs, X: n})
	invert := func(a accumulator) {
		f.when(less(n, zero), func() { f.update(a, b.Binary(syntax.Div, arith.One(x), a.get())) })
	}
	isOdd := func(n ir.Expr) ir.Expr { return differ(ir.Bin(ir.And, n, one), zero) }
	if x.Im != nil {
		invert(base)
	}
	done := f.newLabel("power")
	f.emit(&ir.Loop{At: f.at(), Body: f.block(func() {
		f.when(isOdd(ir.Get(bits)), func() { f.update(result, b.Binary(syntax.Mul, result.get(), base.get())) })
		f.set(bits, ir.Bin(ir.ShrU, ir.Get(bits), one))
		f.when(equal(ir.Get(bits), zero), func() { f.jump(done) })
		f.update(base, b.Binary(syntax.Mul, base.get(), base.get()))
	})}, done)
	switch {
	case !x.Re.Type().IsFloat():
		return arith.Of(arith.Choose(less(n, zero), arith.NegativePower(x.Re, isOdd(n)), result.get().Re))
	case x.Im == nil:
		invert(result)
	}
	return result.get()
}

// let lowers a use of a statement function.
func (f *function) let(e *sema.Let) value {
	for i, name := range e.Names {
		f.views[name] = f.spill(f.scalar(e.Values[i]), name.Type)
	}
	return f.scalar(e.Body)
}

// spill returns a temporary that holds x.
func (f *function) spill(x value, t sema.Type) *view {
	if t.InRegisters() {
		x.size = ir.Int64(t.Size())
	}
	var v *view
	if x.fresh && x.ref != nil {
		v = viewAt(x.ref, t, x.size)
	} else {
		v = f.temporary(t, x.size, nil)
		v.tag = x.tag
		f.store(v, x, initially)
		f.releaseAfterwards(v)
	}
	v.typ, v.tag, v.fresh = t, x.tag, true
	return v
}
