package c

import (
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
)

// operand compiles e without loading it.
func (c *compiler) operand(e syntax.Expr) operand {
	switch e := e.(type) {
	case *syntax.Ident:
		return c.name(e)
	case *syntax.Literal:
		return c.literal(e)
	case *syntax.Unary:
		return c.unaryExpr(e)
	case *syntax.Binary:
		return c.binaryExpr(e)
	case *syntax.Assign:
		return c.assign(e, true)
	case *syntax.Cond:
		return c.conditional(e)
	case *syntax.Cast:
		return c.cast(e)
	case *syntax.TypeQuery:
		return c.query(e.Op, c.typeName(e.Type), e.Pos)
	case *syntax.Index:
		return c.subscript(e.X, e.Sub, e.Pos)
	case *syntax.Member:
		return c.member(e)
	case *syntax.Call:
		return c.call(e)
	case *syntax.StmtExpr:
		return c.stmtExpr(e)
	case *syntax.LabelAddr:
		return c.labelAddress(e)
	case *syntax.Generic:
		return c.generic(e)
	}
	panic(c.errorf(c.fn.at.Pos, "expected expression"))
}

// effect compiles e for its side effects alone.
func (c *compiler) effect(e syntax.Expr) {
	switch e := e.(type) {
	case *syntax.Assign:
		c.assign(e, false)
		return
	case *syntax.Unary:
		if e.Op == "++" || e.Op == "--" {
			c.assign(asAssignment(e), false)
			return
		}
	case *syntax.Binary:
		if e.Op == "," {
			c.effect(e.X)
			c.effect(e.Y)
			return
		}
	}
	if x := c.operand(e); x.place != nil && x.typ.Volatile && x.typ.Lanes() > 0 {
		c.saved(c.load(x, e.Position()))
	}
}

// integer compiles an expression of any integer type to an I64.
func (c *compiler) integer(e syntax.Expr, what string) ir.Expr {
	return c.toInt64(c.value(e), e.Position(), what)
}

func (c *compiler) toInt64(x operand, pos source.Pos, what string) ir.Expr {
	if x.typ.Kind != types.Integer {
		panic(c.errorf(pos, "%s must be an integer, not '%s'", what, x.typ))
	}
	return resize(ir.I64, x.expr(), x.typ.Promoted().Unsigned)
}

func (c *compiler) foldingVariables(compile func()) {
	before := c.foldVariables
	c.foldVariables = true
	compile()
	c.foldVariables = before
}

// constant returns the value of an integer constant expression.
func (c *compiler) constant(e syntax.Expr) int64 {
	var value ir.Expr
	code := c.capture(func() { c.foldingVariables(func() { value = c.integer(e, "this constant") }) })
	n, isConst := ir.IntValue(value)
	if !isConst || len(code) > 0 {
		panic(c.errorf(e.Position(), "expression is not an integer constant expression"))
	}
	return n
}

// condition compiles e to an I32 that is not 0 if e is true.
func (c *compiler) condition(e syntax.Expr) ir.Expr {
	x := c.value(e)
	if x.typ.Kind == types.Integer && x.expr().Type() == ir.I32 {
		return x.expr()
	}
	return c.truth(x, e.Position())
}

// truth returns 1 if x is not zero, else 0.
func (c *compiler) truth(x operand, pos source.Pos) ir.Expr {
	if x.typ.Kind == types.Vector && c.options.IsOpenCL {
		panic(c.report(diag.Unsupported, pos, "use select, any or all, or the operators & and |", "a vector as a condition is not supported"))
	}
	if !x.typ.IsArithmetic() && x.typ.Kind != types.Pointer {
		panic(c.errorf(pos, "a condition must be a number or a pointer, not '%s'", x.typ))
	}
	holds := ir.Expr(ir.Int32(0))
	for _, lane := range x.lanes {
		holds = binary(ir.Or, holds, nonZero(lane))
	}
	return holds
}

func nonZero(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Binary:
		if e.Op.IsComparison() {
			return e
		}
	case *ir.Unary:
		if e.Op == ir.Not {
			return e
		}
	case *ir.FuncAddr:
		return ir.Int32(1)
	}
	return binary(ir.Ne, e, ir.Zero(e.Type()))
}

