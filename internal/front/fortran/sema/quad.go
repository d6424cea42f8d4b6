package sema

import (
	"slices"

	"swsim/internal/front/fortran/syntax"
	"swsim/internal/rt/fortranrt/quad"
)

// QuadReal is real(16). The IR has no such number, so one is kept in memory like
// a string, and each operation on it is one of package quad.
var QuadReal = Type{Category: Real, Kind: quad.Size}

// QuadOperation returns the name in quad.Operations of an elemental expression
// whose result is a real(16), or else "".
func QuadOperation(e Expr) string {
	if e.Type() != QuadReal {
		return ""
	}
	switch e := e.(type) {
	case *Unary:
		if e.Op == syntax.Sub {
			return "neg"
		}
	case *Binary:
		if e.Y.Type().Category == Integer {
			return "integer power"
		}
		return e.Op.String()
	case *Intrinsic:
		if e.Name != "merge" {
			return e.Name
		}
	}
	return ""
}

// QuadOrders holds, for each relational operator, the results of quad.Compare that satisfy it.
var QuadOrders = map[syntax.Op][]int{
	syntax.Eq: {0}, syntax.Ne: {-1, 1, quad.Unordered}, syntax.Lt: {-1}, syntax.Le: {-1, 0}, syntax.Gt: {1}, syntax.Ge: {0, 1},
}

func isQuad(e Expr) bool { return e != nil && e.Type() == QuadReal }

// rewriteForQuads expresses an elemental intrinsic of a real(16) in the operations that there are.
func (e *Intrinsic) rewriteForQuads() Expr {
	apply := func(name string, args ...Expr) Expr {
		if quad.Operations[name] == nil {
			Refuse(e.pos, "%s of a real of kind 16", e.Name)
		}
		return folded(&Intrinsic{node{e.pos, QuadReal, broadcastShape(args...)}, name, args, true})
	}
	switch e.Name {
	case "cmplx", "dcmplx":
		part := Type{Category: Real, Kind: e.typ.Kind}
		if e.Name == "dcmplx" {
			part = DoubleReal
		}
		for i, arg := range e.Args {
			if isQuad(arg) {
				e.Args[i] = Converted(arg, part)
			}
		}
		return e.finishElemental()
	case "isnan":
		return Converted(Operate(syntax.Ne, e.Args[0], e.Args[0]), e.typ)
	case "nint":
		return Converted(apply("anint", Converted(e.Args[0], QuadReal)), e.typ)
	case "max", "min":
		best := e.Args[0]
		for _, arg := range e.Args[1:] {
			best = apply(e.Name, best, arg)
		}
		return best
	}
	var args []Expr
	for _, arg := range e.Args {
		if arg != nil {
			args = append(args, Converted(arg, QuadReal))
		}
	}
	if e.Name == "nearest" && !isQuad(e.Args[0]) { // only the sign of the direction counts
		direction := apply("sign", Converted(IntConst(1, e.pos), QuadReal), args[1])
		return Elemental(e.Name, e.Args[0], Converted(direction, e.typ))
	}
	if e.typ.Category == Real && e.typ != QuadReal && e.Name != "aint" && e.Name != "anint" {
		Refuse(e.pos, "%s of a real of kind 16", e.Name)
	}
	return Converted(apply(e.Name, args...), e.typ)
}

// foldQuad folds an elemental operation that has a real(16) operand. It returns nil for merge.
func foldQuad(e Expr, args []*Const) *Const {
	x, y := args[0], args[len(args)-1]
	if name := QuadOperation(e); name != "" {
		result := quad.Operations[name](x.asQuad(), y.asQuad())
		if !result.IsFinite() && x.asQuad().IsFinite() && y.asQuad().IsFinite() {
			Fail(e.Pos(), "this constant is undefined, or too large for a real of kind 16")
		}
		return &Const{Quad: result}
	}
	switch e := e.(type) {
	case *Unary:
		return &Const{Quad: x.Quad}
	case *Binary:
		return logicalConst(slices.Contains(QuadOrders[e.Op], quad.Compare(x.Quad, y.Quad)), e.node)
	}
	return nil
}

// asQuad returns a number, or its real part, as a real(16).
func (c *Const) asQuad() quad.Number {
	switch {
	case c.typ == QuadReal:
		return c.Quad
	case c.typ.Category == Integer:
		return quad.FromInt(c.Int)
	}
	return quad.FromFloat(c.Real)
}

// convertQuad converts a scalar to or from real(16).
func convertQuad(c *Const, to Type) *Const {
	switch {
	case to == QuadReal:
		return &Const{Quad: c.asQuad()}
	case to.Category == Integer:
		return &Const{Int: c.Quad.Int()}
	}
	return &Const{Real: c.Quad.Float(to.Kind)}
}
