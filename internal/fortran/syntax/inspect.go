package syntax

// Inspect calls visit for x, which may be nil, and, if that returns true, goes on
// with the expressions in x. Keywords and the names of components are not visited.
func Inspect(x Expr, visit func(Expr) bool) {
	if x == nil || !visit(x) {
		return
	}
	each := func(parts ...Expr) {
		for _, part := range parts {
			Inspect(part, visit)
		}
	}
	switch x := x.(type) {
	case *IntLit:
		each(x.Kind)
	case *RealLit:
		each(x.Kind)
	case *LogicalLit:
		each(x.Kind)
	case *StringLit:
		each(x.Kind)
	case *ComplexLit:
		each(x.Re, x.Im)
	case *Unary:
		each(x.X)
	case *Binary:
		each(x.X, x.Y)
	case *Paren:
		each(x.X)
	case *Apply:
		each(x.X)
		for _, arg := range x.Args {
			each(arg.Value)
		}
	case *Component:
		each(x.X)
	case *Range:
		each(x.Lo, x.Hi, x.Step)
	case *ArrayLit:
		if x.Type != nil {
			each(x.Type.Kind, x.Type.Len)
		}
		each(x.Items...)
	case *ImpliedDo:
		each(x.Items...)
		each(x.Var, x.Lo, x.Hi, x.Step)
	}
}
