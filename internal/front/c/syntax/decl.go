package syntax

import (
	"slices"
	"strings"

	"swsim/internal/diag"
)

// MaxDerived is the most pointers, arrays and functions in one declarator.
const MaxDerived = 100

type specifierKind uint8

const (
	typeWord specifierKind = iota + 1
	otherSpecifier
)

var specifiers = func() map[string]specifierKind {
	table := map[string]specifierKind{}
	for _, word := range strings.Fields(`void char short int long float double signed unsigned _Bool _Complex _Imaginary __int128
		_Float16 __bf16 _Float32 _Float64 _Float128 _Float32x _Float64x _Float128x _Decimal32 _Decimal64 _Decimal128`) {
		table[word] = typeWord
	}
	for _, word := range strings.Fields(`typedef extern static auto register __thread inline _Noreturn const volatile restrict _Atomic
		struct union enum typeof __auto_type _Alignas __attribute__`) {
		table[word] = otherSpecifier
	}
	return table
}()

func (p *parser) startsSpecs(ahead int) bool {
	text := p.peek(ahead).text
	return specifiers[text] != 0 || p.typedefs[text]
}

// external = declaration | pragma | asm ";" .
func (p *parser) external() Stmt {
	switch {
	case p.peek(0).isPragma():
		return p.pragma()
	case p.is("asm"):
		return p.stmt()
	}
	return p.declaration()
}

// declaration = specs [ initDeclarator { "," initDeclarator } ] ";" | funcDef | staticAssert .
func (p *parser) declaration() Stmt {
	if p.is("_Static_assert") {
		return p.staticAssert()
	}
	decl := &Decl{Specs: p.specs()}
	for more := !p.is(";"); more; more = p.accept(",") {
		d := p.namedDeclarator()
		p.bind(d.Name, decl.Storage == "typedef")
		if signature := d.Signature(); signature != nil && decl.Declarators == nil && (p.is("{") || signature.Names != nil && p.startsSpecs(0)) {
			return p.funcDef(TypeName{decl.Specs, d})
		}
		if p.accept("=") {
			d.Init = p.initializer()
		}
		decl.Declarators = append(decl.Declarators, d)
	}
	p.want(";")
	return decl
}

// Signature returns the parameters of d if it declares a function, or else nil.
func (d *Declarator) Signature() *Derived {
	if last := len(d.Derived) - 1; last >= 0 && d.Derived[last].Kind == FuncReturning {
		return &d.Derived[last]
	}
	return nil
}

// funcDef = specs declarator { declaration } block .
func (p *parser) funcDef(head TypeName) Stmt {
	defer p.leave(p.enter())
	defer p.closeScope(len(p.hidden))
	f := &FuncDef{TypeName: head}
	for _, param := range head.Declarator.Signature().Params {
		p.bind(param.Declarator.Name, false)
	}
	for p.startsSpecs(0) {
		f.OldParams = append(f.OldParams, &Decl{p.specs(), list(p, p.namedDeclarator)})
		p.want(";")
	}
	f.Body = p.block()
	return f
}

// staticAssert = "_Static_assert" "(" conditional [ "," string ] ")" ";" .
func (p *parser) staticAssert() Stmt {
	s := &StaticAssert{At: At{p.next().pos}}
	p.want("(")
	if s.Cond = p.conditional(); p.accept(",") {
		s.Message = p.stringLiteral().Text
	}
	p.want(")")
	p.want(";")
	return s
}

// specs parses specifiers. With implicit int there may be none.
func (p *parser) specs() *Specs {
	defer p.leave(p.enter())
	s := &Specs{At: p.here()}
	for hasType := false; ; {
		switch text := p.peek(0).text; {
		case p.qualifier(s):
		case text == "typedef" || text == "extern" || text == "static":
			s.Storage = p.next().text
		case text == "auto" || text == "register" || text == "_Noreturn" || text == "inline" || text == "__thread":
			s.Inline, s.Thread = s.Inline || text == "inline", s.Thread || text == "__thread"
			p.next()
		case text == "_Alignas":
			name := Ident{At{p.next().pos}, "aligned"}
			amount, t := p.exprOrType()
			if t != nil {
				amount = &TypeQuery{name.At, "_Alignof", t}
			}
			s.Attributes = append(s.Attributes, Attribute{name, []Expr{amount}})
		case specifiers[text] == typeWord && (!hasType || s.Words != nil):
			s.Words, hasType = append(s.Words, p.next().text), true
		case specifiers[text] != 0 && hasType:
			p.expected("';'")
		case specifiers[text] != 0 || p.typedefs[text] && !hasType:
			p.namedType(s)
			hasType = true
		case !hasType && p.isIdent(0) && (p.isIdent(1) || p.peek(1).text == "*" || specifiers[p.peek(1).text] == typeWord):
			p.unknownType()
		default:
			return s
		}
	}
}

