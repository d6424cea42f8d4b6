package syntax

import (
	"strings"

	"modernc.org/cc/v4"

	"swsim/internal/diag"
)

func (p *parser) external(n *cc.ExternalDeclaration) Stmt {
	switch n.Case {
	case cc.ExternalDeclarationFuncDef:
		f := n.FunctionDefinition
		return p.funcDef(f.DeclarationSpecifiers, f.Declarator, f.DeclarationList, f.CompoundStatement)
	case cc.ExternalDeclarationDecl:
		return p.declaration(n.Declaration)
	case cc.ExternalDeclarationAsmStmt:
		return p.asm(n.AsmStatement.Asm)
	}
	return nil
}

func (p *parser) funcDef(specs *cc.DeclarationSpecifiers, name *cc.Declarator, oldParams *cc.DeclarationList, body *cc.CompoundStatement) *FuncDef {
	d := p.declarator(name)
	f := &FuncDef{TypeName: TypeName{p.specs(specs, d.At), d}, Body: p.block(body)}
	f.Body.Items = f.Body.Items[1:] // cc declares __func__
	for ; oldParams != nil; oldParams = oldParams.DeclarationList {
		if decl, ok := p.declaration(oldParams.Declaration).(*Decl); ok {
			f.OldParams = append(f.OldParams, decl)
		}
	}
	return f
}

func (p *parser) declaration(n *cc.Declaration) Stmt {
	switch n.Case {
	case cc.DeclarationAssert:
		return p.staticAssert(n.StaticAssertDeclaration)
	case cc.DeclarationAuto:
		d := p.declarator(n.Declarator)
		d.Init = p.initializer(n.Initializer)
		value := &Binary{d.At, ",", &Literal{d.At, IntLiteral, "0"}, d.Init} // so that an array decays
		return &Decl{&Specs{At: p.at(n.Token), TypeOf: value}, []*Declarator{d}}
	}
	decl := &Decl{}
	for list := n.InitDeclaratorList; list != nil; list = list.InitDeclaratorList {
		item := list.InitDeclarator
		d := p.declarator(item.Declarator)
		d.Attributes = p.attributes(p.attributes(d.Attributes, list.AttributeSpecifierList), item.AttributeSpecifierList)
		if item.Asm != nil {
			d.LinkName = p.literal(StringLiteral, item.Asm.Token3)
		}
		d.Init = p.initializer(item.Initializer)
		decl.Declarators = append(decl.Declarators, d)
	}
	decl.Specs = p.specs(n.DeclarationSpecifiers, p.at(n.Token))
	decl.Attributes = p.attributes(decl.Attributes, n.AttributeSpecifierList)
	return decl
}

func (p *parser) staticAssert(n *cc.StaticAssertDeclaration) Stmt {
	s := &StaticAssert{p.at(n.Token), p.expr(n.ConstantExpression), n.Token4.SrcStr()}
	if isPragmaMarker(s.Cond) {
		return p.pragma(s.At, s.Message, nil)
	}
	return s
}

func (p *parser) attributes(list []Attribute, n *cc.AttributeSpecifierList) []Attribute {
	for ; n != nil; n = n.AttributeSpecifierList {
		for values := n.AttributeSpecifier.AttributeValueList; values != nil; values = values.AttributeValueList {
			v := values.AttributeValue
			name := Ident{p.at(v.Token), strings.Trim(v.Token.SrcStr(), "_")}
			list = append(list, Attribute{name, p.arguments(v.ArgumentExpressionList)})
		}
	}
	return list
}

// specs converts specifiers. With implicit int there may be none; they are then at near.
func (p *parser) specs(n *cc.DeclarationSpecifiers, near At) *Specs {
	s := &Specs{}
	for ; n != nil; n = n.DeclarationSpecifiers {
		if class := n.StorageClassSpecifier; class != nil {
			p.note(s, class.Token)
			switch class.Case {
			case cc.StorageClassSpecifierTypedef, cc.StorageClassSpecifierExtern, cc.StorageClassSpecifierStatic:
				s.Storage = class.Token.SrcStr()
			case cc.StorageClassSpecifierThreadLocal:
				s.Thread = true
			}
		}
		if f := n.FunctionSpecifier; f != nil && f.Case == cc.FunctionSpecifierInline {
			s.Inline = true
		}
		s.Attributes = p.attributes(s.Attributes, n.AttributeSpecifierList)
		p.specifier(s, n.TypeSpecifier, n.TypeQualifier, n.AlignmentSpecifier)
	}
	if !s.Pos.IsValid() {
		s.At = near
	}
	return s
}