func (c *compiler) unaryExpr(e *syntax.Unary) operand {
	switch e.Op {
	case "*":
		return c.dereference(e)
	case "&":
		x := c.addressable(e)
		if x.typ.Kind == types.Func {
			return c.load(x, e.Pos)
		}
		return scalar(types.PointerTo(x.typ), x.address())
	case "!":
		return scalar(types.Int, unary(ir.Not, c.condition(e.X)))
	case "++", "--":
		if !e.Postfix {
			return c.assign(asAssignment(e), true)
		}
		dst := c.assignable(e.X, e.Pos)
		old := c.saved(c.load(dst, e.Pos))
		c.store(dst, c.convert(c.operate(e.Op[:1], old, intConst(types.Int, 1), e.Pos), dst.typ, e.Pos))
		return old
	case "sizeof", "_Alignof":
		if name, ok := e.X.(*syntax.Ident); ok && e.Op == "_Alignof" {
			if sym := c.scope.lookUp(name.Name); sym != nil && sym.v != nil {
				return intConst(types.ULong, sym.v.Type.Align)
			}
		}
		return c.query(e.Op, c.typeOf(e.X), e.Pos)
	case "__real__", "__imag__":
		return c.complexPart(e)
	}
	x := c.value(e.X)
	isComplex := x.typ.Kind == types.Complex
	if !x.typ.IsArithmetic() && x.typ.Kind != types.Vector || e.Op == "~" && x.typ.Lane().Kind == types.Real && !isComplex {
		panic(c.errorf(e.Pos, "invalid argument type '%s' to unary '%s'", x.typ, e.Op))
	}
	result := operand{typ: x.typ.Promoted(), lanes: x.lanes}
	apply := func(op ir.Op) func(ir.Expr) ir.Expr {
		return func(lane ir.Expr) ir.Expr { return wrapped(result.typ, unary(op, lane)) }
	}
	switch {
	case x.typ.Lane().Kind == types.Half && e.Op == "-":
		result.lanes = mapLanes(x.lanes, func(lane ir.Expr) ir.Expr { return binary(ir.Xor, lane, ir.Int32(halfSign)) })
	case e.Op == "-":
		result.lanes = mapLanes(x.lanes, apply(ir.Neg))
	case e.Op == "~" && isComplex:
		result.lanes = []ir.Expr{x.lanes[0], apply(ir.Neg)(x.lanes[1])}
	case e.Op == "~":
		result.lanes = mapLanes(x.lanes, apply(ir.Compl))
	}
	return result
}

func (c *compiler) complexPart(e *syntax.Unary) operand {
	x, isReal := c.operand(e.X), e.Op == "__real__"
	switch {
	case x.typ.Kind == types.Complex && isReal:
		return c.lane(x, ir.Int64(0), e.Pos)
	case x.typ.Kind == types.Complex:
		return c.lane(x, ir.Int64(1), e.Pos)
	case !x.typ.IsArithmetic():
		panic(c.errorf(e.Pos, "invalid argument type '%s' to %s", x.typ, e.Op))
	case isReal:
		return x
	}
	return scalar(x.typ, ir.Zero(x.typ.Scalar()))
}

func (c *compiler) query(op string, t *types.Type, pos source.Pos) operand {
	switch {
	case t.Kind != types.Void && !c.isComplete(t):
		panic(c.errorf(pos, "invalid application of '%s' to incomplete type '%s'", op, t))
	case op == "sizeof":
		return scalar(types.ULong, t.SizeExpr())
	}
	return intConst(types.ULong, t.Align())
}

func (c *compiler) binaryExpr(e *syntax.Binary) operand {
	switch e.Op {
	case ",":
		c.effect(e.X)
		return c.value(e.Y)
	case "&&", "||":
		return scalar(types.Int, c.logical(e))
	}
	return c.operate(e.Op, c.value(e.X), c.value(e.Y), e.Pos)
}

func (c *compiler) logical(e *syntax.Binary) ir.Expr {
	test := c.condition(e.X)
	var second ir.Expr
	code := c.capture(func() { second = nonZero(c.condition(e.Y)) })
	then, otherwise := arm{code, scalar(types.Int, second)}, arm{value: intConst(types.Int, 0)}
	if e.Op == "||" {
		then, otherwise = arm{value: intConst(types.Int, 1)}, then
	}
	return c.branch(test, then, otherwise, e.Pos).expr()
}

// An arm is a value with the statements that must run before it.
type arm struct {
	code  []ir.Stmt
	value operand
}

// branch runs one of two arms of one type, and returns its value.
func (c *compiler) branch(test ir.Expr, then, otherwise arm, pos source.Pos) operand {
	t := then.value.typ
	if zero, isConst := isZero(test); isConst {
		if zero {
			then, otherwise = otherwise, then
		}
		if !ir.Contains[*ir.Label](otherwise.code) {
			c.emit(then.code...)
			return then.value
		}
		test = ir.Int32(1)
	}
	if len(then.code)+len(otherwise.code) == 0 && t.Lanes() == 1 {
		return scalar(t, choose(test, then.value.expr(), otherwise.value.expr()))
	}
	result := noValue
	if t.Kind != types.Void {
		result = c.temporary(t, pos)
		result.place.isValue = true
		for _, a := range []*arm{&then, &otherwise} {
			a.code = append(a.code, c.capture(func() { c.store(result, a.value) })...)
		}
	}
	c.emit(&ir.If{At: c.fn.at, Cond: test, Then: then.code, Else: otherwise.code})
	return c.load(result, pos)
}