// qualifier parses a qualifier or attributes, if one comes next.
func (p *parser) qualifier(s *Specs) bool {
	switch {
	case p.accept("const"):
		s.Const = true
	case p.accept("volatile"):
		s.Volatile = true
	case p.accept("restrict"):
	case p.is("_Atomic"):
		p.abort(diag.Unsupported, p.peek(0).pos, "_Atomic is not supported")
	case p.is("__attribute__"):
		s.Attributes = p.attributes(s.Attributes)
	default:
		return false
	}
	return true
}

// namedType = record | enum | "typeof" exprOrType | "__auto_type" | typedef name .
func (p *parser) namedType(s *Specs) {
	switch {
	case p.is("struct") || p.is("union"):
		s.Record = p.record()
	case p.is("enum"):
		s.Enum = p.enum(s)
	case p.accept("typeof"):
		s.TypeOf, s.TypeName = p.exprOrType()
	case p.accept("__auto_type"):
		start := p.at
		p.ident()
		at := At{p.want("=").pos}
		s.TypeOf, p.at = &Binary{at, ",", &Literal{at, NumberLiteral, "0"}, p.assignment()}, start // an array decays
	default:
		name := p.ident()
		s.Typedef = &name
	}
}

// exprOrType = "(" ( expr | typeName ) ")" .
func (p *parser) exprOrType() (Expr, *TypeName) {
	if p.startsCast() {
		return nil, parenthesized(p, p.typeName)
	}
	return parenthesized(p, p.expr), nil
}

// attributes = { "__attribute__" "(" "(" { [ word [ "(" arguments ")" ] ] "," } ")" ")" } .
func (p *parser) attributes(attributes []Attribute) []Attribute {
	for p.accept("__attribute__") {
		p.want("(")
		p.want("(")
		for more := true; more; more = p.accept(",") {
			if p.is(",") || p.is(")") {
				continue
			}
			a := Attribute{Ident: Ident{p.here(), strings.Trim(p.next().text, "_")}}
			if p.is("(") {
				a.Args = parenthesized(p, p.arguments)
			}
			attributes = append(attributes, a)
		}
		p.want(")")
		p.want(")")
	}
	return attributes
}

// tag parses the name of a structure, union or enumeration, which one with a body may lack.
func (p *parser) tag() string {
	if p.is("{") {
		return ""
	}
	return p.ident().Name
}

// record = ( "struct" | "union" ) attributes tag [ "{" { member } "}" attributes ] .
func (p *parser) record() *Record {
	r := &Record{At: p.here(), Union: p.next().text == "union", Attributes: p.attributes(nil), Tag: p.tag(), Defined: p.accept("{")}
	if !r.Defined {
		return r
	}
	for !p.is("}") && p.peek(0).kind != endOfFile {
		if !p.accept(";") {
			r.Members = append(r.Members, p.member())
		}
	}
	p.want("}")
	r.Attributes = p.attributes(r.Attributes)
	return r
}

// member = specs [ field { "," field } ] ";" | staticAssert | pragma .
func (p *parser) member() Stmt {
	switch {
	case p.is("_Static_assert"):
		return p.staticAssert()
	case p.is(pragmaMarker + "pack"):
		return p.pragma()
	}
	decl := &Decl{Specs: p.specs()}
	if !p.is(";") {
		decl.Declarators = list(p, p.field)
	}
	if !p.is("}") {
		p.want(";")
	}
	return decl
}

