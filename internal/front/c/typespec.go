package c

import (
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/ir"
	"swsim/internal/ir/clabi"
)

// Limits on a type. Types that each hold two of the last would otherwise grow exponentially.
const (
	MaxObjectSize = 1 << 40 // bytes
	MaxMembers    = 1 << 16 // with those of its members
	MaxParameters = 1 << 16 // with those of its parameters
)

// basicTypes is keyed by sorted keywords, less any "int" or "signed" that changes nothing.
var basicTypes = map[string]*types.Type{
	"": types.Int, "void": types.VoidType, "_Bool": types.Bool,
	"char": types.Char, "char signed": types.SChar, "char unsigned": types.UChar,
	"short": types.Short, "short unsigned": types.UShort, "unsigned": types.UInt,
	"long": types.Long, "long unsigned": types.ULong,
	"long long": types.LongLong, "long long unsigned": types.ULongLong,
	"float": types.Float, "double": types.Double, "double long": types.LongDouble,
	"_Float16": types.Float16, "_Float32": types.Float, "_Float64": types.Double, "_Float32x": types.Double,
}

var refusedSizes = map[string]int64{
	"__int128": 16, "_Float128": 16, "_Float64x": 16, "_Float128x": 16,
	"__bf16": 2, "_Decimal32": 4, "_Decimal64": 8, "_Decimal128": 16, "_Imaginary": 8,
}