func (c *compiler) conditional(e *syntax.Cond) operand {
	var test ir.Expr
	var then, otherwise arm
	if e.Then == nil {
		then.value = c.saved(c.value(e.If))
		test = c.truth(then.value, e.Pos)
	} else {
		test = c.condition(e.If)
		then.code = c.capture(func() { then.value = c.value(e.Then) })
	}
	otherwise.code = c.capture(func() { otherwise.value = c.value(e.Else) })
	t := c.mergedType(then.value, otherwise.value, e.Pos)
	for _, a := range []*arm{&then, &otherwise} {
		a.code = append(a.code, c.capture(func() { a.value = c.convert(a.value, t, e.Pos) })...)
	}
	return c.branch(test, then, otherwise, e.Pos)
}

// mergedType returns the type of a conditional expression with these two arms.
func (c *compiler) mergedType(x, y operand, pos source.Pos) *types.Type {
	isNull := func(x operand) bool {
		zero, _ := isZero(x.expr())
		return zero && x.typ.Elem.Kind == types.Void
	}
	switch a, b := x.typ, y.typ; {
	case a.Kind == types.Void || b.Kind == types.Void:
		return types.VoidType
	case a.IsArithmetic() && b.IsArithmetic():
		return types.Common(a, b)
	case a.Kind == types.Pointer && b.Kind == types.Pointer:
		if isNull(x) || b.Elem.Kind == types.Void && !isNull(y) {
			return b
		}
		return a
	case a.Kind == types.Vector && b.Kind == types.Vector:
		return vectorType(operators["+"], a, b)
	case a.Kind == types.Pointer && b.Kind == types.Integer, a.Kind == types.Vector && b.Lanes() > 0, types.Compatible(a, b):
		return a
	case b.Kind == types.Pointer && a.Kind == types.Integer, b.Kind == types.Vector && a.Lanes() > 0:
		return b
	}
	panic(c.errorf(pos, "incompatible operand types ('%s' and '%s')", x.typ, y.typ))
}

func asAssignment(e *syntax.Unary) *syntax.Assign {
	return &syntax.Assign{At: e.At, Op: e.Op[:1], X: e.X, Y: &syntax.Literal{At: e.At, Text: "1"}}
}

func (c *compiler) assignable(e syntax.Expr, pos source.Pos) operand {
	x := c.operand(e)
	switch {
	case x.place == nil || x.place.isValue || x.typ.Kind == types.Void:
		panic(c.errorf(pos, "expression is not assignable"))
	case x.typ.Kind == types.Array:
		panic(c.errorf(pos, "array type '%s' is not assignable", x.typ))
	case x.typ.Const:
		panic(c.errorf(pos, "cannot assign to '%s', which has const-qualified type '%s'", syntax.Spell(e), x.typ))
	}
	return x
}

func (c *compiler) assign(e *syntax.Assign, wanted bool) operand {
	dst := c.assignable(e.X, e.Pos)
	value := c.value(e.Y)
	if e.Op != "" {
		value = c.operate(e.Op, c.load(dst, e.Pos), value, e.Pos)
	}
	value = c.convertImplicitly(value, dst.typ, e.Pos)
	if wanted {
		value = c.saved(value)
	}
	c.store(dst, value)
	if f := dst.place.bitField; f != nil {
		return bitFieldValue(f, toBits(value.expr()))
	}
	return value
}

func (c *compiler) stmtExpr(e *syntax.StmtExpr) operand {
	result, outer := noValue, c.fn.at
	if c.fn.Func == nil {
		panic(c.errorf(e.Pos, "a statement expression is allowed only inside a function"))
	}
	fold := c.foldVariables
	c.foldVariables = false
	c.inScope(e.End.Line, func() {
		items, last := e.Items, (*syntax.ExprStmt)(nil)
		if n := len(items) - 1; n >= 0 {
			final := items[n]
			if labeled, ok := final.(*syntax.Labeled); ok {
				items = append(items[:n:n], &syntax.Labeled{Ident: labeled.Ident, Body: &syntax.ExprStmt{At: labeled.At}}, labeled.Body)
				final = labeled.Body
			}
			if last, _ = final.(*syntax.ExprStmt); last != nil {
				items = items[:len(items)-1]
			}
		}
		c.stmts(items)
		if last != nil && last.X != nil {
			result = c.saved(c.value(last.X))
		}
	})
	c.fn.at, c.foldVariables = outer, fold
	return result
}

func (c *compiler) generic(e *syntax.Generic) operand {
	t := c.typeOf(e.X).Decayed()
	var chosen syntax.Expr
	for _, choice := range e.Choices {
		if choice.Type == nil && chosen == nil || choice.Type != nil && types.Compatible(t, c.typeName(choice.Type)) {
			chosen = choice.Value
		}
	}
	if chosen == nil {
		panic(c.errorf(e.Pos, "no association of _Generic matches type '%s'", t))
	}
	return c.operand(chosen)
}