// field = declarator | [ declarator ] ":" conditional attributes .
func (p *parser) field() *Declarator {
	d := &Declarator{Ident: Ident{At: p.here()}}
	if !p.is(":") {
		d = p.namedDeclarator()
	}
	if p.accept(":") {
		d.Width, d.Attributes = p.conditional(), p.attributes(d.Attributes)
	}
	return d
}

// enum = "enum" attributes tag [ "{" { name attributes [ "=" conditional ] "," } "}" ] .
func (p *parser) enum(s *Specs) *Enum {
	e := &Enum{At: At{p.next().pos}}
	s.Attributes = p.attributes(s.Attributes)
	if e.Tag = p.tag(); !p.accept("{") {
		return e
	}
	for more := true; more; more = p.accept(",") && !p.is("}") {
		d := &Declarator{Ident: p.ident(), Attributes: p.attributes(nil)}
		if p.accept("=") {
			d.Init = p.conditional()
		}
		p.bind(d.Name, false)
		e.Constants = append(e.Constants, d)
	}
	p.want("}")
	return e
}

// typeName = specs declarator , with or without a name.
func (p *parser) typeName() *TypeName {
	if !p.startsSpecs(0) && p.isIdent(0) {
		p.unknownType()
	} else if !p.startsSpecs(0) {
		p.expected("a type")
	}
	return &TypeName{p.specs(), p.declarator(false)}
}

func (p *parser) namedDeclarator() *Declarator { return p.declarator(true) }

// declarator = derivations [ "asm" "(" string ")" ] attributes .
func (p *parser) declarator(needsName bool) *Declarator {
	d := &Declarator{Ident: Ident{At: p.here()}}
	if d.Derived = p.derivations(d, needsName); len(d.Derived) > MaxDerived {
		p.abort(diag.Limit, d.Pos, "a declarator has more than the limit of %d parts", MaxDerived)
	}
	if d.Attributes = p.attributes(d.Attributes); p.accept("asm") {
		d.LinkName = parenthesized(p, p.stringLiteral)
	}
	d.Attributes = p.attributes(d.Attributes)
	return d
}

// derivations = { "*" { qualifier } } [ name | "(" derivations ")" ] { "[" bound "]" | "(" params ")" } .
func (p *parser) derivations(d *Declarator, needsName bool) []Derived {
	defer p.leave(p.enter())
	var pointers, inner, suffixes []Derived
	for d.Attributes = p.attributes(d.Attributes); p.accept("*"); {
		var s Specs
		for p.qualifier(&s) {
		}
		pointers = append(pointers, Derived{Kind: PointerTo, Const: s.Const, Volatile: s.Volatile})
		d.Attributes = append(d.Attributes, s.Attributes...)
	}
	after := p.peek(1).text
	switch {
	case p.is("(") && (needsName || after == "__attribute__" || after != ")" && !p.startsSpecs(1)):
		inner = parenthesized(p, func() []Derived { return p.derivations(d, needsName) })
	case needsName || p.isIdent(0):
		d.Ident = p.ident()
	}
	for p.is("[") || p.is("(") {
		if p.accept("[") {
			suffixes = append(suffixes, p.bound())
		} else {
			suffixes = append(suffixes, parenthesized(p, p.params))
		}
	}
	slices.Reverse(suffixes)
	return slices.Concat(pointers, suffixes, inner)
}

// bound = { qualifier | "static" } [ "*" | expr ] "]" .
func (p *parser) bound() Derived {
	for p.accept("static") || p.qualifier(new(Specs)) {
	}
	if p.peek(1).text == "]" {
		p.accept("*")
	}
	return Derived{Kind: ArrayOf, Len: p.optionalExpr("]")}
}

// params = [ names | typeName { "," typeName } [ "," "..." ] ] .
func (p *parser) params() Derived {
	defer p.closeScope(len(p.hidden))
	f := Derived{Kind: FuncReturning}
	if after := p.peek(1).text; p.isIdent(0) && !p.startsSpecs(0) && (after == "," || after == ")") {
		f.Names = list(p, p.ident)
		return f
	}
	for more := !p.is(")"); more; more = p.accept(",") {
		if f.Variadic = f.Params != nil && p.accept("..."); f.Variadic {
			break
		}
		param := p.typeName()
		p.bind(param.Declarator.Name, false)
		f.Params = append(f.Params, param)
	}
	return f
}
