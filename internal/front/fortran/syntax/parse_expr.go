package syntax

import "strings"

// Precedences, loosest first.
const (
	precDefined = iota + 1
	precEqv
	precOr
	precAnd
	precNot
	precRelation
	precConcat
	precAdd
	precMul
	precPow
)

var precedence = [...]int{
	Defined: precDefined, Eqv: precEqv, Neqv: precEqv, Or: precOr, And: precAnd, Not: precNot,
	Eq: precRelation, Ne: precRelation, Lt: precRelation, Le: precRelation, Gt: precRelation, Ge: precRelation,
	Concat: precConcat, Add: precAdd, Sub: precAdd, Mul: precMul, Div: precMul, Pow: precPow,
}

var dottedOps = map[string]Op{
	".eq.": Eq, ".ne.": Ne, ".lt.": Lt, ".le.": Le, ".gt.": Gt, ".ge.": Ge,
	".not.": Not, ".and.": And, ".or.": Or, ".eqv.": Eqv, ".neqv.": Neqv, ".xor.": Neqv,
}

// dotted returns the ".word." at an offset, or "".
func (p *parser) dotted(i int) string {
	end := i + 1
	for isLetter(p.byteAt(end)) {
		end++
	}
	if p.byteAt(i) != '.' || end == i+1 || p.byteAt(end) != '.' {
		return ""
	}
	return p.code[i : end+1]
}

// peekOperator returns the operator that comes next and its spelling, or "".
func (p *parser) peekOperator() (Op, string) {
	switch p.peek() {
	case '.':
		word := p.dotted(p.i)
		return dottedOps[word], word
	case '*', '/', '+', '-', '=', '<', '>':
		for _, op := range [...]Op{Add, Sub, Pow, Mul, Concat, Ne, Div, Eq, Le, Lt, Ge, Gt} {
			if p.sees(op.String()) {
				return op, op.String()
			}
		}
	}
	return Defined, ""
}

func definedName(op Op, spelling string) string {
	if op != Defined {
		return ""
	}
	return spelling
}

func (p *parser) expr() Expr { return p.binary(precDefined) }

// binary = unary { operator unary }, with operators no looser than lowest
func (p *parser) binary(lowest int) Expr {
	p.enter()
	x := p.unary(lowest)
	for {
		op, spelling := p.peekOperator()
		prec := precedence[op]
		if spelling == "" || op == Not || prec < lowest || op == Div && p.sees("/ )") {
			p.leave()
			return x
		}
		at := p.at()
		p.moveTo(p.i + len(spelling))
		if op != Pow {
			prec++
		}
		x = &Binary{at, op, definedName(op, spelling), x, p.binary(prec)}
	}
}

// unary = [ "+" | "-" | ".not." | defined operator ] operand
//
// As in gfortran a sign may follow another operator: a**-b*c is (a**(-b))*c.
func (p *parser) unary(lowest int) Expr {
	op, spelling := p.peekOperator()
	var operand int
	switch {
	case op == Add || op == Sub:
		operand = max(lowest, precMul)
	case op == Not:
		operand = precNot
	case op == Defined && spelling != "" && spelling != ".true." && spelling != ".false.":
		operand = precPow + 1
	default:
		return p.primary()
	}
	at := p.at()
	p.moveTo(p.i + len(spelling))
	return &Unary{at, op, definedName(op, spelling), p.binary(operand)}
}

// primary = constant | designator | array constructor | "(" expr [ "," expr ] ")"
func (p *parser) primary() Expr {
	at := p.at()
	switch {
	case p.accept("(/"):
		return p.arrayLit(at, "/ )")
	case p.accept("["):
		return p.arrayLit(at, "]")
	case p.accept("("):
		x := p.expr()
		if p.accept(",") {
			x = &ComplexLit{at, x, p.expr()}
		} else {
			x = &Paren{at, x}
		}
		p.expect(")")
		return x
	}
	if x := p.constant(); x != nil {
		return x
	}
	if !isLetter(p.peek()) {
		p.expected("an expression")
	}
	return p.designator()
}

