package syntax

import (
	"slices"
	"strconv"
)

var typeKeywords = []struct {
	words string
	base  BaseType
}{
	{"integer", Integer}, {"real", Real}, {"double precision", DoublePrecision}, {"complex", Complex},
	{"double complex", DoubleComplex}, {"logical", Logical}, {"character", Character}, {"byte", Integer},
	{"type (", Derived}, {"class (", Class},
}

// typeEnd returns the offset after the type that starts at i, or -1.
func (p *parser) typeEnd(i int) int {
	for _, t := range typeKeywords {
		end := p.match(i, t.words)
		if end < 0 {
			continue
		}
		if t.base >= Derived {
			end--
		}
		if end = p.skip(end); p.byteAt(end) == '*' {
			if end = p.skip(end + 1); isDigit(p.byteAt(end)) {
				return p.digitsEnd(end)
			}
		}
		if p.byteAt(end) == '(' {
			return p.groupEnd(end)
		}
		return end
	}
	return -1
}

func (p *parser) seesType() bool { return p.typeEnd(p.i) >= 0 }

// typeSpec = keyword [ "*" size | selector ] | ( "type" | "class" ) "(" name ")"
func (p *parser) typeSpec() *TypeSpec {
	t := p.typeKeyword()
	if t.Base < Derived {
		p.typeParameters(t)
		return t
	}
	if !p.accept("*") {
		if inner := p.bareType(); inner.Base == Derived {
			t.Name = inner.Name
		} else {
			t = inner
		}
	}
	p.expect(")")
	return t
}

func (p *parser) typeKeyword() *TypeSpec {
	t := &TypeSpec{At: p.at()}
	for _, k := range typeKeywords {
		if p.accept(k.words) {
			if t.Base = k.base; k.words == "byte" {
				t.Size = 1
			}
			return t
		}
	}
	p.expected("a type")
	return nil
}

func (p *parser) typeParameters(t *TypeSpec) {
	switch {
	case t.Base == Character && p.accept("*"):
		t.Len = p.starLength()
	case p.accept("*"):
		start := p.i
		if t.Size, _ = strconv.Atoi(p.digits()); t.Size == 0 {
			p.failAt(start, "no type has the size 0")
		}
	case p.peek() == '(':
		group(p, func() *Name {
			start, keyword := p.i, p.keyword()
			isLen := t.Base == Character && (keyword == nil && t.Len == nil || keyword != nil && keyword.Name == "len")
			switch {
			case isLen && t.Len == nil:
				t.Len = p.length()
			case !isLen && t.Kind == nil && (keyword == nil || keyword.Name == "kind"):
				t.Kind = p.expr()
			default:
				p.failAt(start, "this type has no such parameter, or has it already")
			}
			return keyword
		})
	}
}

// length = expr | "*" | ":"
func (p *parser) length() Expr {
	if at := p.at(); p.accept(":") {
		return &Range{At: at}
	}
	return p.exprOrStar()
}

// starLength = digits | "(" length ")"
func (p *parser) starLength() Expr {
	if p.peek() == '(' {
		return inParens(p, p.length)
	}
	return &IntLit{At: p.at(), Digits: p.digits()}
}

// bareType parses a type in a place where a derived one is just its name.
func (p *parser) bareType() *TypeSpec {
	p.enter()
	defer p.leave()
	if p.typeEnd(p.i) >= p.nameEnd(p.i) {
		return p.typeSpec()
	}
	t := &TypeSpec{At: p.at(), Base: Derived, Name: p.name()}
	p.refuseTypeParameters()
	return t
}

func (p *parser) refuseTypeParameters() {
	if p.peek() == '(' {
		p.unsupported(p.i, "parameterized derived types are")
	}
}

// leadingType = [ bareType "::" ]
func (p *parser) leadingType() *TypeSpec {
	if end := p.typeEnd(p.i); !p.seesNameThen("::") && (end < 0 || p.match(p.skip(end), "::") < 0) {
		return nil
	}
	t := p.bareType()
	p.expect("::")
	return t
}

// implicit = "implicit" ( "none" [ "(" [ names ] ")" ] | type "(" letters ")" { "," type "(" letters ")" } )
func (p *parser) implicit() Stmt {
	s := &Implicit{Head: p.head}
	if p.accept("none") {
		if s.None = true; p.peek() == '(' && !p.accept("( )") {
			s.None = slices.ContainsFunc(group(p, p.name), func(word *Name) bool { return word.Name == "type" })
		}
		return s
	}
	list(p, func() *TypeSpec {
		var t *TypeSpec
		// In "real (a-h)" the parentheses hold letters and not a kind.
		if end := p.typeEnd(p.i); end >= 0 && p.byteAt(p.skip(end)) != '(' {
			if t = p.typeKeyword(); t.Base >= Derived {
				p.failAt(end, "expected letters in parentheses after the type")
			}
		} else {
			t = p.typeSpec()
		}
		s.Rules = append(s.Rules, group(p, func() ImplicitRule { return p.letterRange(t) })...)
		return t
	})
	return s
}

func (p *parser) letterRange(t *TypeSpec) ImplicitRule {
	start := p.i
	from := p.name().Name
	to := from
	if p.accept("-") {
		to = p.name().Name
	}
	if len(from) != 1 || len(to) != 1 || from > to {
		p.failAt(start, "expected a letter, or two in alphabetical order")
	}
	return ImplicitRule{t, from[0], to[0]}
}
