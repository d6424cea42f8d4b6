package syntax

import "strings"

func unitForms() []form {
	return []form{
		{"abstract interface", func(p *parser) Stmt { return p.open("interface", &Interface{Head: p.head, Abstract: true}) }},
		{"block data", func(p *parser) Stmt { return p.namedUnit(BlockData, p.optionalName) }},
		{"contains", func(p *parser) Stmt { return p.divide("CONTAINS", "") }},
		{"entry", func(p *parser) Stmt { return &Entry{p.head, p.name(), p.signature()} }},
		{"enum", (*parser).enum},
		{"interface", (*parser).interfaceStmt},
		{"module", (*parser).module},
		{"program", func(p *parser) Stmt { return p.namedUnit(Program, p.name) }},
		{"submodule", (*parser).submodule},
		{"type", (*parser).typeDef},
	}
}

// openUnit marks the statement as the start of a unit, and lets parse fill that in.
func (p *parser) openUnit(kind UnitKind, parse func(*Unit)) Stmt {
	u := &Unit{At: p.head.At, Kind: kind, BadHeader: true}
	if kind != Program && kind != BlockData {
		u.Name = &Name{At: u.At}
	}
	o := p.open(kind.String(), nil)
	o.unit = u
	parse(u)
	p.expectEnd()
	if u.BadHeader = false; u.Name != nil {
		o.name = u.Name.Name
	}
	return o
}

func (p *parser) namedUnit(kind UnitKind, name func() *Name) Stmt {
	return p.openUnit(kind, func(u *Unit) { u.Name = name() })
}

// module = "module" name | "module procedure" names
func (p *parser) module() Stmt {
	switch {
	case p.place == inInterface && p.accept("procedure"):
		return &procedureList{p.head, p.names()}
	case p.place == afterContains && p.accept("procedure"):
		return p.openUnit(SeparateBody, func(u *Unit) {
			u.Separate = true
			u.Name = p.name()
		})
	}
	return p.namedUnit(Module, p.name)
}

// submodule = "submodule" "(" name [ ":" name ] ")" name
func (p *parser) submodule() Stmt {
	return p.openUnit(Submodule, func(u *Unit) {
		p.expect("(")
		u.Ancestor = p.name()
		if p.accept(":") {
			u.Parent = p.name()
		}
		p.expect(")")
		u.Name = p.name()
	})
}

var procedurePrefixes = []string{"recursive", "non_recursive", "pure", "impure", "elemental"}

// seesProcedure looks for SUBROUTINE or FUNCTION after any prefixes.
func (p *parser) seesProcedure() bool {
	i, typed := p.i, false
	for end := i; end >= 0; {
		i = p.skip(end)
		if end = p.typeEnd(i); end >= 0 {
			typed = true
		}
		for _, prefix := range procedurePrefixes {
			end = max(end, p.match(i, prefix))
		}
		if p.place == afterContains || p.place == inInterface {
			end = max(end, p.match(i, "module"))
		}
	}
	end := p.match(i, "function")
	if end < 0 || !typed {
		return end >= 0 || !typed && p.match(i, "subroutine") >= 0
	}
	// "real functions(10)" declares an array.
	name := p.skip(end)
	if end = p.skip(p.nameEnd(name)); end == name {
		return false
	}
	return !p.fixed || p.place != inBody && (p.byteAt(end) == '*' || p.byteAt(end) == '(' && !isDigit(p.byteAt(end+1)))
}

// procedure = { prefix | type } ( "subroutine" | "function" ) name [ "*" length ] signature
func (p *parser) procedure() Stmt {
	kind := Function
	if i := strings.Index(p.code, "subroutine"); i >= 0 && !strings.Contains(p.code[:i], "function") && !strings.Contains(p.code[:i], "(") {
		kind = Subroutine
	}
	return p.openUnit(kind, func(u *Unit) {
		for !p.accept(kind.String()) {
			switch {
			case p.accept("recursive"):
				u.Recursive = true
			case p.accept("module"):
				u.Separate = true
			case p.accept("pure"):
				u.Pure = true
			case p.accept("elemental"):
				u.Elemental = true
			case !p.accept("impure") && !p.accept("non_recursive"):
				u.Type = p.typeSpec()
			}
		}
		if u.Name = p.name(); u.Type != nil && p.peek() == '*' {
			p.typeParameters(u.Type)
		}
		u.Signature = p.signature()
	})
}

// signature = [ "(" [ dummy { "," dummy } ] ")" ] { "result" "(" name ")" | "bind" bind }
func (p *parser) signature() (s Signature) {
	if p.peek() == '(' && !p.accept("( )") {
		s.Params = group(p, func() *Name {
			if at := p.at(); p.accept("*") {
				return &Name{at, "*", "*"}
			}
			return p.name()
		})
	}
	for {
		switch {
		case s.Result == nil && p.accept("result"):
			s.Result = inParens(p, p.name)
		case s.Bind == nil && p.accept("bind"):
			s.Bind = p.bind()
		default:
			return s
		}
	}
}

// interfaceStmt = "interface" [ genericName ]
func (p *parser) interfaceStmt() Stmt {
	s := &Interface{Head: p.head}
	o := p.open("interface", s)
	if !p.atEnd() {
		s.Name = p.genericName()
		o.name = s.Name.Name
	}
	return o
}

// typeDef = "type" attributes [ "::" ] name
func (p *parser) typeDef() Stmt {
	if c := p.peek(); c == '*' || isDigit(c) || isQuote(c) {
		p.unsupported(p.start, "TYPE as an output statement is")
	}
	s := &TypeDef{Head: p.head, Name: &Name{At: p.head.At}}
	o := p.open("type", s)
	s.Attrs = p.attributes()
	p.accept("::")
	s.Name = p.name()
	o.name = s.Name.Name
	p.refuseTypeParameters()
	return o
}

// enum = "enum" "," "bind" "(" "c" ")"
func (p *parser) enum() Stmt {
	o := p.open("enum", &Enum{Head: p.head})
	p.expect(",")
	p.expect("bind")
	p.bind()
	return o
}
