package syntax

import "strings"

// expr = assignment { "," assignment } .
func (p *parser) expr() Expr {
	defer p.leave(p.depth)
	x := p.assignment()
	for p.is(",") {
		p.enter()
		x = &Binary{p.here(), p.next().text, x, p.assignment()}
	}
	return x
}

// optionalExpr = [ expr ] end .
func (p *parser) optionalExpr(end string) (x Expr) {
	if !p.is(end) {
		x = p.expr()
	}
	p.want(end)
	return x
}

// assignment = conditional [ ( "=" | "+=" | ... ) assignment ] .
func (p *parser) assignment() Expr {
	defer p.leave(p.depth)
	x := p.conditional()
	if op, ok := strings.CutSuffix(p.peek(0).text, "="); ok && p.peek(0).kind == symbol {
		p.enter()
		return &Assign{At{p.next().pos}, op, x, p.assignment()}
	}
	return x
}

// conditional = binary [ "?" [ expr ] ":" conditional ] .
func (p *parser) conditional() Expr {
	defer p.leave(p.depth)
	x := p.binary(1)
	if !p.is("?") {
		return x
	}
	p.enter()
	return &Cond{At{p.next().pos}, x, p.optionalExpr(":"), p.conditional()}
}

var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7,
	"<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

// binary = unary { operator unary } , with no operator looser than lowest.
func (p *parser) binary(lowest int) Expr {
	defer p.leave(p.depth)
	x := p.unary()
	for precedence[p.peek(0).text] >= lowest {
		p.enter()
		op := p.next()
		x = &Binary{At{op.pos}, op.text, x, p.binary(precedence[op.text] + 1)}
	}
	return x
}

// unary = operator unary | "&&" name | "(" typeName ")" ( unary | initList suffixes )
//
//	| ( "sizeof" | "_Alignof" ) "(" typeName ")" | primary suffixes .
func (p *parser) unary() Expr {
	defer p.leave(p.enter())
	at := p.here()
	switch op := p.peek(0).text; op {
	case "&", "*", "+", "-", "~", "!", "++", "--", "__real__", "__imag__":
		p.next()
		return &Unary{At: at, Op: op, X: p.unary()}
	case "&&":
		p.next()
		return &LabelAddr{p.ident()}
	case "sizeof", "_Alignof":
		if p.next(); !p.startsCast() {
			return &Unary{At: at, Op: op, X: p.unary()}
		}
		t := parenthesized(p, p.typeName)
		if p.is("{") {
			return &Unary{At: at, Op: op, X: p.suffixes(&Cast{at, t, p.initializer()})}
		}
		return &TypeQuery{at, op, t}
	}
	if !p.startsCast() {
		return p.suffixes(p.primary())
	}
	t := parenthesized(p, p.typeName)
	if p.is("{") {
		return p.suffixes(&Cast{at, t, p.initializer()})
	}
	return &Cast{at, t, p.unary()}
}

func (p *parser) startsCast() bool {
	if !p.is("(") {
		return false
	}
	if p.isIdent(1) && !p.startsSpecs(1) && p.peek(2).text == "*" && p.peek(p.afterStars(2)).text == ")" {
		p.next()
		p.unknownType()
	}
	return p.startsSpecs(1)
}

func (p *parser) afterStars(ahead int) int {
	for p.peek(ahead).text == "*" {
		ahead++
	}
	return ahead
}

// suffixes = { "[" expr "]" | "(" arguments ")" | ( "." | "->" ) name | "++" | "--" } .
func (p *parser) suffixes(x Expr) Expr {
	defer p.leave(p.depth)
	for at := (At{x.Position()}); ; p.enter() {
		switch op := p.peek(0).text; op {
		case "[":
			p.next()
			x = &Index{at, x, p.expr()}
			p.want("]")
		case "(":
			x = &Call{at, x, parenthesized(p, p.arguments)}
		case ".", "->":
			p.next()
			x = &Member{at, x, p.ident(), op == "->"}
		case "++", "--":
			x = &Unary{at, p.next().text, x, true}
		default:
			return x
		}
	}
}

func (p *parser) arguments() []Expr {
	if p.is(")") {
		return nil
	}
	return list(p, p.assignment)
}

// primary = name | literal | "(" expr ")" | "(" block ")" | generic .
func (p *parser) primary() Expr {
	switch t := p.peek(0); {
	case p.isIdent(0) && !p.typedefs[t.text]:
		name := p.ident()
		return &name
	case t.kind == number:
		return &Literal{p.here(), NumberLiteral, p.next().text}
	case t.kind == character:
		return &Literal{p.here(), CharLiteral, p.next().text}
	case t.kind == quotedString:
		return p.stringLiteral()
	case t.text == "(" && p.peek(1).text == "{":
		return &StmtExpr{parenthesized(p, p.block)}
	case t.text == "(":
		return parenthesized(p, p.expr)
	case t.text == "_Generic":
		return p.generic()
	}
	p.expected("an expression")
	return nil
}

func (p *parser) stringLiteral() *Literal {
	if p.peek(0).kind != quotedString {
		p.expected("a string")
	}
	return &Literal{p.here(), StringLiteral, p.next().text}
}

// generic = "_Generic" "(" assignment { "," ( typeName | "default" ) ":" assignment } ")" .
func (p *parser) generic() Expr {
	e := &Generic{At: At{p.next().pos}}
	p.want("(")
	for e.X = p.assignment(); p.accept(","); {
		var choice Choice
		if !p.accept("default") {
			choice.Type = p.typeName()
		}
		p.want(":")
		choice.Value = p.assignment()
		e.Choices = append(e.Choices, choice)
	}
	p.want(")")
	return e
}

// initializer = assignment | "{" { designators initializer "," } "}" .
func (p *parser) initializer() Expr {
	if !p.is("{") {
		return p.assignment()
	}
	defer p.leave(p.enter())
	result := &InitList{At: At{p.next().pos}}
	for !p.is("}") {
		if result.Items = append(result.Items, InitItem{p.designators(), p.initializer()}); !p.accept(",") {
			break
		}
	}
	p.want("}")
	return result
}

// designators = name ":" | { "." name | "[" conditional [ "..." conditional ] "]" } [ "=" ] .
func (p *parser) designators() (path []Designator) {
	if p.isIdent(0) && p.peek(1).text == ":" {
		path = []Designator{{At: p.here(), Field: p.next().text}}
		p.next()
		return path
	}
	for p.is(".") || p.is("[") {
		d := Designator{At: p.here()}
		if p.next().text == "." {
			d.Field = p.ident().Name
		} else {
			d.First, d.Last = p.valueRange("]")
		}
		path = append(path, d)
	}
	if path != nil {
		p.accept("=")
	}
	return path
}

// valueRange = conditional [ "..." conditional ] end .
func (p *parser) valueRange(end string) (first, last Expr) {
	if first = p.conditional(); p.accept("...") {
		last = p.conditional()
	}
	p.want(end)
	return first, last
}
