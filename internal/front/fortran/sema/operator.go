package sema

import (
	"slices"

	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/syntax"
)

func (s *Scope) unary(e *syntax.Unary) Expr {
	if literal, ok := e.X.(*syntax.IntLit); ok && e.Op == syntax.Sub {
		return s.integerLiteral(literal, true).at(e.Pos, nil)
	}
	x := s.Expr(e.X)
	if e.Op == syntax.Not && x.Type().Category == Logical || (e.Op == syntax.Add || e.Op == syntax.Sub) && x.Type().IsNumeric() {
		return folded(&Unary{node{e.Pos, x.Type(), x.Shape()}, e.Op, x})
	}
	name := operatorName(e.Op, e.Name)
	call := s.definedOperation("operator("+name+")", e.Pos, x)
	if call == nil {
		s.checkOperatorGaps("operator(" + name + ")")
		Fail(e.Pos, "%s cannot be applied to %s", name, describeType(x))
	}
	return call
}

func operatorName(op syntax.Op, defined string) string {
	if op == syntax.Defined {
		return defined
	}
	return op.String()
}

func (s *Scope) binary(e *syntax.Binary) Expr {
	x, y := s.Expr(e.X), s.Expr(e.Y)
	ranksAgree := x.Rank() == y.Rank() || x.Rank() == 0 || y.Rank() == 0
	var intrinsic Expr
	if ranksAgree {
		intrinsic = Operate(e.Op, x, y)
	}
	name := operatorName(e.Op, e.Name)
	if intrinsic == nil || x.Type().Category == Logical && e.Op < syntax.Not {
		if call := s.definedOperation("operator("+name+")", e.Pos, x, y); call != nil {
			return call
		}
	}
	if intrinsic != nil && e.Op >= syntax.Eq && e.Op <= syntax.Ge {
		return Converted(intrinsic, s.withDefaultKind(DefaultLogical))
	} else if intrinsic != nil {
		return intrinsic
	}
	s.checkOperatorGaps("operator(" + name + ")")
	if !ranksAgree {
		Fail(e.Pos, "the operands of %s have ranks %d and %d", name, x.Rank(), y.Rank())
	}
	Fail(e.Pos, "%s cannot be applied to %s and %s", name, describeType(x), describeType(y))
	return nil
}

// checkOperatorGaps fails if something that is missing may define an operator.
func (s *Scope) checkOperatorGaps(name string) {
	if sym := s.find(&syntax.Name{Name: name}); sym != nil {
		sym.Resolve()
	}
}

// Operate applies an intrinsic operator. It returns nil if the types do not suit it.
func Operate(op syntax.Op, x, y Expr) Expr {
	x, y = adopt(x, y.Type()), adopt(y, x.Type())
	tx, ty := x.Type(), y.Type()
	both := func(c Category) bool { return tx.Category == c && ty.Category == c }
	numeric := tx.IsNumeric() && ty.IsNumeric()
	operands, result := commonType(tx, ty), DefaultLogical
	if both(Logical) && (op == syntax.Eq || op == syntax.Ne) { // as Sunway's compiler allows
		op += syntax.Eqv - syntax.Eq
	}
	switch {
	case op >= syntax.Pow && op <= syntax.Sub && numeric, op >= syntax.And && both(Logical):
		result = operands
	case op == syntax.Concat && both(Character):
		if result = CharacterType(tx.Len + ty.Len); tx.Len == Unknown || ty.Len == Unknown {
			result.Len = Unknown
		}
	case op >= syntax.Eq && op <= syntax.Ge && (both(Character) || numeric && (op <= syntax.Ne || operands.Category != Complex)):
	default:
		return nil
	}
	if numeric {
		withKind(operands, int64(operands.Kind), x.Pos()) // there is no complex to match real(16)
	}
	e := &Binary{node{x.Pos(), result, broadcastShape(x, y)}, op, x, y}
	if !both(Character) {
		e.X = Converted(x, operands)
		if op != syntax.Pow || ty.Category != Integer {
			e.Y = Converted(y, operands)
		}
	}
	return folded(e)
}

// adopt gives a BOZ or Hollerith constant the numeric type of what it meets.
func adopt(e Expr, t Type) Expr {
	if c, ok := e.(*Const); ok && c.typeless && t.IsNumeric() {
		return convertConst(c, t)
	}
	return e
}

