package sema

import (
	"slices"

	"swsim/internal/front/fortran/syntax"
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
		c.Elems = append(c.Elems, resized(item, e.typ).(*Const).elements()...)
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
		case b.typ.Len != Unknown: // Sunway's compiler pads strings to the longest
			b.typ.Len = max(b.typ.Len, t.Len)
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

// structure resolves a structure constructor.
func (s *Scope) structure(d *DerivedType, apply *syntax.Apply) Expr {
	fields := d.Fields()
	e := &Structure{node: node{pos: apply.X.Position(), typ: d.Type()}, Values: make([]Expr, len(fields))}
	next := 0
	for _, arg := range apply.Args {
		value := s.actual(arg.Value)
		if parent := d.ancestorGiven(arg.Keyword, value); parent != nil && (next == 0 || arg.Keyword != nil) {
			if value.Type().Derived != parent || value.Rank() > 0 {
				Fail(value.Pos(), "this is %s, but the parent component is a scalar of type %s", describeType(value), parent.Name)
			}
			for i, field := range parent.fields {
				e.Values[i] = Select(value, field)
			}
			next = len(parent.fields)
			continue
		}
		i := next
		if next++; arg.Keyword != nil {
			i = slices.Index(fields, d.field(arg.Keyword))
		}
		if i < 0 || i >= len(fields) {
			Fail(value.Pos(), "type %s has only %d components", d.Name, len(fields))
		}
		e.Values[i] = componentValue(fields[i].Resolve(), value)
	}
	for i, field := range fields {
		switch field.Resolve(); {
		case e.Values[i] != nil || field.Has(syntax.Allocatable):
		case field.InitialTarget() != nil:
			e.Values[i] = field.InitialTarget()
		case field.Value != nil:
			e.Values[i] = field.Value
		case field.Type.Category == Derived && !field.Has(syntax.Pointer) && (field.Type.Initializes() || field.Type.Size() == 0):
			e.Values[i] = s.structure(field.Type.Derived, &syntax.Apply{X: apply.X})
		case field.init == nil:
			Fail(e.pos, "no value is given for the component %s of %s", field.Name, d.Name)
		}
	}
	return foldStructure(e)
}

// ancestorGiven returns the ancestor type, if any, whose components an argument of a constructor gives all at once.
func (d *DerivedType) ancestorGiven(keyword *syntax.Name, value Expr) *DerivedType {
	if keyword != nil {
		return d.ancestor(keyword.Name)
	}
	if t := value.Type().Derived; t != nil && t != d && d.Extends(t) && (len(d.fields) == 0 || d.fields[0].Type.Derived != t) {
		return t
	}
	return nil
}

func componentValue(field *Symbol, value Expr) Expr {
	if _, isNull := value.(*Null); isNull && field.Has(syntax.Allocatable|syntax.Pointer) {
		return value
	}
	if field.Has(syntax.Pointer) {
		CheckTarget(field, value)
		return value
	}
	conform(field.Shape(), value, field.Name)
	return Converted(value, field.Type)
}

func foldStructure(e *Structure) Expr {
	c := &Const{node: e.node, Elems: make([]*Const, len(e.Values))}
	for i, field := range e.typ.Derived.Fields() {
		switch value := e.Values[i].(type) {
		case nil, *Null:
			e.Values[i] = nil
		case *Const:
			c.Elems[i] = value
		}
		if e.Values[i] != nil && (c.Elems[i] == nil || field.IsIndirect()) {
			c = &Const{Elems: c.Elems}
		} else if e.Values[i] != nil {
			c.Elems[i] = convertConst(c.Elems[i], field.Type)
		}
	}
	if c.typ.Category == NoType {
		return e
	}
	return c
}
