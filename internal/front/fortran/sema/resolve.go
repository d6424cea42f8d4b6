package sema

import (
	"strconv"
	"strings"

	"swsim/internal/front/fortran/syntax"
)

// Expr resolves an expression that must have a value.
func (s *Scope) Expr(e syntax.Expr) Expr { return needValue(s.actual(e)) }

func needValue(e Expr) Expr {
	switch e := e.(type) {
	case *ProcedureRef:
		Fail(e.pos, "%s is a procedure, and needs an argument list here", e.Symbol.Name)
	case *Null, *ByValue, *AlternateReturn:
		Fail(e.Pos(), "a value is needed here")
	case *Call:
		if IsProcedure(e) {
			Fail(e.pos, "this function returns a procedure, but a value is needed here")
		}
	case *Variable:
		if e.Symbol.Form == AssumedRank {
			Fail(e.pos, "the rank of %s is not known, so it needs select rank here", e.Symbol.Name)
		}
		if e.Symbol.Form == AssumedSize && !e.Symbol.EndsInOne() {
			Fail(e.pos, "the size of %s is not known, so it needs subscripts here", e.Symbol.Name)
		}
	case *Component:
		if e.Field.Class == ProcedureName {
			Fail(e.pos, "%s is a procedure, and needs an argument list here", Describe(e))
		}
		e.checkOneArray()
	}
	return e
}

// Pointer resolves either side of a pointer assignment, which may be a procedure or null().
func (s *Scope) Pointer(e syntax.Expr) Expr { return s.actual(e) }

// Target resolves what pointer is to point at. For a procedure pointer, that may be an intrinsic.
func (s *Scope) Target(pointer Expr, e syntax.Expr) Expr {
	if name, ok := e.(*syntax.Name); ok && IsProcedure(pointer) && intrinsics[name.Name] != nil && mayBeIntrinsic(s.Lookup(name.Name)) {
		return &ProcedureRef{node{pos: name.Pos}, s.program.intrinsicWrapper(name.Name, name.Pos)}
	}
	return s.actual(e)
}

// Typed resolves a scalar of the given category.
func (s *Scope) Typed(e syntax.Expr, category Category) Expr {
	x := s.Expr(e)
	if x.Type().Category != category || x.Rank() > 0 {
		Fail(x.Pos(), "%s is needed here, not %s", article(category.String()), describeType(x))
	}
	return x
}

// Integer resolves a scalar integer. It returns nil for nil.
func (s *Scope) Integer(e syntax.Expr) Expr {
	if e == nil {
		return nil
	}
	return s.Typed(e, Integer)
}

// Variable resolves something that a statement changes.
func (s *Scope) Variable(e syntax.Expr) Expr {
	x := s.Expr(e)
	CheckDefinable(x)
	return x
}

// CheckDefinable fails unless e may be given a value.
func CheckDefinable(e Expr) {
	switch root := Root(e); {
	case ThroughPointer(e):
	case root == nil:
		if _, isConst := e.(*Const); isConst {
			Fail(e.Pos(), "a constant cannot be changed")
		}
		Fail(e.Pos(), "a variable is needed here; if this is an array, declare its dimensions")
	case root.ReadOnly():
		Fail(e.Pos(), "%s has intent(in), so it cannot be changed", root.Name)
	case root.Selector != nil:
		CheckDefinable(root.Selector)
	}
}

func article(noun string) string {
	if strings.ContainsAny(noun[:1], "aeiou") {
		return "an " + noun
	}
	return "a " + noun
}

func describeType(e Expr) string {
	if e.Rank() > 0 {
		return "an array of " + e.Type().String()
	}
	return article(e.Type().String())
}

// Constant resolves an expression that must be constant.
func (s *Scope) Constant(e syntax.Expr) *Const {
	s.program.folding++
	defer func() { s.program.folding-- }()
	x := s.Expr(e)
	c, ok := x.(*Const)
	if !ok {
		explainNotConstant(x)
	}
	return c
}

