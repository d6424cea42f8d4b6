package syntax

import (
	"cmp"
	"slices"
	"strings"

	"swsim/internal/diag"
)

// A place tells apart the statements that look alike in fixed form.
type place uint8

const (
	inBody        place = iota
	betweenUnits        // where "real functionf(x)" starts a function
	afterContains       // likewise, and "module" marks a separate procedure
	inInterface         // likewise, and "module procedurep" starts no module
)

// A form is a kind of statement: its first words, and the parser of the rest.
type form struct {
	words string
	parse func(*parser) Stmt
}

// forms holds the forms by first letter, the longest first.
var forms [256][]form

func init() {
	all := slices.Concat(actionForms(), constructForms(), declarationForms(), unitForms(), ioForms())
	for _, words := range []string{
		"sync all", "sync images", "sync memory", "lock", "unlock", "critical", "end critical", "codimension",
		"structure", "end structure", "record", "union", "end union", "encode", "decode", "accept",
	} {
		all = append(all, form{words, func(p *parser) Stmt {
			p.unsupported(p.start, "the "+strings.ToUpper(words)+" statement is")
			return nil
		}})
	}
	slices.SortStableFunc(all, func(a, b form) int { return cmp.Compare(len(b.words), len(a.words)) })
	for _, f := range all {
		forms[f.words[0]] = append(forms[f.words[0]], f)
	}
}

// parse returns the statement, which may be one of the nester's markers.
func (p *parser) parse() (s Stmt) {
	p.head = Head{At: p.at()}
	ok := p.try(func() {
		if isDigit(p.peek()) {
			p.head.Label = p.label().Label
			p.head.At = p.at()
		}
		if p.seesNameThen(":") && !p.seesNameThen("::") {
			p.constructName = p.name().Name
			p.expect(":")
		}
		s = p.unnamed()
		p.expectEnd()
		if _, isOpening := s.(*opening); !isOpening && p.constructName != "" {
			p.failAt(0, "only a construct can have a name")
		}
	})
	switch {
	case ok:
		return s
	case p.salvage != nil:
		return p.salvage
	}
	return &Bad{Head: p.head}
}

// unnamed parses what follows the label and the construct name.
func (p *parser) unnamed() Stmt {
	p.start = p.i
	switch {
	case p.isOMP:
		p.expect("threadprivate")
		return &ThreadPrivate{p.head, group(p, p.nameOrBlock)}
	case p.seesAssignment():
		return p.assignment()
	case p.seesProcedure():
		return p.procedure()
	case p.seesType():
		return p.typeDecl()
	}
	for _, f := range forms[p.peek()] {
		if p.accept(f.words) {
			return f.parse(p)
		}
	}
	if strings.Contains(p.code, "=") && !strings.Contains(p.code, "::") && (p.seesNameThen("(") || p.seesNameThen("%")) {
		return p.assignment() // which says what is wrong with it
	}
	p.unknownStatement()
	return nil
}

func (p *parser) unknownStatement() {
	end := p.nameEnd(p.i)
	if end == p.i {
		p.expected("a statement")
	}
	p.checkCharacters()
	f := p.report(diag.Compile, p.i, "no statement starts with %q", p.text[p.i:end])
	known := []string{"subroutine", "function"}
	for _, t := range typeKeywords {
		known = append(known, t.words)
	}
	for _, f := range forms[p.peek()] {
		known = append(known, f.words)
	}
	f.Fix = didYouMean(p.code[p.i:end], known)
	p.explain(f)
}

func didYouMean(word string, known []string) string {
	if near := diag.Nearest(word, known); near != "" {
		return "did you mean " + near + "?"
	}
	return ""
}

// seesAssignment looks for a designator and "=". A later comma makes "do10i=1,5" a loop.
func (p *parser) seesAssignment() bool {
	i := p.nameEnd(p.i)
	for i > p.i {
		switch i = p.skip(i); p.byteAt(i) {
		case '(', '[':
			i = p.groupEnd(i)
		case '%':
			i = p.nameEnd(p.skip(i + 1))
		case '=':
			return !p.fixed || !p.sees("do") || p.find(i, ',') < 0
		default:
			return false
		}
	}
	return false
}

// assignment = designator ( "=" | "=>" ) expr
func (p *parser) assignment() Stmt {
	s := &Assign{Head: p.head, Target: p.designator()}
	if s.Pointer = p.accept("=>"); !s.Pointer {
		p.expect("=")
	}
	s.Value = p.expr()
	return s
}

