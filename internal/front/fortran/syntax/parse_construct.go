package syntax

import "strings"

// The markers below are the statements that give a program its shape. The
// nester consumes them, so they are never in the tree.

// An opening is the first statement of a construct, a type or a program unit.
type opening struct {
	Head
	kind     string // the word after its END
	name     string
	node     Stmt  // with its body still empty
	unit     *Unit // instead of node
	endLabel Label // of a labelled DO
}

// A divider starts a further part of a construct or unit: ELSE, CASE, CONTAINS.
type divider struct {
	Head
	words  string // as messages name it
	kind   string // of the construct that it divides; "" for CONTAINS
	name   string
	isLast bool // ELSE or a default
	cond   Expr
	values []Expr
	guard  *TypeSpec
}

// An ending is an END statement.
type ending struct {
	Head
	kind string // "" for a bare END
	name string
}

func constructForms() []form {
	forms := []form{
		{"associate", (*parser).associate},
		{"block", func(p *parser) Stmt { return p.open("block", &Block{Construct: p.construct()}) }},
		{"case", (*parser).caseValues},
		{"case default", func(p *parser) Stmt { return p.lastDivider("CASE DEFAULT", "select") }},
		{"class default", func(p *parser) Stmt { return p.lastDivider("CLASS DEFAULT", "select") }},
		{"class is (", func(p *parser) Stmt { return p.typeGuard("CLASS IS") }},
		{"type is (", func(p *parser) Stmt { return p.typeGuard("TYPE IS") }},
		{"do", (*parser).do},
		{"else", func(p *parser) Stmt { return p.lastDivider("ELSE", "if") }},
		{"else if", (*parser).elseIf},
		{"else where", (*parser).elseWhere},
		{"forall", (*parser).forall},
		{"if", (*parser).ifStmt},
		{"select case", (*parser).selectCase},
		{"select rank", (*parser).selectRank},
		{"rank (", (*parser).rankValue},
		{"rank default", func(p *parser) Stmt { return p.lastDivider("RANK DEFAULT", "select") }},
		{"select type", (*parser).selectType},
		{"where", (*parser).where},
	}
	for _, kind := range []string{
		"", "associate", "block", "block data", "do", "enum", "forall", "function", "if", "interface",
		"module", "procedure", "program", "select", "submodule", "subroutine", "type", "where",
	} {
		forms = append(forms, form{strings.TrimSpace("end " + kind), func(p *parser) Stmt { return p.end(kind) }})
	}
	return forms
}

func (p *parser) construct() Construct { return Construct{Head: p.head, Name: p.constructName} }

func (p *parser) badExpr() Expr { return &BadExpr{p.at()} }

// open marks the statement as the start of node, however the rest of it parses.
func (p *parser) open(kind string, node Stmt) *opening {
	o := &opening{Head: p.head, kind: kind, name: p.constructName, node: node}
	p.salvage = o
	return o
}

func (p *parser) divide(words, kind string) *divider {
	d := &divider{Head: p.head, words: words, kind: kind}
	p.salvage = d
	return d
}

func (p *parser) closeDivider(d *divider) Stmt {
	if name := p.optionalName(); name != nil {
		d.name = name.Name
	}
	return d
}

func (p *parser) lastDivider(words, kind string) Stmt {
	d := p.divide(words, kind)
	d.isLast = true
	return p.closeDivider(d)
}

// end = "end" [ kind [ name ] ]
func (p *parser) end(kind string) Stmt {
	e := &ending{Head: p.head, kind: kind}
	if kind != "" {
		if p.salvage = e; !p.atEnd() {
			e.name = p.genericName().Name
		}
	}
	return e
}

// ifStmt = "if" "(" expr ")" ( "then" | label "," label "," label | action )
func (p *parser) ifStmt() Stmt {
	s := &If{p.construct(), []Branch{{At: p.head.At, Cond: p.badExpr()}}}
	if strings.HasSuffix(p.code, "then") {
		p.open("if", s)
	}
	cond := inParens(p, p.expr)
	s.Branches[0].Cond = cond
	switch {
	case p.code[p.i:] == "then":
		p.expect("then")
		return p.salvage
	case isDigit(p.peek()):
		start := p.i
		to := list(p, p.label)
		if len(to) != 3 {
			p.failAt(start, "an arithmetic IF has three labels")
		}
		return &ArithmeticIf{p.head, cond, to[0], to[1], to[2]}
	case p.atEnd():
		p.open("if", s)
		p.expected("THEN or a statement")
	}
	s.Branches[0].Body, s.End = p.action(p.unnamed), s.Pos
	return s
}

// action parses the statement that a one-line IF, WHERE or FORALL governs.
func (p *parser) action(parse func() Stmt) []Stmt {
	head, start := p.head, p.i
	defer func() { p.head, p.salvage = head, nil }()
	p.head, p.place = Head{At: p.at()}, inBody
	p.enter()
	s := parse()
	switch s.(type) {
	case *Assign, *Call, *IO, *Goto, *ComputedGoto, *AssignedGoto, *AssignLabel, *ArithmeticIf, *Continue, *Cycle, *Exit,
		*Return, *Stop, *Allocate, *Deallocate, *Nullify, *Where, *Forall:
	default:
		p.failAt(start, "this statement cannot follow a logical IF")
	}
	return []Stmt{s}
}

// elseIf = "else if" "(" expr ")" "then" [ name ]
func (p *parser) elseIf() Stmt {
	d := p.divide("ELSE IF", "if")
	d.cond = p.badExpr()
	d.cond = inParens(p, p.expr)
	p.expect("then")
	return p.closeDivider(d)
}