func explainNotConstant(e Expr) {
	if value, ok := e.(*Structure); ok {
		for i, field := range value.typ.Derived.Fields() {
			if value.Values[i] != nil && field.Has(syntax.Pointer) {
				Refuse(value.pos, "a target for a pointer in a constant structure")
			}
		}
	}
	Contains(e, func(part Expr) bool {
		switch part := part.(type) {
		case *Variable:
			if !part.Symbol.IsTyped() {
				Fail(part.pos, "%s is not declared, and a constant is needed here", part.Symbol.Name)
			}
			Fail(part.pos, "%s is a variable, but a constant is needed here", part.Symbol.Name)
		case *Call:
			if part.Interface != nil && part.Interface.Scope.Library {
				Refuse(part.pos, "this intrinsic in a constant expression")
			}
		case *Intrinsic:
			Refuse(part.pos, "this use of %s in a constant expression", part.Name)
		}
		return false
	})
	Fail(e.Pos(), "a constant is needed here")
}

// ConstantInt resolves a scalar integer constant.
func (s *Scope) ConstantInt(e syntax.Expr) int64 {
	c := s.Constant(e)
	if c.typ.Category != Integer || c.Rank() > 0 {
		Fail(c.pos, "an integer is needed here, not %s", describeType(c))
	}
	return c.Int
}

// actual resolves an expression or anything else that can be an argument.
func (s *Scope) actual(e syntax.Expr) Expr {
	switch e := e.(type) {
	case *syntax.Name:
		return s.name(e)
	case *syntax.IntLit:
		return s.integerLiteral(e, false)
	case *syntax.RealLit:
		return s.realLiteral(e)
	case *syntax.BOZLit:
		n, err := strconv.ParseUint(e.Digits, e.Base, 64)
		if err != nil {
			Fail(e.Pos, "this constant does not fit in 64 bits")
		}
		return &Const{node: node{pos: e.Pos, typ: LongInteger}, Int: int64(n), typeless: true}
	case *syntax.LogicalLit:
		return logicalConst(e.Value, node{pos: e.Pos, typ: s.literalType(DefaultLogical, e.Kind)})
	case *syntax.StringLit:
		s.literalType(CharacterType(0), e.Kind)
		c := StringConst(e.Value, e.Pos)
		c.typeless = e.Hollerith
		return c
	case *syntax.ComplexLit:
		return s.complexLiteral(e)
	case *syntax.Paren:
		x := s.Expr(e.X)
		if c, ok := x.(*Const); ok {
			return c.at(c.pos, nil)
		}
		return &Unary{nodeOf(x), syntax.Add, x}
	case *syntax.Unary:
		return s.unary(e)
	case *syntax.Binary:
		return s.binary(e)
	case *syntax.Apply:
		return s.apply(e)
	case *syntax.Component:
		return s.component(s.Expr(e.X), e.Name)
	case *syntax.ArrayLit:
		return s.arrayValue(e)
	case *syntax.LabelRef:
		return &AlternateReturn{node{pos: e.Pos}, e}
	case *syntax.BadExpr:
		panic(SyntaxFailure(e.Pos))
	case *syntax.Range:
		Fail(e.Pos, "a range with : cannot stand here; if this subscripts an array, declare its dimensions")
	}
	Fail(e.Position(), "an expression is needed here")
	return nil
}

func (s *Scope) name(name *syntax.Name) Expr {
	if s.Lookup(name.Name) == nil && len(s.specifics(name.Name)) > 0 {
		Fail(name.Pos, "%s is a generic procedure, and needs an argument list here", name.Name)
	}
	sym := s.Symbol(name)
	switch sym.Class {
	case ConstantName:
		if sym.Value == nil {
			break // its own value inquires about it
		}
		if sym.Rank() > 0 || sym.Type.Category == Derived {
			return sym.Value.at(name.Pos, sym)
		}
		s.Owner().noteConstant(sym)
		return sym.Value.at(name.Pos, nil)
	case IntrinsicName:
		return &ProcedureRef{node{pos: name.Pos}, s.program.intrinsicWrapper(sym.Name, name.Pos)}
	case ProcedureName:
		return &ProcedureRef{node{pos: name.Pos}, sym}
	case TypeName, NamelistName, StatementFunctionName:
		Fail(name.Pos, "%s is not a variable", name.Name)
	}
	sym.Used = true
	return Ref(sym, name.Pos)
}

// Number resolves a scalar integer or real.
func (s *Scope) Number(e syntax.Expr) Expr {
	x := s.Expr(e)
	if c := x.Type().Category; c != Integer && c != Real || x.Rank() > 0 {
		Fail(x.Pos(), "an integer or a real is needed here, not %s", describeType(x))
	}
	if isQuad(x) {
		Refuse(x.Pos(), "a jump on a real of kind 16")
	}
	return x
}