func actionForms() []form {
	return []form{
		{"allocate", (*parser).allocate},
		{"assign", (*parser).assignLabel},
		{"call", (*parser).call},
		{"continue", func(p *parser) Stmt { return &Continue{p.head} }},
		{"cycle", func(p *parser) Stmt { return &Cycle{p.head, p.optionalName()} }},
		{"deallocate", (*parser).deallocate},
		{"error stop", func(p *parser) Stmt { return p.stop(true) }},
		{"exit", func(p *parser) Stmt { return &Exit{p.head, p.optionalName()} }},
		{"go to", (*parser).goTo},
		{"nullify", func(p *parser) Stmt { return &Nullify{p.head, group(p, p.designator)} }},
		{"pause", func(p *parser) Stmt { return &Stop{Head: p.head, Pause: true, Code: p.optionalExpr()} }},
		{"return", func(p *parser) Stmt { return &Return{p.head, p.optionalExpr()} }},
		{"stop", func(p *parser) Stmt { return p.stop(false) }},
	}
}

// stop = [ "error" ] "stop" [ expr ] [ "," "quiet" "=" expr ]
func (p *parser) stop(isError bool) Stmt {
	s := &Stop{Head: p.head, Error: isError}
	if p.peek() != ',' {
		s.Code = p.optionalExpr()
	}
	if p.accept(", quiet =") {
		s.Quiet = p.expr()
	}
	return s
}

func (p *parser) optionalExpr() Expr {
	if p.atEnd() {
		return nil
	}
	return p.expr()
}

// call = "call" designator
func (p *parser) call() Stmt {
	x := p.designator()
	apply, hasArgs := x.(*Apply)
	if !hasArgs {
		return &Call{Head: p.head, Proc: x}
	}
	if _, twice := apply.X.(*Apply); twice {
		p.failAt(p.start, "a CALL has one list of arguments")
	}
	return &Call{p.head, apply.X, apply.Args}
}

// goTo = "go to" ( label | "(" labels ")" [ "," ] expr | name [ [ "," ] "(" labels ")" ] )
func (p *parser) goTo() Stmt {
	switch {
	case p.peek() == '(':
		targets := group(p, p.label)
		p.accept(",")
		return &ComputedGoto{p.head, targets, p.expr()}
	case isLetter(p.peek()):
		s := &AssignedGoto{Head: p.head, Var: p.name()}
		if p.accept(",") || !p.atEnd() {
			s.Targets = group(p, p.label)
		}
		return s
	}
	return &Goto{p.head, p.label()}
}

// assignLabel = "assign" label "to" name
func (p *parser) assignLabel() Stmt {
	target := p.label()
	p.expect("to")
	return &AssignLabel{p.head, target, p.name()}
}

// allocate = "allocate" "(" [ type "::" ] objects ")"
func (p *parser) allocate() Stmt {
	p.expect("(")
	s := &Allocate{Head: p.head, Type: p.leadingType()}
	s.Objects, s.Specs = p.objects("ALLOCATE", "stat", "errmsg", "source", "mold")
	return s
}

// deallocate = "deallocate" "(" objects ")"
func (p *parser) deallocate() Stmt {
	p.expect("(")
	s := &Deallocate{Head: p.head}
	s.Objects, s.Specs = p.objects("DEALLOCATE", "stat", "errmsg")
	return s
}

// objects = designator { "," designator } { "," name "=" expr } ")"
func (p *parser) objects(verb string, keywords ...string) (objects []Expr, specs Specs) {
	for more := true; more; more = p.accept(",") {
		if start := p.i; objects != nil && p.seesKeyword() {
			keyword := p.keyword()
			p.checkSpecifier(start, keyword.Name, specs, verb, keywords)
			specs = append(specs, Arg{keyword, p.expr()})
		} else {
			objects = append(objects, p.designator())
		}
	}
	p.expect(")")
	return objects, specs
}

func (p *parser) checkSpecifier(offset int, keyword string, earlier Specs, verb string, allowed []string) {
	if !slices.Contains(allowed, keyword) {
		f := p.report(diag.Compile, offset, "%s has no specifier %s=", verb, keyword)
		f.Fix = didYouMean(keyword, allowed)
		p.explain(f)
	}
	if earlier.Get(keyword) != nil {
		p.failAt(offset, "%s= is given twice", keyword)
	}
}
