package c

import (
	"strings"

	"swsim/internal/front/c/types"
	"swsim/internal/front/fold"
	"swsim/internal/ir"
	"swsim/internal/rt/libm"
)

var unaryFunctions = map[string]ir.Op{
	"sqrt": ir.Sqrt, "fabs": ir.Abs, "floor": ir.Floor, "ceil": ir.Ceil, "trunc": ir.Trunc, "rint": ir.RoundEven, "nearbyint": ir.RoundEven,
}

// pureCall turns a call of the math library into an expression, which leaves the
// loop around it free of calls.
func (c *compiler) pureCall(name string, t *types.Type, args []operand) (result operand, ok bool) {
	var lanes []ir.Expr
	for _, arg := range args {
		if !arg.typ.Is(t.Elem) || arg.typ.Lanes() != 1 {
			return noValue, false
		}
		lanes = append(lanes, arg.expr())
	}
	switch {
	case c.defined[name]:
		return noValue, false
	case t.Elem.Kind == types.Integer && len(args) == 1 && (name == "abs" || name == "labs" || name == "llabs"):
		x := lanes[0]
		if ir.VarOf(x) == nil {
			x = c.save(x)
		}
		return scalar(t.Elem, choose(binary(ir.Lt, x, ir.Zero(x.Type())), unary(ir.Neg, x), x)), true
	case t.Elem.Is(types.Float):
		name, ok = strings.CutSuffix(name, "f")
	case t.Elem.Is(types.LongDouble):
		name, ok = strings.CutSuffix(name, "l")
	default:
		ok = t.Elem.Is(types.Double)
	}
	var e ir.Expr
	switch op, isOp := unaryFunctions[name]; {
	case !ok:
	case len(args) == 1 && isOp:
		e = unary(op, lanes[0])
	case len(args) == 2 && name == "copysign":
		e = binary(ir.CopySign, lanes[0], lanes[1])
	case len(args) == 1 && libm.Unary[name] != nil, len(args) == 2 && libm.Binary[name] != nil:
		e = &ir.Math{Name: name, Args: lanes}
	}
	if c.fn.Func == nil { // gcc takes sqrt(2.0) as an initializer
		if value := fold.Expr(e); value != nil {
			e = value
		}
	}
	return scalar(t.Elem, e), e != nil
}
