package shortcut

import (
	"math"

	"swsim/internal/compile/wasm"
)

// Shortcuts are written with these expressions. Each emits the code that pushes
// its value, again at every use.
type (
	float     func(coder) // nil is a zero, which add and mul leave out
	integer   func(coder) // of 64 bits
	condition func(coder)
)

func apply(op wasm.Op, operands ...func(coder)) func(coder) {
	return func(c coder) {
		for _, push := range operands {
			push(c)
		}
		c.operate(op)
	}
}

func number(x float64) float       { return func(c coder) { c.constant(wasm.F64, bitsOf(x)) } }
func whole(n int64) integer        { return func(c coder) { c.constant(wasm.I64, n) } }
func distance(n int64) func(coder) { return func(c coder) { c.distance(n) } }
func bitsOf(x float64) int64       { return int64(math.Float64bits(x)) }

func (a float) add(b float) float {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return apply(wasm.F64Add, a, b)
}

func (a float) mul(b float) float {
	if a == nil || b == nil {
		return nil
	}
	return apply(wasm.F64Mul, a, b)
}

func (a float) sub(b float) float         { return apply(wasm.F64Sub, a, b) }
func (a float) div(b float) float         { return apply(wasm.F64Div, a, b) }
func (a float) plus(x float64) float      { return a.add(number(x)) }
func (a float) times(x float64) float     { return a.mul(number(x)) }
func (a float) abs() float                { return apply(wasm.F64Abs, a) }
func (a float) sqrt() float               { return apply(wasm.F64Sqrt, a) }
func (a float) trunc() float              { return apply(wasm.F64Trunc, a) }
func (a float) withSignOf(b float) float  { return apply(wasm.F64Copysign, a, b) }
func (a float) bits() integer             { return apply(wasm.I64ReinterpretF64, a) }
func (a float) equals(b float) condition  { return apply(wasm.F64Eq, a, b) }
func (a float) exceeds(b float) condition { return apply(wasm.F64Gt, a, b) }
func (a float) atLeast(b float) condition { return apply(wasm.F64Ge, a, b) }
func (a float) below(x float64) condition { return number(x).exceeds(a) }

func (a float) signBit() integer { return a.bits().right(63) }

// leading keeps the first bits of a's significand.
func (a float) leading(bits int) float { return a.bits().and(-1 << (53 - bits)).asFloat() }

func (a integer) add(b integer) integer       { return apply(wasm.I64Add, a, b) }
func (a integer) sub(b integer) integer       { return apply(wasm.I64Sub, a, b) }
func (a integer) plus(n int64) integer        { return a.add(whole(n)) }
func (a integer) and(mask int64) integer      { return apply(wasm.I64And, a, whole(mask)) }
func (a integer) left(n int64) integer        { return apply(wasm.I64Shl, a, distance(n)) }
func (a integer) right(n int64) integer       { return apply(wasm.I64ShrU, a, distance(n)) }
func (a integer) asFloat() float              { return apply(wasm.F64ReinterpretI64, a) }
func (a integer) isZero() condition           { return apply(wasm.I64Eq, a, whole(0)) }
func (a integer) below(b integer) condition   { return apply(wasm.I64LtU, a, b) }
func (c condition) count() integer            { return apply(wasm.I64ExtendI32U, c) }
func (c condition) pick(a, b integer) integer { return apply(wasm.Select, a, b, c) }

// Adding rounder to a small double rounds it to an integer, which is then in the
// low bits of the sum.
const rounder = 0x1.8p52

// value converts a small integer. The instruction for that is slow on amd64.
func (a integer) value() float { return a.plus(bitsOf(rounder)).asFloat().plus(-rounder) }

// between reports whether a is the bits of a double from low up to high, which are positive.
func (a integer) between(low, high float64) condition {
	return a.plus(-bitsOf(low)).below(whole(bitsOf(high) - bitsOf(low)))
}

// series evaluates a polynomial, lowest power first. Taking the coefficients in
// pairs halves the chain of dependent operations.
func series(x, square float, coefficients ...float) float {
	if len(coefficients) == 1 {
		return coefficients[0]
	}
	pair := x.mul(coefficients[1]).add(coefficients[0])
	if len(coefficients) == 2 {
		return pair
	}
	return series(x, square, coefficients[2:]...).mul(square).add(pair)
}

func numbers(values ...float64) (list []float) {
	for _, x := range values {
		list = append(list, number(x))
	}
	return list
}

// A writer emits the statements of one shortcut.
type writer struct {
	*Set
	code   coder
	giveUp wasm.Label
}

func variable(l wasm.Local) func(coder) { return func(c coder) { c.Get(l) } }

func (w writer) keep(t wasm.Type, push func(coder)) func(coder) {
	l := w.code.NewLocal(w.code.typeOf(t))
	push(w.code)
	w.code.Set(l)
	return variable(l)
}

// let and letInteger evaluate an expression once, here.
func (w writer) let(x float) float            { return w.keep(wasm.F64, x) }
func (w writer) letInteger(n integer) integer { return w.keep(wasm.I64, n) }

// unless runs rare if c does not hold, which may be nil to give up. It also gives up
// if c holds for only one of a pair.
func (w writer) unless(c condition, rare func()) {
	usual := w.code.Block(wasm.None)
	c(w.code)
	ifMixed := w.code.forAll()
	w.code.BrIf(usual)
	if rare == nil {
		w.code.Br(w.giveUp)
	} else {
		ifMixed(w.giveUp)
		rare()
	}
	w.code.End()
}

// require gives up unless c holds.
func (w writer) require(c condition) { w.unless(c, nil) }

// requireOr is require, but returns x if c fails and special holds.
func (w writer) requireOr(c, special condition, x float) {
	w.unless(c, func() {
		w.require(special)
		w.result(x)
	})
}

// choose evaluates one of two expressions, which may have statements of their own.
func (w writer) choose(c condition, then, otherwise func() float) float {
	return w.let(func(code coder) {
		c(code)
		ifMixed := code.forAll()
		code.If(code.typeOf(wasm.F64))
		then()(code)
		code.Else()
		ifMixed(w.giveUp)
		otherwise()(code)
		code.End()
	})
}

func (w writer) result(x float) { apply(wasm.Return, x)(w.code) }

// row returns the numbers in a row of a table.
func (w writer) row(t *table, index integer) []float {
	start, offsets := w.place(t), w.code.offsets(index, 8*int64(t.columns))
	row := make([]float, t.columns)
	for i := range row {
		row[i] = func(c coder) { c.load(offsets, start+8*int64(i)) }
	}
	apply(wasm.Drop, row[len(row)-1])(w.code) // wazero then checks no bounds for the others
	return row
}
