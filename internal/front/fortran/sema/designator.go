package sema

import (
	"swsim/internal/front/fortran/syntax"
)

// apply resolves X(Args), which may be almost anything.
func (s *Scope) apply(e *syntax.Apply) Expr {
	switch x := e.X.(type) {
	case *syntax.Name:
		if result := s.applyName(x, e); result != nil {
			return result
		}
	case *syntax.Component:
		base := s.Expr(x.X)
		if call := s.boundCall(base, x.Name, e.Args, true); call != nil {
			return call
		}
		return s.subscript(s.component(base, x.Name), e)
	}
	return s.subscript(s.actual(e.X), e)
}

func isSubstring(e *syntax.Apply) bool {
	if len(e.Args) != 1 {
		return false
	}
	_, isRange := e.Args[0].Value.(*syntax.Range)
	return isRange
}

// applyName returns nil if the name is that of an array or a string.
func (s *Scope) applyName(name *syntax.Name, e *syntax.Apply) Expr {
	if name.Name[0] == '%' {
		return s.argumentFunction(name, e.Args)
	}
	sym := s.Lookup(name.Name)
	if sym != nil && (sym.Class == VariableName || sym.Class == ConstantName) &&
		(sym.dims != nil || sym.Rank() > 0 || isSubstring(e)) {
		return nil
	}
	if sym != nil && sym.Class == StatementFunctionName {
		return s.statementFunction(sym.Resolve(), name, e.Args)
	}
	if sym != nil && sym.Class == TypeName {
		if call := s.genericCall(name.Pos, s.specifics(name.Name), s.arguments(e.Args), true); call != nil {
			return call
		}
		return s.structure(sym.Derived, e)
	}
	if sym == nil && isSubstring(e) && intrinsics[name.Name] == nil {
		return nil
	}
	return s.namedCall(name, e.Args, true)
}

// argumentFunction resolves %val, %ref and %loc.
func (s *Scope) argumentFunction(name *syntax.Name, args []syntax.Arg) Expr {
	if len(args) != 1 {
		Fail(name.Pos, "%s takes one argument", name.Name)
	}
	switch name.Name {
	case "%loc":
		return s.intrinsicCall("loc", name.Pos, s.arguments(args), true)
	case "%val":
		x := s.Expr(args[0].Value)
		if !x.Type().InRegisters() || x.Rank() > 0 {
			Fail(x.Pos(), "%%val needs a number, not %s", describeType(x))
		}
		return &ByValue{nodeOf(x), x}
	}
	return s.actual(args[0].Value)
}

func (s *Scope) component(base Expr, name *syntax.Name) Expr {
	t := base.Type()
	if t.Category == Complex && (name.Name == "re" || name.Name == "im") {
		part := &ComplexPart{node{base.Pos(), Type{Category: Real, Kind: t.Kind}, base.Shape()}, base, name.Name == "im"}
		if c, ok := base.(*Const); ok {
			return mapConst(c, part.typ, func(z *Const) *Const {
				if part.Imaginary {
					return &Const{Real: z.Imag}
				}
				return &Const{Real: z.Real}
			})
		}
		return part
	}
	if t.Category != Derived && name.Name == "kind" || t.Category == Character && name.Name == "len" {
		return s.intrinsicCall(name.Name, base.Pos(), []argument{{value: base}}, true)
	}
	if t.Category != Derived {
		Fail(name.Pos, "%s is %s, which has no components", Describe(base), describeType(base))
	}
	return Select(base, t.Derived.field(name))
}

// Select returns a component of base.
func Select(base Expr, field *Symbol) Expr {
	e := &Component{node{base.Pos(), field.Type, base.Shape()}, base, field}
	if field.Rank() > 0 {
		e.shape = field.Shape()
	}
	if base.Rank() > 0 && field.Has(syntax.Allocatable|syntax.Pointer) {
		Fail(base.Pos(), "%s is allocatable or a pointer, so it cannot be taken from a whole array", field.Name)
	}
	c, ok := base.(*Const)
	if !ok || field.Has(syntax.Allocatable|syntax.Pointer) || base.Rank() > 0 && field.Rank() > 0 {
		return e
	}
	for i, candidate := range c.typ.Derived.Fields() {
		if candidate == field && c.Rank() > 0 {
			return mapConst(c, field.Type, func(elem *Const) *Const { return elem.Elems[i].at(c.pos, nil) })
		} else if candidate == field {
			return broadcast(c.Elems[i], field.Shape()).at(c.pos, nil)
		}
	}
	return e
}

