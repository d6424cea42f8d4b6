package sema

import (
	"slices"

	"swsim/internal/fortran/syntax"
)

// maxUnrolledTrips is the longest implied DO that is folded where no constant is needed.
const maxUnrolledTrips = 64

// An arrayBuilder resolves the items of one array constructor.
type arrayBuilder struct {
	typ      Type
	explicit bool // the type is written
}

func (s *Scope) arrayValue(lit *syntax.ArrayLit) Expr {
	b, e := &arrayBuilder{}, &ArrayValue{}
	if lit.Type != nil {
		spec := s.TypeSpec(lit.Type)
		b.typ, b.explicit, e.Length = spec.Type, true, spec.Length
	}
	e.Items = b.items(s, lit.Items)
	if b.typ.Category == NoType {
		Fail(lit.Pos, "an empty array constructor needs a type, as in [integer ::]")
	}
	e.node = node{lit.Pos, b.typ.Declared(), Shape{countItems(e.Items)}}
	items, ok := constants(e)
	if !ok || e.Length != nil {
		return e
	}
	checkElements(e.shape.Count(), e.pos)
	c := &Const{node: e.node}
	for _, item := range items {
		c.Elems = append(c.Elems, item.elements()...)
	}
	return c
}

func countItems(items []Expr) int64 {
	total := int64(0)
	for _, item := range items {
		count := item.Shape().Count()
		if count == Unknown {
			return Unknown
		}
		total += count
	}
	return total
}

func (b *arrayBuilder) items(s *Scope, items []syntax.Expr) []Expr {
	var resolved []Expr
	for _, item := range items {
		if loop, ok := item.(*syntax.ImpliedDo); ok {
			resolved = append(resolved, b.loop(s, loop)...)
			continue
		}
		x := s.Expr(item)
		switch t := x.Type(); {
		case t.IsUnlimited():
			Refuse(x.Pos(), "class(*) in an array constructor")
		case b.explicit:
			x = resized(x, b.typ)
		case b.typ.Category == NoType:
			b.typ = t
		case !b.typ.Accepts(t):
			Fail(x.Pos(), "this is %s, but the array that it is in holds %s", describeType(x), b.typ)
		case t.Len != b.typ.Len && t.Len != Unknown && b.typ.Len != Unknown:
			Fail(x.Pos(), "the strings of an array must have one length, not %d and %d; write [character(%d) :: ...]", b.typ.Len, t.Len, max(b.typ.Len, t.Len))
		}
		resolved = append(resolved, x)
	}
	return resolved
}

func (b *arrayBuilder) loop(s *Scope, loop *syntax.ImpliedDo) []Expr {
	e := &ImpliedDo{Lo: s.Integer(loop.Lo), Hi: s.Integer(loop.Hi), Step: s.Integer(loop.Step)}
	trips := tripCount(e.Lo, e.Hi, e.Step)
	isNest := slices.ContainsFunc(loop.Items, func(item syntax.Expr) bool {
		_, ok := item.(*syntax.ImpliedDo)
		return ok
	})
	if trips > 0 && (s.program.folding > 0 || trips <= maxUnrolledTrips && !isNest && len(loop.Items) == 1) {
		var items []Expr
		s.unroll(loop, func(inner *Scope) { items = append(items, b.items(inner, loop.Items)...) })
		if _, allConstant := constants(&ArrayValue{Items: items}); allConstant || s.program.folding > 0 {
			return items
		}
	}
	inner := s.Nested()
	e.Index = inner.Index(loop.Var)
	if e.Items = b.items(inner, loop.Items); trips == 0 {
		return nil
	}
	e.node = node{loop.Pos, b.typ, Shape{Shape{trips, countItems(e.Items)}.Count()}}
	return []Expr{e}
}
