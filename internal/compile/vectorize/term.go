package vectorize

import (
	"slices"

	"swsim/internal/compile/lir"
	"swsim/internal/ir"
)

// A term is a value in a trace, made by operations that vectors have.
type term struct {
	lir.Shape
	args      []*term
	invariant bool
	// plain computes it from what the iteration finds, if it is one of Scalars or a
	// short integer expression; size counts the parts of that.
	plain ir.Expr
	size  int
	// One that mayFault must be found finite in the iterations of its guard, unless
	// it isCovered: another term that must be cannot be finite without it.
	guard               *term
	mayFault, isCovered bool
}

// Limits on the terms of a trace, and on the parts of a plain expression.
const (
	maxTerms     = 4000
	maxPlainSize = 48
	gatherSize   = 6
)

func (t *trace) add(x *term) *term {
	x.guard = t.guard
	t.terms = append(t.terms, x)
	t.failed = t.failed || len(t.terms) > maxTerms
	return x
}

// fail ends the trace, and returns a term with which to get to the end of the statement.
func (t *trace) fail(s ir.Scalar) *term {
	t.failed = true
	return t.leaf(ir.Zero(s), true)
}

func (t *trace) leaf(plain ir.Expr, invariant bool) *term {
	return t.add(&term{Shape: lir.Shape{Scalar: plain.Type()}, plain: plain, size: 1, invariant: invariant})
}

// derive returns a new term. If vectors do not have its shape, it is computed
// lane by lane, by what plain makes of the operands' own expressions.
func (t *trace) derive(shape lir.Shape, isVector bool, plain func(operands []ir.Expr) ir.Expr, args ...*term) *term {
	x := &term{Shape: shape, args: args, invariant: true, size: 1}
	var operands []ir.Expr
	for _, arg := range args {
		x.invariant = x.invariant && arg.invariant
		x.size = min(x.size+arg.size, maxPlainSize+1)
		if arg.plain != nil && !arg.Scalar.IsFloat() {
			operands = append(operands, arg.plain)
		}
	}
	if len(operands) == len(args) && x.size <= maxPlainSize {
		x.plain = plain(operands)
	}
	if x.plain != nil && (x.invariant || !isVector) {
		x.Shape = lir.Shape{Scalar: x.plain.Type()}
		x.args = nil
	} else if !isVector {
		return t.fail(shape.Scalar)
	}
	return t.add(x)
}

// hasLanes reports whether vectors have an operator.
func hasLanes(op ir.Op, s ir.Scalar) bool {
	switch op {
	case ir.Add, ir.Sub, ir.Neg:
		return s != ir.Ptr
	case ir.Compl, ir.And, ir.Or, ir.Xor:
		return true
	case ir.Div, ir.Sqrt, ir.Floor, ir.Ceil, ir.Trunc, ir.RoundEven, ir.CopySign:
		return s.IsFloat()
	}
	return (op == ir.Mul || op == ir.Abs || op == ir.Min || op == ir.Max || op.IsComparison()) && (s == ir.I32 || s.IsFloat())
}

func maskFor(s ir.Scalar) ir.Scalar {
	if s.Size() == 8 {
		return ir.I64
	}
	return ir.I32
}

func (t *trace) operation(op ir.Op, args ...*term) *term {
	s := args[0].Scalar
	shape, isVector := lir.Shape{Kind: lir.Operation, Scalar: s, Op: op}, hasLanes(op, s)
	switch count, isConst := ir.IntValue(args[len(args)-1].plain); {
	case op.IsComparison():
		shape.Scalar = maskFor(s)
	case op >= ir.Shl && op <= ir.ShrU:
		shape.Count = count
		isVector = isConst && s == ir.I32
	case op.IsDivision() && !s.IsFloat() && count == 0:
		return t.fail(s)
	}
	return t.derive(shape, isVector, func(operands []ir.Expr) ir.Expr {
		if len(operands) == 1 {
			return &ir.Unary{Op: op, X: operands[0]}
		} else if op.IsComparison() {
			return ir.Bin(ir.Sub, ir.Int32(0), ir.Bin(op, operands[0], operands[1]))
		}
		return ir.Bin(op, operands[0], operands[1])
	}, args...)
}

