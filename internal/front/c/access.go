package c

import (
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

func (c *compiler) name(e *syntax.Ident) operand {
	sym := c.scope.lookUp(e.Name)
	if sym == nil && (e.Name == "__func__" || e.Name == "__FUNCTION__" || e.Name == "__PRETTY_FUNCTION__") && c.fn.Func != nil {
		return c.stringLiteral(&syntax.Literal{At: e.At, Text: `"` + c.fn.Display + `"`})
	}
	if sym == nil {
		if sym = c.scope.linked[e.Name]; sym == nil || !sym.implicit {
			panic(c.undeclared(e))
		}
	}
	return c.symbolOperand(sym, e)
}

func (c *compiler) symbolOperand(sym *symbol, name *syntax.Ident) operand {
	switch {
	case sym.kind == brokenSymbol:
		panic(&failure{sym.reason})
	case sym.kind == functionSymbol:
		c.use(sym.entity)
		return scalar(sym.typ, &ir.FuncAddr{Name: sym.entity.name})
	case sym.kind == constantSymbol:
		return scalar(sym.typ, sym.value)
	case sym.kind == variableSymbol && sym.v == nil:
		panic(&failure{"the declaration of " + name.Name + " has an error"})
	case sym.kind == typedefSymbol:
		panic(c.errorf(name.Pos, "'%s' is not a variable", name.Name))
	case c.foldVariables && sym.value != nil:
		return scalar(sym.typ.Unqualified(), sym.value)
	case sym.entity != nil:
		c.useStatic(sym)
	}
	return varPlace(sym.v, sym.typ, name.Pos)
}

// pointee returns what a pointer points to. text is how findings spell it.
func pointee(pointer operand, text string, pos source.Pos) operand {
	t := pointer.typ.Elem
	if t.Kind == types.Func {
		return scalar(t, pointer.expr())
	}
	return operand{typ: t, place: &place{Ref: ir.Ref{Ptr: pointer.expr(), Pos: pos, Text: text}}}
}

func (c *compiler) dereference(e *syntax.Unary) operand {
	switch inner := e.X.(type) {
	case *syntax.Binary:
		if inner.Op == "+" {
			return c.subscript(inner.X, inner.Y, e.Pos)
		}
	case *syntax.Unary:
		if inner.Op == "&" {
			return c.addressable(inner)
		}
	}
	pointer := c.value(e.X)
	if pointer.typ.Kind != types.Pointer {
		panic(c.errorf(e.Pos, "indirection requires a pointer, not '%s'", pointer.typ))
	}
	if pointer.typ.Elem.IsAggregate() {
		return pointee(pointer, "(*"+syntax.Spell(e.X)+")", e.Pos)
	}
	return pointee(pointer, "*"+syntax.Spell(e.X), e.Pos)
}

// addressable compiles the operand of &.
func (c *compiler) addressable(e *syntax.Unary) operand {
	fold := c.foldVariables
	c.foldVariables = false
	x := c.operand(e.X)
	c.foldVariables = fold
	switch {
	case x.typ.Kind == types.Func:
	case x.place == nil || x.place.isValue && x.typ.Kind == types.Struct || x.place.swizzle != nil:
		panic(c.errorf(e.Pos, "cannot take the address of a value of type '%s'", x.typ))
	case x.place.bitField != nil:
		panic(c.errorf(e.Pos, "cannot take the address of a bit-field"))
	}
	return x
}

func (c *compiler) subscript(baseExpr, subExpr syntax.Expr, pos source.Pos) operand {
	base, index := c.operand(baseExpr), c.operand(subExpr)
	if base.typ.Kind == types.Integer && index.typ.Decayed().Kind == types.Pointer {
		base, index, baseExpr, subExpr = index, base, subExpr, baseExpr
	}
	t := base.typ
	if t.Kind != types.Array && t.Kind != types.Pointer && t.Kind != types.Vector {
		c.load(base, pos)
		panic(c.errorf(pos, "subscripted value of type '%s' is not an array, pointer or vector", t))
	}
	sub := c.toInt64(c.load(index, pos), subExpr.Position(), "a subscript")
	dim := ir.Dim{Lower: ir.Int64(0), Stride: c.stride(t.Elem, pos)}
	switch {
	case t.Kind == types.Vector:
		return c.lane(base, sub, pos)
	case t.Kind == types.Pointer && t.Elem.Kind == types.Func:
		panic(c.errorf(pos, "subscript of a pointer to a function"))
	case t.Kind == types.Pointer:
		base = pointee(c.load(base, pos), syntax.Spell(baseExpr), pos)
	case !base.place.unbounded:
		dim.Extent = t.Len
	}
	return base.element(t.Elem, sub, dim)
}

// stride returns the bytes between elements that a pointer steps over.
func (c *compiler) stride(elem *types.Type, pos source.Pos) ir.Expr {
	if elem.Kind != types.Void && !c.isComplete(elem) {
		panic(c.errorf(pos, "arithmetic on a pointer to incomplete type '%s'", elem))
	}
	return elem.SizeExpr()
}

// lane returns one lane of a vector or complex operand.
func (c *compiler) lane(x operand, sub ir.Expr, pos source.Pos) operand {
	elem, count := x.typ.Elem, int64(x.typ.Lanes())
	if n, isConst := ir.IntValue(sub); isConst && n >= 0 && n < count {
		if x.place == nil {
			return scalar(elem, x.lanes[n])
		}
		if x.place.swizzle != nil {
			n = int64(x.place.swizzle[n])
		}
		lane := x.part(elem, n*elem.Size(), "")
		lane.place.swizzle = nil
		lane.place.Packed = lane.place.Packed || x.typ.Align() < elem.Size()
		return lane
	}
	if x.place == nil || x.place.swizzle != nil {
		temp := c.temporary(x.typ, pos)
		c.store(temp, c.load(x, pos))
		x = temp
	}
	first := pointee(scalar(types.PointerTo(x.typ), x.address()), "", pos)
	return first.element(elem, sub, ir.Dim{Lower: ir.Int64(0), Extent: ir.Int64(count), Stride: ir.Int64(elem.Size())})
}

func (c *compiler) member(e *syntax.Member) operand {
	x, separator := c.operand(e.X), "."
	if pointer := x.typ.Decayed(); e.Arrow && pointer.Kind == types.Pointer {
		x, separator = pointee(c.load(x, e.Pos), syntax.Spell(e.X), e.Pos), "->"
	} else if e.Arrow && x.typ.Kind == types.Struct {
		panic(c.report(diag.Compile, e.Name.Pos, "did you mean '.'?", "member reference type '%s' is not a pointer", x.typ))
	} else if pointer.Kind == types.Pointer && pointer.Elem.Kind == types.Struct {
		panic(c.report(diag.Compile, e.Name.Pos, "did you mean '->'?", "member reference type '%s' is a pointer", x.typ))
	}
	if x.typ.Kind == types.Vector && c.options.IsOpenCL {
		return c.swizzle(x, e.Name)
	}
	if x.typ.Kind != types.Struct {
		panic(c.errorf(e.Name.Pos, "member reference base type '%s' is not a structure or union", x.typ))
	}
	if !c.isComplete(x.typ) {
		panic(c.errorf(e.Name.Pos, "incomplete definition of type '%s'", x.typ))
	}
	for _, f := range c.findField(x.typ, e.Name.Name, e.Name.Pos) {
		record, suffix := x.typ.Record, ""
		if f.Name != "" {
			suffix = separator + f.Name
		}
		x = x.field(f, suffix)
		x.place.fixed = x.place.fixed || !record.Union && f != record.Fields[len(record.Fields)-1]
		x.place.overlapsPointer = x.place.overlapsPointer || record.Union && record.HoldsPointer()
		length, _ := ir.IntValue(f.Type.Len)
		x.place.unbounded = f.Type.Kind == types.Array && (!x.place.fixed || length == 0 || length == 1 && record.Union)
	}
	return x
}

func (c *compiler) findField(t *types.Type, name string, pos source.Pos) []*types.Field {
	path := t.Record.Find(name)
	if path == nil {
		panic(c.report(diag.Compile, pos, didYouMean(name, t.Record.Names()), "no member named '%s' in '%s'", name, t))
	}
	return path
}

func (x operand) field(f *types.Field, suffix string) operand {
	member := x.part(f.Type, f.Offset, suffix)
	member.place.Packed = member.place.Packed || f.Packed
	if f.IsBitField {
		member.place.bitField = f
	}
	return member
}