// designator = name { arguments | "%" name }
func (p *parser) designator() Expr {
	at := p.at()
	var x Expr = p.name()
	outer := p.depth
	for {
		switch p.peek() {
		case '(':
			x = &Apply{at, x, p.arguments()}
		case '%':
			p.accept("%")
			x = &Component{at, x, p.name()}
		case '[':
			p.unsupported(p.i, "coarrays are")
		default:
			p.depth = outer
			return x
		}
		p.enter()
	}
}

// arguments = "(" [ argument { "," argument } ] ")"
func (p *parser) arguments() []Arg {
	if p.accept("( )") {
		return nil
	}
	return group(p, p.argument)
}

// argument = [ name "=" ] ( subscript | "*" label | "%" name arguments )
func (p *parser) argument() Arg {
	arg := Arg{Keyword: p.keyword()}
	switch at := p.at(); {
	case p.accept("*") || p.accept("&"):
		arg.Value = &LabelRef{at, p.label().Label}
	case p.accept("%"):
		name := p.name()
		arg.Value = &Apply{at, &Name{at, "%" + name.Name, "%" + name.Spelling}, []Arg{{Value: inParens(p, p.expr)}}}
	default:
		arg.Value = p.subscript()
	}
	return arg
}

// keyword = [ name "=" ]
func (p *parser) keyword() *Name {
	if !p.seesKeyword() {
		return nil
	}
	name := p.name()
	p.expect("=")
	return name
}

// subscript = expr | [ expr ] ":" [ expr ] [ ":" expr ]
func (p *parser) subscript() Expr {
	at := p.at()
	var lo Expr
	if p.peek() != ':' {
		lo = p.expr()
	}
	if !p.accept(":") {
		return lo
	}
	r := &Range{At: at, Lo: lo}
	if c := p.peek(); c != ':' && c != ',' && c != ')' {
		r.Hi = p.expr()
	}
	if p.accept(":") {
		r.Step = p.expr()
	}
	return r
}

func (p *parser) exprOrStar() Expr {
	if at := p.at(); p.accept("*") {
		return &Star{at}
	}
	return p.expr()
}

// arrayLit = [ type "::" ] [ item { "," item } ] closer
func (p *parser) arrayLit(at At, closer string) Expr {
	x := &ArrayLit{At: at, Type: p.leadingType()}
	if x.Type == nil || !p.sees(closer) {
		x.Items = list(p, p.item)
	}
	if !p.accept(closer) {
		p.expected(`"," or "` + strings.ReplaceAll(closer, " ", "") + `"`)
	}
	return x
}

// item = expr | "(" item { "," item } "," name "=" expr "," expr [ "," expr ] ")"
func (p *parser) item() Expr {
	if !p.seesImpliedDo() {
		return p.expr()
	}
	loop := &ImpliedDo{At: p.at()}
	p.enter()
	p.expect("(")
	for len(loop.Items) == 0 || !p.seesKeyword() {
		loop.Items = append(loop.Items, p.item())
		p.expect(",")
	}
	loop.Var, loop.Lo, loop.Hi, loop.Step = p.loopControl(",")
	p.expect(")")
	p.leave()
	return loop
}

func (p *parser) seesImpliedDo() bool {
	if p.peek() != '(' {
		return false
	}
	for i := p.find(p.i+1, '='); i >= 0; i = p.find(i+1, '=') {
		if !strings.ContainsRune("=/<>", rune(p.code[i-1])) && p.byteAt(i+1) != '=' {
			return true
		}
	}
	return false
}

// loopControl = name "=" expr separator expr [ separator expr ]
func (p *parser) loopControl(separator string) (v *Name, lo, hi, step Expr) {
	v = p.name()
	p.expect("=")
	lo = p.expr()
	p.expect(separator)
	if hi = p.expr(); p.accept(separator) {
		step = p.expr()
	}
	return v, lo, hi, step
}