// checkOneArray is for a component that no subscripts follow.
func (c *Component) checkOneArray() {
	if c.Base.Rank() > 0 && c.Field.Rank() > 0 {
		Fail(c.pos, "only one part of %s can be an array", Describe(c))
	}
}

func (s *Scope) subscript(base Expr, e *syntax.Apply) Expr {
	rank, outer := 0, Shape(nil)
	switch b := base.(type) {
	case *Variable, *Const:
		rank = b.Rank()
	case *Component:
		rank, outer = b.Field.Rank(), b.Base.Shape()
	}
	// A folded section of strings is followed by a substring, not by subscripts.
	if _, twice := e.X.(*syntax.Apply); rank == 0 || twice {
		if base.Type().Category != Character || !isSubstring(e) {
			Fail(base.Pos(), "%s is not an array", Describe(base))
		}
		return s.substring(base, e.Args[0].Value.(*syntax.Range))
	}
	if len(e.Args) != rank {
		Fail(base.Pos(), "%s has rank %d, but %d subscripts are given", Describe(base), rank, len(e.Args))
	}
	index := &Index{node: node{pos: base.Pos(), typ: base.Type()}, Base: base}
	for i, arg := range e.Args {
		if arg.Keyword != nil {
			Fail(arg.Keyword.Pos, "%s is an array, so its subscripts take no keywords", Describe(base))
		}
		index.Subs = append(index.Subs, s.oneSubscript(index, i, arg.Value))
	}
	if len(outer) > 0 && index.Rank() > 0 {
		Fail(base.Pos(), "only one part of %s can be an array", Describe(index))
	} else if len(outer) > 0 {
		index.shape = outer
	}
	if array, ok := base.(*Const); ok {
		if positions, ok := index.constantPositions(); ok {
			return gather(array, positions, index.shape)
		}
	}
	return index
}

// oneSubscript resolves subscript dim, and extends the shape of index by it.
func (s *Scope) oneSubscript(index *Index, dim int, e syntax.Expr) Subscript {
	sub := Subscript{Text: syntax.String(e)}
	triplet, ok := e.(*syntax.Range)
	if !ok {
		sub.Value = s.Expr(e)
		if sub.Value.Type().Category == Real { // a legacy extension
			sub.Value = Converted(sub.Value, DefaultInteger)
		}
		if sub.Value.Type().Category != Integer || sub.Value.Rank() > 1 {
			Fail(sub.Value.Pos(), "a subscript must be an integer or a vector of integers, not %s", describeType(sub.Value))
		}
		index.shape = append(index.shape, sub.Value.Shape()...)
		return sub
	}
	sub.Lo, sub.Hi, sub.Step = s.Integer(triplet.Lo), s.Integer(triplet.Hi), s.Integer(triplet.Step)
	if step, ok := IntValue(sub.Step); ok && step == 0 {
		Fail(sub.Step.Pos(), "the stride of a section cannot be zero")
	}
	if v, ok := index.Base.(*Variable); ok && sub.Hi == nil && dim == v.Rank()-1 {
		needValue(v)
	}
	lo, hi := sub.limits(index.Base, dim)
	index.shape = append(index.shape, tripCount(lo, hi, sub.Step))
	return sub
}

// limits returns the ends of a triplet, which are nil where they are not known.
func (sub Subscript) limits(array Expr, dim int) (lo, hi Expr) {
	declared := declaredBound(array, dim)
	if lo = sub.Lo; lo == nil {
		lo = declared.Lo
	}
	if hi = sub.Hi; hi == nil {
		hi = declared.Hi
	}
	return lo, hi
}

