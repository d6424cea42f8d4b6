package irtext

import "swsim/internal/ir"

func isInteger(s ir.Scalar) bool { return s == ir.I32 || s == ir.I64 }

func (v *verifier) want(e ir.Expr, want ir.Scalar, what string) {
	got := v.expr(e)
	v.require(got == want, "%s is %s, not %s", what, got, want)
}

func (v *verifier) optional(e ir.Expr, want ir.Scalar, what string) {
	if e != nil {
		v.want(e, want, what)
	}
}

func (v *verifier) dim(d ir.Dim) {
	v.want(d.Lower, ir.I64, "a lower bound")
	v.optional(d.Extent, ir.I64, "an extent")
	v.want(d.Stride, ir.I64, "a stride")
}

func (v *verifier) ref(r *ir.Ref) {
	v.require(r != nil && (r.Var == nil) != (r.Ptr == nil), "a place needs a variable or a pointer")
	v.require(isAlignment(r.Align), "%d is no alignment", r.Align)
	v.optional(r.Ptr, ir.Ptr, "the base of a place")
	if r.Var != nil {
		v.variable(r.Var)
		v.require(len(r.Index) == 0 || len(r.Index) >= len(r.Var.Dims), "%q has too few subscripts", r.Var.Name)
	}
	v.require(!r.Confined || len(r.Index) > 0 && r.Index[len(r.Index)-1].Extent != nil, "a confined place needs its limit")
	for i, x := range r.Index {
		v.want(x.Sub, ir.I64, "a subscript")
		if r.Var == nil || i >= len(r.Var.Dims) || x.Dim != r.Var.Dims[i] {
			v.dim(x.Dim)
		}
	}
}

// access verifies a place that is loaded or stored, and returns the type of its value.
func (v *verifier) access(r *ir.Ref) ir.Scalar {
	v.ref(r)
	v.require(r.Scalar != ir.Void, "an access to %q has no type", r.Name())
	return r.Scalar.Value()
}

// expr verifies e and returns its type.
func (v *verifier) expr(e ir.Expr) ir.Scalar {
	v.depth++
	defer func() { v.depth-- }()
	v.require(e != nil, "an expression is missing")
	v.require(v.depth <= maxDepth, "an expression is nested too deeply")
	switch e := e.(type) {
	case *ir.Const:
		v.require(e.Scalar >= ir.I32, "a constant is %s", e.Scalar)
		v.require(e.Scalar != ir.I32 || int64(e.Bits) == int64(int32(e.Bits)), "an i32 constant is not sign-extended")
	case *ir.Load:
		v.access(e.Ref)
	case *ir.Addr:
		v.ref(e.Ref)
	case *ir.Unary:
		x := v.expr(e.X)
		v.require(e.Op < ir.Add && accepts(e.Op, x), "%s of %s", e.Op, x)
	case *ir.Binary:
		x, y := v.expr(e.X), v.expr(e.Y)
		v.require(e.Op >= ir.Add && (x == y && accepts(e.Op, x) || e.Op == ir.Add && x == ir.Ptr && y == ir.I64), "%s of %s and %s", e.Op, x, y)
		if e.Op == ir.Add {
			return x // Type would walk a long chain again
		}
	case *ir.Convert:
		x := v.expr(e.X)
		withPtr := x == ir.Ptr || e.To == ir.Ptr
		v.require(e.To != ir.Void && (!withPtr || x == ir.I64 || e.To == ir.I64) && (e.To >= ir.I32 || x == ir.I32), "conversion of %s to %s", x, e.To)
	case *ir.Bitcast:
		x := v.expr(e.X)
		v.require(x.Size() == e.To.Size() && isInteger(x) != isInteger(e.To), "bitcast of %s to %s", x, e.To)
	case *ir.Cond:
		v.want(e.If, ir.I32, "a condition")
		v.want(e.Else, v.expr(e.Then), "the second choice")
	case *ir.Math:
		v.require(len(e.Args) > 0 && v.expr(e.Args[0]).IsFloat(), "%s needs real arguments", e.Name)
		for _, arg := range e.Args[1:] {
			v.want(arg, e.Type(), "an argument of "+e.Name)
		}
	}
	return e.Type()
}

// accepts reports whether op applies to operands of type s.
func accepts(op ir.Op, s ir.Scalar) bool {
	switch op {
	case ir.Neg, ir.Abs, ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Min, ir.Max:
		return s != ir.Ptr
	case ir.Sqrt, ir.Floor, ir.Ceil, ir.Trunc, ir.RoundEven, ir.CopySign:
		return s.IsFloat()
	case ir.Eq, ir.Ne, ir.Lt, ir.Le, ir.Gt, ir.Ge:
		return true
	case ir.LtU, ir.LeU, ir.GtU, ir.GeU:
		return !s.IsFloat()
	}
	return isInteger(s)
}