// do = "do" [ label ] [ "," ] [ loopControl | "while" "(" expr ")" | "concurrent" header ]
func (p *parser) do() Stmt {
	s := &Do{Construct: p.construct(), While: p.badExpr()}
	o := p.open("do", s)
	if isDigit(p.peek()) {
		o.endLabel = p.label().Label
	}
	p.accept(",")
	switch {
	case p.atEnd():
		s.While = nil
	case p.seesKeyword():
		s.Var, s.Lo, s.Hi, s.Step = p.loopControl(",")
		s.While = nil
	case p.accept("while"):
		s.While = inParens(p, p.expr)
	case p.accept("concurrent"):
		loop := &Forall{Construct: s.Construct, Concurrent: true}
		p.forallHeader(loop)
		p.locality(loop)
		o.node = loop
	default:
		p.name()
		p.expected(`"="`)
	}
	return o
}

func (p *parser) locality(loop *Forall) {
	for {
		switch {
		case p.accept("local_init"):
			loop.LocalInits = append(loop.LocalInits, group(p, p.name)...)
		case p.accept("local"):
			loop.Locals = append(loop.Locals, group(p, p.name)...)
		case p.accept("shared"):
			group(p, p.name) // as every variable is that is not local
		case !p.accept("default ( none )"):
			return
		}
	}
}

// forallHeader = "(" [ type "::" ] index { "," index } [ "," expr ] ")"
func (p *parser) forallHeader(s *Forall) {
	p.expect("(")
	s.Type = p.leadingType()
	var mask Expr
	for more := true; more; more = mask == nil && p.accept(",") {
		if s.Indices != nil && !p.seesKeyword() {
			mask = p.expr()
			continue
		}
		var index ForallIndex
		index.Var, index.Lo, index.Hi, index.Step = p.loopControl(":")
		s.Indices = append(s.Indices, index)
	}
	p.expect(")")
	s.Mask = mask
}

// forall = "forall" forallHeader [ assignment ]
func (p *parser) forall() Stmt {
	s := &Forall{Construct: p.construct(), Mask: p.badExpr()}
	if p.groupEnd(p.i) == len(p.code) {
		o := p.open("forall", s)
		p.forallHeader(s)
		return o
	}
	p.forallHeader(s)
	s.Body, s.End = p.action(p.assignment), s.Pos
	return s
}

// where = "where" "(" expr ")" [ assignment ]
func (p *parser) where() Stmt {
	s := &Where{p.construct(), []Branch{{At: p.head.At, Cond: p.badExpr()}}}
	branch := &s.Branches[0]
	if p.groupEnd(p.i) == len(p.code) {
		o := p.open("where", s)
		branch.Cond = inParens(p, p.expr)
		return o
	}
	branch.Cond = inParens(p, p.expr)
	branch.Body, s.End = p.action(p.assignment), s.Pos
	return s
}

// elseWhere = "else where" [ "(" expr ")" ] [ name ]
func (p *parser) elseWhere() Stmt {
	if p.peek() != '(' {
		return p.lastDivider("ELSEWHERE", "where")
	}
	d := p.divide("ELSEWHERE", "where")
	d.cond = p.badExpr()
	d.cond = inParens(p, p.expr)
	return p.closeDivider(d)
}

// selectCase = "select case" "(" expr ")"
func (p *parser) selectCase() Stmt {
	s := &SelectCase{Construct: p.construct(), Value: p.badExpr()}
	o := p.open("select", s)
	s.Value = inParens(p, p.expr)
	return o
}

// caseValues = "case" "(" subscript { "," subscript } ")" [ name ]
func (p *parser) caseValues() Stmt {
	d := p.divide("CASE", "select")
	d.values = []Expr{p.badExpr()}
	d.values = group(p, p.subscript)
	return p.closeDivider(d)
}

// selectType = "select type" "(" [ name "=>" ] expr ")"
func (p *parser) selectType() Stmt {
	s := &SelectType{Construct: p.construct(), Value: p.badExpr()}
	o := p.open("select", s)
	p.selector(&s.Alias, &s.Value)
	return o
}

// selectRank = "select rank" "(" [ name "=>" ] expr ")"
func (p *parser) selectRank() Stmt {
	s := &SelectRank{Construct: p.construct(), Value: p.badExpr()}
	o := p.open("select", s)
	p.selector(&s.Alias, &s.Value)
	return o
}

func (p *parser) selector(alias **Name, value *Expr) {
	p.expect("(")
	if p.seesNameThen("=>") {
		*alias = p.name()
		p.expect("=>")
	}
	*value = p.expr()
	p.expect(")")
}

// rankValue = "rank" "(" ( expr | "*" ) ")" [ name ]
func (p *parser) rankValue() Stmt {
	d := p.divide("RANK", "select")
	d.values = []Expr{p.badExpr()}
	d.values[0] = p.exprOrStar()
	p.expect(")")
	return p.closeDivider(d)
}

// typeGuard = ( "type is" | "class is" ) "(" type ")" [ name ]
func (p *parser) typeGuard(words string) Stmt {
	d := p.divide(words, "select")
	if d.guard = p.bareType(); words == "CLASS IS" {
		if d.guard.Base != Derived {
			p.failAt(p.start, "CLASS IS needs a derived type")
		}
		d.guard.Base = Class
	}
	p.expect(")")
	return p.closeDivider(d)
}

// associate = "associate" "(" name "=>" expr { "," name "=>" expr } ")"
func (p *parser) associate() Stmt {
	s := &Associate{Construct: p.construct()}
	o := p.open("associate", s)
	group(p, func() *Name {
		name := p.name()
		s.Names = append(s.Names, Arg{name, p.badExpr()})
		p.expect("=>")
		s.Names[len(s.Names)-1].Value = p.expr()
		return name
	})
	return o
}