// declaredBound returns a dimension of a whole array or component, as far as it is fixed.
func declaredBound(array Expr, dim int) Bound {
	sym := Entity(array)
	if c, ok := array.(*Component); ok && c.Field.Rank() > 0 {
		sym = c.Field
	}
	switch {
	case sym == nil && array.Shape()[dim] != Unknown:
		return Bound{IntConst(1, array.Pos()), IntConst(array.Shape()[dim], array.Pos())}
	case sym == nil:
		return Bound{Lo: IntConst(1, array.Pos())}
	case sym.Selector != nil:
		return declaredBound(sym.Selector, dim)
	case sym.Form == DeferredShape, sym.Form == AssumedRank && sym.IsIndirect():
		return Bound{}
	case sym.Form == AssumedRank:
		return Bound{Lo: IntConst(1, array.Pos())}
	}
	return sym.Bounds[dim]
}

// tripCount returns the number of values from lo to hi, or Unknown. step may be nil.
func tripCount(lo, hi, step Expr) int64 {
	first, knownFirst := IntValue(lo)
	last, knownLast := IntValue(hi)
	by, knownStep := IntValue(step)
	if step == nil {
		by, knownStep = 1, true
	}
	if !knownFirst || !knownLast || !knownStep || by == 0 {
		return Unknown
	}
	return max((last-first+by)/by, 0)
}

// constantPositions returns the elements that e selects, counted in its base.
// It returns false unless all subscripts are constant and within the bounds.
func (e *Index) constantPositions() ([]int64, bool) {
	positions, stride := []int64{0}, int64(1)
	for dim, sub := range e.Subs {
		bound := declaredBound(e.Base, dim)
		lower, _ := IntValue(bound.Lo)
		extent := tripCount(bound.Lo, bound.Hi, nil)
		values, ok := sub.constantValues(e.Base, dim)
		if !ok || extent == Unknown {
			return nil, false
		}
		checkElements(int64(len(values))*int64(len(positions)), e.pos)
		var next []int64
		for _, value := range values {
			if value < lower || value >= lower+extent {
				return nil, false
			}
			for _, position := range positions {
				next = append(next, position+(value-lower)*stride)
			}
		}
		positions, stride = next, stride*extent
	}
	return positions, true
}

func (sub Subscript) constantValues(array Expr, dim int) (values []int64, ok bool) {
	if sub.Value != nil {
		c, ok := sub.Value.(*Const)
		if !ok {
			return nil, false
		}
		return c.ints(), true
	}
	lo, hi := sub.limits(array, dim)
	count := tripCount(lo, hi, sub.Step)
	checkElements(count, array.Pos())
	first, _ := IntValue(lo)
	step, hasStep := IntValue(sub.Step)
	if !hasStep {
		step = 1
	}
	for i := range count {
		values = append(values, first+i*step)
	}
	return values, count != Unknown
}

func (s *Scope) substring(base Expr, r *syntax.Range) Expr {
	if r.Step != nil {
		Fail(r.Step.Position(), "a substring has no stride")
	}
	e := &Substring{nodeOf(base), base, s.Integer(r.Lo), s.Integer(r.Hi)}
	if e.Lo == nil {
		e.Lo = IntConst(1, r.Pos)
	}
	length := base.Type().Len
	if e.Hi == nil && length != Unknown {
		e.Hi = IntConst(length, r.Pos)
	}
	if e.typ.Len = tripCount(e.Lo, e.Hi, nil); e.typ.Len == Unknown {
		if r.Lo != nil && r.Hi != nil && syntax.String(r.Lo) == syntax.String(r.Hi) {
			e.typ.Len = 1
		}
		return e
	}
	lo, _ := IntValue(e.Lo)
	if e.typ.Len == 0 {
		lo = 1
	}
	if c, ok := base.(*Const); ok && lo >= 1 && lo-1+e.typ.Len <= length {
		return mapConst(c, e.typ, func(c *Const) *Const { return &Const{Text: c.Text[lo-1:][:e.typ.Len]} })
	}
	return e
}

// LeadingName returns the name that a designator starts with.
func LeadingName(designator syntax.Expr) syntax.Expr {
	switch e := designator.(type) {
	case *syntax.Apply:
		return LeadingName(e.X)
	case *syntax.Component:
		return LeadingName(e.X)
	}
	return designator
}