func (p *parser) memberSpecs(n *cc.SpecifierQualifierList) *Specs {
	s := &Specs{}
	for ; n != nil; n = n.SpecifierQualifierList {
		s.Attributes = p.attributes(s.Attributes, n.AttributeSpecifierList)
		p.specifier(s, n.TypeSpecifier, n.TypeQualifier, n.AlignmentSpecifier)
	}
	if !s.Pos.IsValid() {
		s.Pos = p.last
	}
	return s
}

// note makes t the position of s if it is the first token.
func (p *parser) note(s *Specs, t cc.Token) {
	if !s.Pos.IsValid() {
		s.At = p.at(t)
	}
}

// specifier adds whichever of the three is not nil.
func (p *parser) specifier(s *Specs, t *cc.TypeSpecifier, q *cc.TypeQualifier, align *cc.AlignmentSpecifier) {
	switch {
	case t != nil:
		p.typeSpecifier(s, t)
	case q != nil:
		p.qualifier(s, q)
	case align != nil:
		at, amount := p.at(align.Token), p.expr(align.ConstantExpression)
		if align.TypeName != nil {
			amount = &TypeQuery{at, "_Alignof", p.typeName(align.TypeName)}
		}
		s.Attributes = append(s.Attributes, Attribute{Ident{at, "aligned"}, []Expr{amount}})
	}
}

func (p *parser) qualifier(s *Specs, q *cc.TypeQualifier) {
	s.Const = s.Const || q.Case == cc.TypeQualifierConst
	s.Volatile = s.Volatile || q.Case == cc.TypeQualifierVolatile
	s.Attributes = p.attributes(s.Attributes, q.AttributeSpecifierList)
	if q.Case == cc.TypeQualifierAtomic {
		s.Words = append(s.Words, "_Atomic")
	}
}

func (p *parser) typeSpecifier(s *Specs, n *cc.TypeSpecifier) {
	switch n.Case {
	case cc.TypeSpecifierStructOrUnion:
		p.note(s, n.StructOrUnionSpecifier.StructOrUnion.Token)
		s.Record = p.record(n.StructOrUnionSpecifier)
		return
	case cc.TypeSpecifierEnum:
		p.note(s, n.EnumSpecifier.Token)
		s.Enum = p.enum(n.EnumSpecifier)
		return
	case cc.TypeSpecifierAtomic:
		p.note(s, n.AtomicTypeSpecifier.Token)
		s.Words = append(s.Words, "_Atomic")
		return
	case cc.TypeSpecifierTypeName:
		name := p.ident(n.Token)
		s.Typedef = &name
	case cc.TypeSpecifierTypeofExpr:
		s.TypeOf = p.expr(n.ExpressionList)
	case cc.TypeSpecifierTypeofType:
		s.TypeName = p.typeName(n.TypeName)
	case cc.TypeSpecifierSigned:
		s.Words = append(s.Words, "signed")
	case cc.TypeSpecifierComplex:
		s.Words = append(s.Words, "_Complex")
	default:
		s.Words = append(s.Words, n.Token.SrcStr())
	}
	p.note(s, n.Token)
}

func (p *parser) record(n *cc.StructOrUnionSpecifier) *Record {
	r := &Record{
		At: p.at(n.StructOrUnion.Token), Union: n.StructOrUnion.Case == cc.StructOrUnionUnion,
		Defined:    n.Case == cc.StructOrUnionSpecifierDef,
		Attributes: p.attributes(p.attributes(nil, n.AttributeSpecifierList), n.AttributeSpecifierList2),
	}
	if n.Token.Ch == rune(cc.IDENTIFIER) {
		r.Tag = n.Token.SrcStr()
	}
	for list := n.StructDeclarationList; list != nil; list = list.StructDeclarationList {
		switch member := list.StructDeclaration; {
		case member == nil:
		case member.Case == cc.StructDeclarationAssert:
			r.Members = append(r.Members, p.staticAssert(member.StaticAssertDeclaration))
		default:
			r.Members = append(r.Members, p.member(member))
		}
	}
	return r
}