func (t *trace) not(mask *term) *term { return t.operation(ir.Compl, mask) }

func (t *trace) convert(x *term, to ir.Scalar) *term {
	if x.Scalar == to {
		return x
	}
	return t.conversion(&ir.Convert{To: to}, x)
}

func (t *trace) conversion(e *ir.Convert, x *term) *term {
	from := x.Scalar
	isVector := !e.Unsigned && from != e.To && (from == ir.I32 && e.To == ir.I64 || from == ir.I64 && e.To == ir.I32 ||
		e.To.IsFloat() && (from == ir.I32 || from.IsFloat()))
	return t.derive(lir.Shape{Kind: lir.Conversion, Scalar: e.Type()}, isVector, func(operands []ir.Expr) ir.Expr {
		return &ir.Convert{To: e.To, X: operands[0], Unsigned: e.Unsigned}
	}, x)
}

func (t *trace) selection(mask, x, y *term) *term {
	return t.derive(lir.Shape{Kind: lir.Selection, Scalar: x.Scalar}, x.Scalar != ir.Ptr, func(operands []ir.Expr) ir.Expr {
		return &ir.Cond{If: ir.Conv(ir.I32, operands[0]), Then: operands[1], Else: operands[2]}
	}, t.convert(mask, maskFor(x.Scalar)), x, y)
}

// join is selection for the values of two arms, whose faults it covers.
func (t *trace) join(mask, x, y, xGuard, yGuard *term) *term {
	result := t.selection(mask, x, y)
	result.cover(x, xGuard)
	result.cover(y, yGuard)
	return result
}

// cover notes that x is not finite if arg is not, in the iterations of guard.
func (x *term) cover(arg, guard *term) {
	if arg.mayFault && arg.guard == guard {
		x.mayFault = true
		arg.isCovered = true
	}
}

// test requires that x is finite in the iterations of guard.
func (t *trace) test(x, guard *term) {
	if guard != nil {
		x = t.selection(guard, x, t.value(ir.Zero(x.Scalar)))
	}
	if !slices.Contains(t.needed, need{x, true}) {
		t.needed = append(t.needed, need{x, true})
	}
}

// watch tests an operand that must not be a NaN: one may be an unset value that
// decides something, and vectors find extremes only of numbers.
func (t *trace) watch(x *term) {
	if c, isConst := x.plain.(*ir.Const); x.Scalar.IsFloat() && (!isConst || c.Float() != c.Float()) {
		t.test(x, t.guard)
		x.isCovered = x.isCovered || x.guard == t.guard
	}
}

// mask returns the mask of the iterations in which e is not zero.
func (t *trace) mask(e ir.Expr) *term {
	if operator, x, y := ir.ShortCircuit(e); operator != "" {
		first, op := t.mask(x), ir.And
		var second *term
		reached := first
		if operator == "||" {
			reached = t.not(first)
			op = ir.Or
		}
		t.where(reached, func() { second = t.mask(y) })
		return t.operation(op, first, t.convert(second, first.Scalar))
	}
	switch e := e.(type) {
	case *ir.Unary:
		if e.Op == ir.Not {
			return t.not(t.mask(e.X))
		}
	case *ir.Binary:
		if e.Op.IsComparison() {
			x, y := t.value(e.X), t.value(e.Y)
			t.watch(x)
			t.watch(y)
			return t.operation(e.Op, x, y)
		}
	}
	return t.mask(&ir.Binary{Op: ir.Ne, X: e, Y: ir.Zero(e.Type())})
}

func (t *trace) truthValue(e ir.Expr) *term {
	return t.operation(ir.Neg, t.convert(t.mask(e), ir.I32))
}

