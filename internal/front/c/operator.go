package c

import (
	"swsim/internal/diag/source"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

type operator struct {
	signed, unsigned ir.Op
	integersOnly     bool
}

var operators = map[string]operator{
	"+": {ir.Add, ir.Add, false}, "-": {ir.Sub, ir.Sub, false}, "*": {ir.Mul, ir.Mul, false}, "/": {ir.Div, ir.DivU, false},
	"%": {ir.Rem, ir.RemU, true}, "&": {ir.And, ir.And, true}, "|": {ir.Or, ir.Or, true}, "^": {ir.Xor, ir.Xor, true},
	"<<": {ir.Shl, ir.Shl, true}, ">>": {ir.Shr, ir.ShrU, true},
	"==": {ir.Eq, ir.Eq, false}, "!=": {ir.Ne, ir.Ne, false},
	"<": {ir.Lt, ir.LtU, false}, "<=": {ir.Le, ir.LeU, false}, ">": {ir.Gt, ir.GtU, false}, ">=": {ir.Ge, ir.GeU, false},
}

func (o operator) on(t *types.Type) ir.Op {
	if t.Lane().Unsigned {
		return o.unsigned
	}
	return o.signed
}

func (o operator) isShift() bool { return o.signed == ir.Shl || o.signed == ir.Shr }

// operate applies an infix operator to two values.
func (c *compiler) operate(symbol string, x, y operand, pos source.Pos) operand {
	op, a, b := operators[symbol], x.typ, y.typ
	compares := op.signed.IsComparison()
	switch {
	case a.Kind == types.Pointer || b.Kind == types.Pointer:
		if result, ok := c.operateOnPointer(op.signed, x, y, pos); ok {
			return result
		}
	case a.Lanes() == 0 || b.Lanes() == 0:
	case a.Kind == types.Vector || b.Kind == types.Vector:
		if t := vectorType(op, a, b); !op.integersOnly || t.Elem.Kind == types.Integer {
			return c.operateOnVectors(op, t, x, y, pos)
		}
	case op.integersOnly && (a.Kind != types.Integer || b.Kind != types.Integer):
	case a.Kind == types.Complex || b.Kind == types.Complex:
		if !compares || op.signed == ir.Eq || op.signed == ir.Ne {
			return c.operateOnComplex(op, x, y, pos)
		}
	default:
		t := types.Common(a, b)
		if op.isShift() {
			t = a.Promoted()
		}
		result := binary(op.on(t), c.convert(x, t, pos).expr(), c.convert(y, t, pos).expr())
		if compares {
			t = types.Int
		}
		return scalar(t, wrapped(t, result))
	}
	panic(c.errorf(pos, "invalid operands to binary '%s' ('%s' and '%s')", symbol, a, b))
}

func (c *compiler) operateOnPointer(op ir.Op, x, y operand, pos source.Pos) (result operand, ok bool) {
	if op == ir.Add && y.typ.Kind == types.Pointer {
		x, y = y, x
	}
	address := func(x operand) ir.Expr { return c.convert(x, types.VoidPointer, pos).expr() }
	switch bothPointers := x.typ.Kind == y.typ.Kind; {
	case !bothPointers && x.typ.Kind != types.Integer && y.typ.Kind != types.Integer:
	case op.IsComparison():
		return scalar(types.Int, binary(op, address(x), address(y))), true
	case op == ir.Sub && bothPointers:
		bytes := binary(ir.Sub, resize(ir.I64, x.expr(), false), resize(ir.I64, y.expr(), false))
		return scalar(types.Long, binary(ir.Div, bytes, c.stride(x.typ.Elem, pos))), true
	case (op == ir.Add || op == ir.Sub) && y.typ.Kind == types.Integer:
		count := c.toInt64(y, pos, "an offset")
		if op == ir.Sub {
			count = unary(ir.Neg, count)
		}
		return scalar(x.typ, binary(ir.Add, x.expr(), binary(ir.Mul, count, c.stride(x.typ.Elem, pos)))), true
	}
	return noValue, false
}

func (c *compiler) operateOnComplex(op operator, x, y operand, pos source.Pos) operand {
	t := types.Common(x.typ, y.typ)
	xIsReal, yIsReal := x.typ.Kind != types.Complex, y.typ.Kind != types.Complex
	first, second := mapLanes(c.convert(x, t, pos).lanes, c.share), mapLanes(c.convert(y, t, pos).lanes, c.share)
	a, b, u, v := first[0], first[1], second[0], second[1]
	var re, im ir.Expr
	switch o := op.on(t); {
	case o == ir.Eq:
		return scalar(types.Int, binary(ir.And, binary(o, a, u), binary(o, b, v)))
	case o == ir.Ne:
		return scalar(types.Int, binary(ir.Or, binary(o, a, u), binary(o, b, v)))
	case o == ir.Add || o == ir.Sub:
		re, im = binary(o, a, u), binary(o, b, v)
	case yIsReal:
		re, im = binary(o, a, u), binary(o, b, u)
	case o == ir.Mul && xIsReal:
		re, im = binary(o, a, u), binary(o, a, v)
	case o == ir.Mul:
		re, im = binary(ir.Sub, binary(o, a, u), binary(o, b, v)), binary(ir.Add, binary(o, a, v), binary(o, b, u))
	default:
		re, im = c.divideComplex(o, a, b, u, v)
	}
	return operand{typ: t, lanes: []ir.Expr{wrapped(t, re), wrapped(t, im)}}
}

// divideComplex returns (a+bi) / (u+vi). It multiplies both by the conjugate of a
// multiple of the divisor, p+qi, which for floats is scaled so as not to overflow.
func (c *compiler) divideComplex(divide ir.Op, a, b, u, v ir.Expr) (re, im ir.Expr) {
	p, q := u, v
	if s := u.Type(); s.IsFloat() {
		realIsLarger, one := binary(ir.Ge, unary(ir.Abs, u), unary(ir.Abs, v)), ir.Float(s, 1)
		p = c.save(choose(realIsLarger, one, binary(ir.Div, u, v)))
		q = c.save(choose(realIsLarger, binary(ir.Div, v, u), one))
	}
	products := func(op ir.Op, x, y ir.Expr) ir.Expr { return binary(op, binary(ir.Mul, x, p), binary(ir.Mul, y, q)) }
	scale := c.save(products(ir.Add, u, v))
	return binary(divide, products(ir.Add, a, b), scale), binary(divide, products(ir.Sub, b, a), scale)
}