func (p *parser) member(n *cc.StructDeclaration) *Decl {
	decl := &Decl{Specs: p.memberSpecs(n.SpecifierQualifierList)}
	for list := n.StructDeclaratorList; list != nil; list = list.StructDeclaratorList {
		d := p.declarator(list.StructDeclarator.Declarator)
		d.Width = p.expr(list.StructDeclarator.ConstantExpression)
		if list.StructDeclaratorList == nil {
			d.Attributes = p.attributes(d.Attributes, n.AttributeSpecifierList)
		}
		decl.Declarators = append(decl.Declarators, d)
	}
	return decl
}

func (p *parser) enum(n *cc.EnumSpecifier) *Enum {
	e := &Enum{At: p.at(n.Token)}
	if n.Token2.Ch == rune(cc.IDENTIFIER) {
		e.Tag = n.Token2.SrcStr()
	}
	for list := n.EnumeratorList; list != nil; list = list.EnumeratorList {
		e.Constants = append(e.Constants, &Declarator{Ident: p.ident(list.Enumerator.Token), Init: p.expr(list.Enumerator.ConstantExpression)})
	}
	return e
}

func (p *parser) typeName(n *cc.TypeName) *TypeName {
	if n == nil {
		return nil
	}
	t := &TypeName{Specs: p.memberSpecs(n.SpecifierQualifierList)}
	t.Declarator = &Declarator{Ident: Ident{At: t.At}}
	p.abstract(t.Declarator, n.AbstractDeclarator)
	return t
}

func (p *parser) declarator(n *cc.Declarator) *Declarator {
	d := &Declarator{Ident: Ident{At: At{p.last}}}
	for n != nil {
		p.pointers(d, n.Pointer)
		direct := n.DirectDeclarator
		for n = nil; direct != nil; direct = direct.DirectDeclarator {
			switch direct.Case {
			case cc.DirectDeclaratorIdent:
				d.Ident = p.ident(direct.Token)
			case cc.DirectDeclaratorDecl:
				n = direct.Declarator
			case cc.DirectDeclaratorFuncParam:
				p.derive(d, p.params(direct.ParameterTypeList))
			case cc.DirectDeclaratorFuncIdent:
				p.derive(d, Derived{Kind: FuncReturning, Names: p.names(direct.IdentifierList)})
			default:
				p.derive(d, Derived{Kind: ArrayOf, Len: p.expr(direct.AssignmentExpression)})
			}
		}
	}
	return d
}

func (p *parser) abstract(d *Declarator, n *cc.AbstractDeclarator) {
	for n != nil {
		p.pointers(d, n.Pointer)
		direct := n.DirectAbstractDeclarator
		for n = nil; direct != nil; direct = direct.DirectAbstractDeclarator {
			switch direct.Case {
			case cc.DirectAbstractDeclaratorDecl:
				n = direct.AbstractDeclarator
			case cc.DirectAbstractDeclaratorFunc:
				p.derive(d, p.params(direct.ParameterTypeList))
			default:
				p.derive(d, Derived{Kind: ArrayOf, Len: p.expr(direct.AssignmentExpression)})
			}
		}
	}
}

func (p *parser) derive(d *Declarator, step Derived) {
	if d.Derived = append(d.Derived, step); len(d.Derived) > MaxNesting {
		p.abort(diag.Limit, p.last, "a declarator has more than the limit of %d parts", MaxNesting)
	}
}

func (p *parser) pointers(d *Declarator, n *cc.Pointer) {
	for ; n != nil; n = n.Pointer {
		var s Specs
		for list := n.TypeQualifiers; list != nil; list = list.TypeQualifiers {
			p.qualifier(&s, list.TypeQualifier)
		}
		p.derive(d, Derived{Kind: PointerTo, Const: s.Const, Volatile: s.Volatile})
		d.Attributes = append(d.Attributes, s.Attributes...)
	}
}

func (p *parser) params(n *cc.ParameterTypeList) Derived {
	f := Derived{Kind: FuncReturning}
	if n == nil {
		return f
	}
	f.Variadic = n.Case == cc.ParameterTypeListVar
	for list := n.ParameterList; list != nil; list = list.ParameterList {
		param := list.ParameterDeclaration
		specs, d := p.specs(param.DeclarationSpecifiers, At{p.last}), p.declarator(param.Declarator)
		p.abstract(d, param.AbstractDeclarator)
		d.Attributes = p.attributes(d.Attributes, param.AttributeSpecifierList)
		f.Params = append(f.Params, &TypeName{specs, d})
	}
	return f
}

func (p *parser) names(list *cc.IdentifierList) (names []Ident) {
	for ; list != nil; list = list.IdentifierList {
		names = append(names, p.ident(list.Token2))
	}
	return names
}