// broadcastShape returns the shape of an elemental operation. Operands may be nil.
func broadcastShape(operands ...Expr) Shape {
	var shape Shape
	for _, x := range operands {
		if x == nil || x.Rank() == 0 {
			continue
		}
		if shape == nil {
			shape = slices.Clone(x.Shape())
		}
		conform(shape, x, "the other operand")
		for i, extent := range x.Shape() {
			shape[i] = max(shape[i], extent)
		}
	}
	return shape
}

// conform fails unless e is a scalar or may have the shape of what is named.
func conform(shape Shape, e Expr, name string) {
	switch {
	case e.Rank() == 0:
		return
	case len(shape) == 0:
		Fail(e.Pos(), "this is an array, but %s is a scalar", name)
	case e.Rank() != len(shape):
		Fail(e.Pos(), "this has rank %d, but %s has rank %d", e.Rank(), name, len(shape))
	}
	for i, extent := range e.Shape() {
		differs := extent != shape[i] && extent != Unknown && shape[i] != Unknown
		if differs && !Contains(e, isTransfer) {
			Fail(e.Pos(), "this has the shape %s, but %s has the shape %s", e.Shape(), name, shape)
		}
	}
}

// isTransfer reports whether e is a transfer that is left to the run. Code for several
// kinds has such calls in branches that this kind never takes, where their shapes do not fit.
func isTransfer(e Expr) bool {
	call, ok := e.(*Intrinsic)
	return ok && call.Name == "transfer"
}

// Conform fails unless e is a scalar or may have the shape of other.
func Conform(other, e Expr) { conform(other.Shape(), e, Describe(other)) }

// Converted returns e as assignment to a variable of type t converts it. A
// string keeps its length.
func Converted(e Expr, t Type) Expr {
	from := e.Type()
	c, isConst := e.(*Const)
	if t.Accepts(from) && !(isConst && c.typeless) || t.IsUnlimited() {
		return e
	}
	if isConst && (t.InRegisters() || t == QuadReal) {
		return convertConst(c, t)
	}
	if isConst && t.Category == from.Category && t.Category == Character {
		return e
	}
	checkConvertible(e, t)
	return &Convert{node{e.Pos(), t, e.Shape()}, e, true}
}

// checkConvertible lets integers and logicals mix, as gfortran does.
func checkConvertible(e Expr, t Type) {
	from := e.Type()
	whole := func(t Type) bool { return t.Category == Integer || t.Category == Logical }
	if !t.Accepts(from) && !(t.IsNumeric() && from.IsNumeric()) && !(whole(t) && whole(from)) {
		Fail(e.Pos(), "%s cannot be converted to %s", describeType(e), t)
	}
}

// resized is like Converted, and also gives a string the constant length of t.
func resized(e Expr, t Type) Expr {
	e = Converted(e, t)
	if t.Category != Character || t.Len == Unknown || t.Len == e.Type().Len {
		return e
	}
	if c, ok := e.(*Const); ok {
		return convertConst(c, t)
	}
	return &Convert{node{e.Pos(), t, e.Shape()}, e, true}
}

// definedOperation returns the call behind a defined operator or assignment, or nil.
func (s *Scope) definedOperation(name string, pos source.Pos, operands ...Expr) *Call {
	return s.definedCall(name, pos, name != "assignment(=)", operands)
}

// DefinedIO returns the call behind a generic such as "write(formatted)", or nil. The first argument is the item.
func (s *Scope) DefinedIO(name string, pos source.Pos, args ...Expr) *Call {
	return s.definedCall(name, pos, false, args)
}

// definedCall looks for a generic in scope, and then among the bindings of the operands.
func (s *Scope) definedCall(name string, pos source.Pos, function bool, operands []Expr) *Call {
	var args []argument
	for _, x := range operands {
		args = append(args, argument{value: x})
	}
	if call := s.genericCall(pos, s.specifics(name), args, function); call != nil {
		return call
	}
	for _, x := range operands {
		if t := x.Type(); t.Category == Derived {
			for _, specific := range t.Derived.complete().generics[name] {
				binding := t.Derived.binding(specific)
				if binding != nil && fits(binding.Symbol().Procedure, args, function, true) {
					return dispatch(bindCall(pos, binding.Symbol(), args, function), binding, x)
				}
			}
		}
	}
	return nil
}

// IsProcedure reports whether e is a procedure or a procedure pointer.
func IsProcedure(e Expr) bool {
	if call, ok := e.(*Call); ok {
		return call.ReturnsPointer() && call.Interface.Result.Class == ProcedureName
	}
	return Entity(e) != nil && Entity(e).Class == ProcedureName
}
