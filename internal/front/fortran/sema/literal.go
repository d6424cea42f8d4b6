package sema

import (
	"math"
	"strconv"

	"swsim/internal/front/fortran/syntax"
	"swsim/internal/rt/fortranrt/quad"
)

func (s *Scope) literalType(t Type, kind syntax.Expr) Type {
	if kind == nil {
		return s.withDefaultKind(t)
	}
	return withKind(t, s.ConstantInt(kind), kind.Position())
}

// integerLiteral takes the sign too, since the least integer has no positive twin.
func (s *Scope) integerLiteral(e *syntax.IntLit, negative bool) *Const {
	t := s.literalType(DefaultInteger, e.Kind)
	digits := e.Digits
	if negative {
		digits = "-" + digits
	}
	n, err := strconv.ParseInt(digits, 10, 8*t.Kind)
	if err != nil && t.Kind < 8 {
		Fail(e.Pos, "%s does not fit in an integer of kind %d; write %s_8", e.Digits, t.Kind, e.Digits)
	} else if err != nil {
		Fail(e.Pos, "%s does not fit in any integer", e.Digits)
	}
	return &Const{node: node{pos: e.Pos, typ: t}, Int: n}
}

func (s *Scope) realLiteral(e *syntax.RealLit) *Const {
	t := DefaultReal
	switch e.Exponent {
	case 'd':
		t = DoubleReal
	case 'q':
		t = withKind(t, 16, e.Pos)
	}
	t = s.literalType(t, e.Kind)
	c := &Const{node: node{pos: e.Pos, typ: t}}
	if t == QuadReal {
		c.Quad = quad.Parse(e.Text)
	} else {
		c.Real, _ = strconv.ParseFloat(e.Text, 8*t.Kind)
	}
	if !c.Quad.IsFinite() || math.IsInf(c.Real, 0) {
		Fail(e.Pos, "%s is too large for a real of kind %d", e.Text, t.Kind)
	}
	return c
}

func (s *Scope) complexLiteral(e *syntax.ComplexLit) Expr {
	re, im := s.Expr(e.Re), s.Expr(e.Im)
	for _, part := range []Expr{re, im} {
		if c := part.Type().Category; c != Integer && c != Real {
			Fail(part.Pos(), "a part of a complex constant must be an integer or a real")
		}
	}
	t := commonType(commonType(re.Type(), im.Type()), Type{Category: Complex, Kind: 4})
	if re.Type().Category == Integer && im.Type().Category == Integer {
		t = s.withDefaultKind(t)
	}
	t = withKind(t, int64(t.Kind), e.Pos)
	return folded(&Intrinsic{node{e.Pos, t, broadcastShape(re, im)}, "cmplx", []Expr{re, im}, true})
}