func (c *compiler) basicType(s *syntax.Specs) *types.Type {
	var words []string
	for _, word := range s.Words {
		if size := refusedSizes[word]; size != 0 {
			return types.Refuse(word, size)
		}
		if word != "int" && word != "_Complex" && (word != "signed" || slices.Contains(s.Words, "char")) {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	t := basicTypes[strings.Join(words, " ")]
	if t == nil || t.Kind != types.Integer && slices.Contains(s.Words, "int") {
		panic(c.errorf(s.Pos, "'%s' is not a type", strings.Join(s.Words, " ")))
	}
	if t == types.LongDouble {
		c.noteLongDouble(s.Pos)
	}
	switch {
	case !slices.Contains(s.Words, "_Complex"):
		return t
	case t == types.Float16:
		return types.Refuse("_Float16 _Complex", 2*t.Size())
	case len(s.Words) == 1:
		return types.ComplexOf(types.Double)
	}
	return types.ComplexOf(t)
}

func (c *compiler) noteLongDouble(pos source.Pos) {
	if !syntax.InLibrary(pos) && !c.notedLongDouble {
		c.notedLongDouble = true
		c.diags.Reportf(diag.Note, diag.Unsupported, pos, "long double has the size and precision of double in swsim")
	}
}

func (c *compiler) specType(s *syntax.Specs) *types.Type {
	var t *types.Type
	switch {
	case s.Typedef != nil:
		sym := c.scope.lookUp(s.Typedef.Name)
		if sym != nil && sym.kind == brokenSymbol {
			panic(&failure{sym.reason})
		}
		if sym == nil || sym.kind != typedefSymbol {
			panic(c.errorf(s.Typedef.Pos, "unknown type name '%s'", s.Typedef.Name))
		}
		t = sym.typ
	case s.Record != nil:
		t = c.recordType(s.Record)
	case s.Enum != nil:
		t = c.enumType(s.Enum, findAttribute(s.Attributes, "packed") != nil)
	case s.TypeOf != nil:
		t = c.typeOf(s.TypeOf)
	case s.TypeName != nil:
		t = c.typeName(s.TypeName)
	default:
		t = c.basicType(s)
	}
	space := addressSpace(s.Attributes)
	return t.Qualified(s.Const || space == clabi.Constant, s.Volatile).In(space)
}

// typeOf returns the type of an expression, which runs only if the type is variable.
func (c *compiler) typeOf(e syntax.Expr) (t *types.Type) {
	uses := len(c.owner.uses)
	code := c.capture(func() { t = c.operand(e).typ })
	if t.IsVariable() {
		c.emit(code...)
	} else {
		c.forgetCalls(uses)
	}
	return t
}

func (c *compiler) typeName(n *syntax.TypeName) *types.Type {
	t, attributes := c.declaredType(c.specType(n.Specs), n.Specs, n.Declarator)
	return c.alignedType(t, attributes)
}

// declaredType returns the type that d gives its name, and all its attributes.
func (c *compiler) declaredType(t *types.Type, specs *syntax.Specs, d *syntax.Declarator) (*types.Type, []syntax.Attribute) {
	attributes := slices.Concat(specs.Attributes, d.Attributes)
	c.refuseAttributes(attributes)
	t = c.resizedType(t, attributes)
	for _, step := range d.Derived {
		switch step.Kind {
		case syntax.PointerTo:
			t = types.PointerTo(t).Qualified(step.Const, step.Volatile)
		case syntax.ArrayOf:
			t = c.arrayType(t, step.Len, d.Pos)
		case syntax.FuncReturning:
			if t.Kind == types.Array || t.Kind == types.Func {
				panic(c.errorf(d.Pos, "a function cannot return type '%s'", t))
			}
			t = c.funcType(t, step)
		}
	}
	return t, attributes
}

func (c *compiler) arrayType(elem *types.Type, length syntax.Expr, pos source.Pos) *types.Type {
	if elem.Kind == types.Func || !c.isComplete(elem) && (elem.Kind != types.Array || !c.fn.inPrototype) {
		panic(c.errorf(pos, "array has incomplete element type '%s'", elem))
	}
	if length == nil {
		return types.ArrayOf(elem, nil)
	}
	var extent ir.Expr
	c.foldingVariables(func() { extent = c.integer(length, "the size of an array") })
	switch n, isConst := ir.IntValue(extent); {
	case !isConst && c.scope.parent == nil:
		panic(c.errorf(length.Position(), "the size of an array at file scope must be a constant"))
	case !isConst:
		extent = c.save(extent)
	case n < 0:
		panic(c.errorf(length.Position(), "array has a negative size"))
	case n > MaxObjectSize/max(elem.Size(), 1):
		panic(c.report(diag.Limit, length.Position(), "", "array is larger than the limit of %d GB", MaxObjectSize>>30))
	}
	return types.ArrayOf(elem, extent)
}

func (c *compiler) funcType(result *types.Type, step syntax.Derived) *types.Type {
	t := types.FuncReturning(result.Unqualified())
	t.Prototype, t.Variadic = step.Params != nil, step.Variadic
	// A parameter may be the bound of a later one, and that code runs only in a definition.
	fn := c.fn
	c.fn = newFunction(nil)
	c.fn.inPrototype = true
	c.inScope(0, func() {
		count := result.Parameters()
		for _, param := range step.Params {
			paramType := c.paramType(c.specType(param.Specs), param.Specs, param.Declarator)
			if paramType.Kind == types.Void && len(step.Params) == 1 && param.Declarator.Name == "" {
				break
			}
			if paramType.Kind == types.Void {
				panic(c.errorf(param.Pos, "a parameter cannot have type 'void'"))
			}
			if count += 1 + paramType.Parameters(); count > MaxParameters {
				panic(c.report(diag.Limit, param.Pos, "", "a function has more than the limit of %d parameters, with those of its parameters", MaxParameters))
			}
			t.Params = append(t.Params, paramType)
			c.scope.set(param.Declarator.Name, &symbol{typ: paramType, v: &ir.Var{Type: ir.TypeOf(paramType.Scalar())}})
		}
	})
	c.fn = fn
	return t
}

func (c *compiler) paramType(base *types.Type, specs *syntax.Specs, d *syntax.Declarator) *types.Type {
	if last := len(d.Derived) - 1; last >= 0 && d.Derived[last].Kind == syntax.ArrayOf {
		if bound := d.Derived[last].Len; bound != nil && !c.fn.inPrototype {
			c.foldingVariables(func() { c.fn.extents[d.Name] = c.save(c.integer(bound, "the size of an array")) })
		}
		adjusted := *d
		adjusted.Derived = append(slices.Clone(d.Derived[:last]), syntax.Derived{Kind: syntax.PointerTo})
		d = &adjusted
	}
	t, _ := c.declaredType(base, specs, d)
	return t.Decayed()
}