func (t *trace) value(e ir.Expr) *term {
	if t.failed {
		return t.fail(e.Type())
	}
	switch e := e.(type) {
	case *ir.Const:
		return t.constant(e)
	case *ir.Load:
		if t.InRegister(e.Ref) || lir.IsLinear(e.Ref) {
			return t.read(e.Ref)
		}
		return t.gather(e.Ref)
	case *ir.Addr:
		if r, size := t.plainPlace(e.Ref); r != nil {
			x := t.leaf(&ir.Addr{Ref: r}, false)
			x.size = size
			return x
		}
	case *ir.Unary:
		if e.Op == ir.Not {
			return t.truthValue(e)
		}
		return t.arithmetic(t.operation(e.Op, t.value(e.X)), e.Op == ir.Sqrt, 1)
	case *ir.Binary:
		if e.Op.IsComparison() {
			return t.truthValue(e)
		}
		e = lir.WithoutDivision(e)
		x, y := t.value(e.X), t.value(e.Y)
		if e.Op == ir.Min || e.Op == ir.Max {
			t.watch(x)
			t.watch(y)
			return t.operation(e.Op, x, y)
		} else if e.Op >= ir.Div { // dividing by an infinity hides it
			return t.arithmetic(t.operation(e.Op, x, y), e.Op == ir.Div, 1)
		}
		return t.arithmetic(t.operation(e.Op, x, y), true, 2)
	case *ir.Convert:
		return t.arithmetic(t.conversion(e, t.value(e.X)), e.X.Type() == ir.F64, 1)
	case *ir.Math:
		return t.mathCall(e)
	case *ir.Cond:
		var x, y *term
		mask := t.mask(e.If)
		xGuard := t.where(mask, func() { x = t.value(e.Then) })
		yGuard := t.where(t.not(mask), func() { y = t.value(e.Else) })
		return t.join(mask, x, y, xGuard, yGuard)
	}
	return t.fail(e.Type())
}

// mathCall fails under a condition, which may well spare most iterations the call.
func (t *trace) mathCall(e *ir.Math) *term {
	if lir.IsSquare(e) {
		x := t.value(e.Args[0])
		return t.arithmetic(t.operation(ir.Mul, x, x), true, 1)
	}
	if t.guard != nil || t.layout != byIterations || t.Options.LessCode {
		return t.fail(e.Type())
	}
	args := make([]*term, len(e.Args))
	for i, arg := range e.Args {
		args[i] = t.convert(t.value(arg), ir.F64)
	}
	x := t.arithmetic(t.derive(lir.Shape{Kind: lir.MathCall, Scalar: ir.F64, Name: e.Name, Exponent: lir.ExponentOf(e)}, true, nil, args...), true, 0)
	if e.Type() == ir.F32 {
		x = t.arithmetic(t.convert(x, ir.F32), true, 1)
	}
	return x
}

// constant returns one term for equal constants, since each takes a register.
func (t *trace) constant(c *ir.Const) *term {
	if t.constants[*c] == nil {
		t.constants[*c] = t.leaf(c, true)
	}
	return t.constants[*c]
}

// arithmetic notes whether x can be a fault of its own, and that it keeps the
// faults of that many of its operands.
func (t *trace) arithmetic(x *term, mayFault bool, kept int) *term {
	if t.Side == ir.CPE && x.Scalar.IsFloat() && x.Kind != lir.Scalars {
		x.mayFault = mayFault
		for _, arg := range x.args[:kept] {
			x.cover(arg, t.guard)
		}
	}
	return x
}

// gather returns a load that keeps its check.
func (t *trace) gather(r *ir.Ref) *term {
	plain, size := t.plainPlace(r)
	if plain == nil || r.Volatile || r.Atomic || r.Base() != nil && !t.IsInvariant(r.Base()) {
		return t.fail(r.Scalar.Value())
	}
	x := t.leaf(&ir.Load{Ref: plain}, false)
	x.size = size + gatherSize
	t.gathers = append(t.gathers, r)
	t.needed = append(t.needed, need{term: x})
	return x
}

// plainPlace returns r with plain operands, or nil, and the size of those that change.
func (t *trace) plainPlace(r *ir.Ref) (plain *ir.Ref, size int) {
	ok := r.Var == nil || r.Var.Addr == nil || t.IsInvariant(r.Var.Addr)
	operands := ir.Cloner{MapExpr: func(e ir.Expr) ir.Expr {
		x := t.value(e)
		ok = ok && x.plain != nil
		if !x.invariant {
			size += x.size
		}
		return x.plain
	}}
	if r.Var != nil {
		operands.Expr(r.Var.Addr) // it is an input too
	}
	plain = operands.Ref(r, ir.Read)
	if !ok {
		return nil, 0
	}
	return plain, size
}
