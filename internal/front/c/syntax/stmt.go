package syntax

import "strings"

// block = "{" { blockItem } "}" .
func (p *parser) block() *Block {
	defer p.closeScope(len(p.hidden))
	b := &Block{At: At{p.want("{").pos}}
	for !p.is("}") && p.peek(0).kind != endOfFile {
		b.Items = append(b.Items, p.blockItem())
	}
	b.End = p.want("}").pos
	return b
}

// blockItem = declaration | "__label__" names ";" | stmt .
func (p *parser) blockItem() Stmt {
	switch {
	case p.is("__label__"):
		labels := &LocalLabels{At{p.next().pos}, list(p, p.ident)}
		p.want(";")
		return labels
	case p.startsDeclaration():
		return p.declaration()
	}
	return p.stmt()
}

func (p *parser) startsDeclaration() bool {
	if p.isIdent(0) && p.isIdent(1) && !p.startsSpecs(0) {
		p.unknownType()
	}
	return p.is("_Static_assert") || p.startsSpecs(0) && p.peek(1).text != ":"
}

func (p *parser) stmt() Stmt {
	defer p.leave(p.enter())
	at := p.here()
	switch t := p.peek(0); {
	case t.isPragma():
		return p.pragmaStmt()
	case t.text == "{":
		return p.block()
	case p.isIdent(0) && p.peek(1).text == ":":
		name := p.ident()
		p.next()
		return &Labeled{name, p.afterLabel()}
	case p.accept("case"):
		first, last := p.valueRange(":")
		return &Case{at, first, last, p.afterLabel()}
	case p.accept("default"):
		p.want(":")
		return &Case{At: at, Body: p.afterLabel()}
	case p.accept("if"):
		s := &If{At: at, Cond: parenthesized(p, p.expr), Then: p.stmt()}
		if p.accept("else") {
			s.Else = p.stmt()
		}
		return s
	case p.accept("switch"):
		return &Switch{at, parenthesized(p, p.expr), p.stmt()}
	case p.accept("while"):
		return &Loop{At: at, Cond: parenthesized(p, p.expr), Body: p.stmt()}
	case p.accept("for"):
		return p.forLoop(at)
	case t.text == "}" || t.text == "else" || p.startsSpecs(0):
		p.expected("a statement")
	}
	s := p.simpleStmt(at)
	p.want(";")
	return s
}

// simpleStmt parses a statement that ends in a semicolon, up to that.
func (p *parser) simpleStmt(at At) Stmt {
	switch {
	case p.is(";"):
		return &ExprStmt{At: at}
	case p.accept("do"):
		s := &Loop{At: at, Body: p.stmt(), TestLast: true}
		p.want("while")
		s.Cond = parenthesized(p, p.expr)
		return s
	case p.accept("goto"):
		if p.accept("*") {
			return &Goto{At: at, Target: p.expr()}
		}
		return &Goto{At: at, Label: p.ident().Name}
	case p.is("break") || p.is("continue"):
		return &Break{at, p.next().text == "continue"}
	case p.accept("return"):
		if p.is(";") {
			return &Return{At: at}
		}
		return &Return{at, p.expr()}
	case p.is("asm"):
		return p.asm()
	}
	return &ExprStmt{at, p.expr()}
}

// afterLabel = [ blockItem ] .
func (p *parser) afterLabel() Stmt {
	if p.is("}") {
		return nil
	}
	return p.blockItem()
}

// forLoop = "(" ( declaration | [ expr ] ";" ) [ expr ] ";" [ expr ] ")" stmt .
func (p *parser) forLoop(at At) Stmt {
	defer p.closeScope(len(p.hidden))
	s := &Loop{At: at}
	if p.want("("); p.startsDeclaration() {
		s.Init = p.declaration()
	} else {
		s.Init = &ExprStmt{p.here(), p.optionalExpr(";")}
	}
	s.Cond, s.Step, s.Body = p.optionalExpr(";"), p.optionalExpr(")"), p.stmt()
	return s
}

func (p *parser) pragmaStmt() Stmt {
	pragma := p.pragma()
	if pragma.governs() {
		if p.is("}") || p.startsDeclaration() {
			p.syntaxError(p.peek(0).pos, "expected a statement after the directive", "")
		}
		pragma.Body = p.stmt()
	}
	return pragma
}

// asm = "asm" { qualifier } "(" string [ ":" operands [ ":" operands { ":" arguments } ] ] ")" .
func (p *parser) asm() *Asm {
	s := &Asm{At: At{p.next().pos}}
	for p.is("volatile") || p.is("inline") || p.is("goto") {
		p.next()
	}
	p.want("(")
	s.Template, s.Outputs, s.Inputs = p.stringLiteral(), asmSection(p, p.asmOperand), asmSection(p, p.asmOperand)
	for p.is(":") {
		for _, clobbered := range asmSection(p, p.assignment) {
			if name, ok := clobbered.(*Literal); ok && name.Text == `"memory"` {
				s.ClobbersMemory = true
			}
		}
	}
	p.want(")")
	return s
}

func asmSection[T any](p *parser, item func() T) []T {
	if !p.accept(":") || p.is(":") || p.is(")") {
		return nil
	}
	return list(p, item)
}

// asmOperand = [ "[" name "]" ] string "(" expr ")" .
func (p *parser) asmOperand() (operand AsmOperand) {
	if p.accept("[") {
		operand.Name = p.ident().Name
		p.want("]")
	}
	operand.Constraint, operand.Value = strings.Trim(p.stringLiteral().Text, `"`), parenthesized(p, p.expr)
	return operand
}
