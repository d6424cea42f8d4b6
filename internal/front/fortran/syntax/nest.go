package syntax

import (
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// A nester builds constructs and units from the statements of a file.
type nester struct {
	reader   *reader
	diags    *diag.List
	parser   parser
	ahead    Stmt // parsed and not yet taken
	last     Head // of the statement taken last
	open     []*opening
	homeless []Stmt // from between units, for the next body
}

// peek returns the next statement, or nil at the end.
func (n *nester) peek(where place) Stmt {
	if n.ahead != nil {
		return n.ahead
	}
	if s, ok := n.reader.next(); ok {
		if n.ahead = s.ready; n.ahead == nil {
			n.parser = parser{statement: s, diags: n.diags, place: where}
			n.ahead = n.parser.parse()
		}
	}
	return n.ahead
}

func (n *nester) take() {
	n.last, n.ahead = *n.ahead.Header(), nil
}

func (n *nester) errorf(pos source.Pos, format string, args ...any) {
	if !n.reader.lines.Stopped() {
		n.diags.Errorf(diag.Compile, pos, format, args...)
	}
}

func (n *nester) push(o *opening) {
	if n.open = append(n.open, o); len(n.open) > MaxNesting {
		n.reader.lines.Stop(o.Pos, "constructs nest deeper than the limit of %d", MaxNesting)
	}
}

// awaits reports whether s ends or divides o.
func (o *opening) awaits(s Stmt) bool {
	switch s := s.(type) {
	case *ending:
		return s.kind == o.kind || o.unit != nil && s.endsUnit()
	case *divider:
		return s.kind == o.kind || s.kind == "" && (o.unit != nil || o.kind == "type")
	case *opening:
		return s.unit != nil && o.unit != nil
	}
	return false
}

func (e *ending) endsUnit() bool {
	return slices.Contains([]string{"", "program", "subroutine", "function", "module", "block data", "submodule", "procedure"}, e.kind)
}

// leaves reports whether s is the end of the text, or belongs to something that is open.
func (n *nester) leaves(s Stmt) bool {
	switch s.(type) {
	case nil:
		return true
	case *ending, *divider, *opening:
		for _, o := range slices.Backward(n.open) {
			if o.awaits(s) {
				return true
			} else if o.unit != nil {
				break
			}
		}
	}
	return false
}

// body reads statements until one leaves it, or until the label that ends its DO.
func (n *nester) body() (body []Stmt) {
	endLabel := n.open[len(n.open)-1].endLabel
	for s := n.peek(inBody); !n.leaves(s); s = n.peek(inBody) {
		n.take()
		if o, isOpening := s.(*opening); isOpening {
			body = n.construct(body, o)
		} else {
			body = append(body, n.ordinary(s))
		}
		if endLabel != 0 && n.last.Label == endLabel {
			break
		}
	}
	return body
}

// ordinary returns s, unless it can stand only inside some block that is not open.
func (n *nester) ordinary(s Stmt) Stmt {
	switch s := s.(type) {
	case *ending:
		return n.misplaced(s, "this END "+strings.ToUpper(s.kind)+" ends nothing")
	case *divider:
		return n.misplaced(s, "this "+s.words+" is not in a matching "+strings.ToUpper(s.kind)+" construct")
	case *sequence, *Generic, *Final:
		return n.misplaced(s, "this statement belongs in the definition of a type")
	case *enumerators:
		return n.misplaced(s, "this statement belongs in an ENUM")
	case *procedureList:
		return n.misplaced(s, "this statement belongs in an INTERFACE")
	}
	return s
}

func (n *nester) misplaced(s Stmt, message string) Stmt {
	if bad, reported := s.(*Bad); reported {
		return bad
	}
	n.errorf(s.Position(), "%s", message)
	return &Bad{Head: *s.Header()}
}

// finish takes the END of the innermost opening. It returns the END's position
// and, if that has a label, a statement to carry it.
func (n *nester) finish() (source.Pos, []Stmt) {
	o := n.open[len(n.open)-1]
	n.open = n.open[:len(n.open)-1]
	if o.endLabel != 0 && n.last.Label == o.endLabel {
		return n.last.Pos, nil
	}
	kind := strings.ToUpper(o.kind)
	e, isEnding := n.peek(inBody).(*ending)
	if !isEnding || !o.awaits(e) || o.endLabel != 0 && e.Label != o.endLabel {
		switch {
		case o.endLabel != 0:
			n.errorf(o.Pos, "no statement with the label %d ends this DO", o.endLabel)
		case o.unit != nil:
			n.errorf(o.Pos, "this %s has no END", kind)
		default:
			n.errorf(o.Pos, "this %s has no END %s", kind, kind)
		}
		return n.last.Pos, nil
	}
	n.take()
	if e.kind != "" && e.kind != o.kind {
		n.errorf(e.Pos, "END %s cannot end the %s of line %d", strings.ToUpper(e.kind), kind, o.Pos.Line)
	} else {
		n.checkName(o, e.name, e.Pos)
	}
	if e.Label == 0 {
		return e.Pos, nil
	}
	return e.Pos, []Stmt{&Continue{e.Head}}
}

func (n *nester) checkName(o *opening, name string, pos source.Pos) {
	if name != "" && name != o.name && (o.unit == nil || !o.unit.BadHeader) {
		n.errorf(pos, "the %s of line %d is not named %s", strings.ToUpper(o.kind), o.Pos.Line, name)
	}
}

// construct reads the rest of what o opens, and appends it to body.
func (n *nester) construct(body []Stmt, o *opening) []Stmt {
	n.push(o)
	var c *Construct
	var loopBody *[]Stmt
	switch s := o.node.(type) {
	case *Do:
		c, loopBody, s.Body = &s.Construct, &s.Body, n.body()
	case *Forall:
		c, loopBody, s.Body = &s.Construct, &s.Body, n.body()
	case *Associate:
		c, s.Body = &s.Construct, n.body()
	case *Block:
		c, s.Body = &s.Construct, n.body()
	case *If:
		c, s.Branches = &s.Construct, n.branches(o, s.Branches)
	case *Where:
		c, s.Branches = &s.Construct, n.branches(o, s.Branches)
	case *SelectCase:
		c, s.Cases = &s.Construct, n.cases(o, "CASE")
	case *SelectType:
		c, s.Guards = &s.Construct, n.guards(o)
	case *SelectRank:
		c, s.Cases = &s.Construct, n.cases(o, "RANK")
	case *TypeDef:
		n.typeDef(s)
	case *Interface:
		n.interfaceBlock(s)
	case *Enum:
		n.enum(s)
	}
	end, labelled := n.finish()
	if c != nil {
		c.End = end
	}
	if o.kind == "do" {
		*loopBody, labelled = append(*loopBody, labelled...), nil
	}
	return append(append(append(body, o.node), labelled...), n.adopt()...)
}

// parts calls add with each further divider of o and the statements after it.
func (n *nester) parts(o *opening, add func(d *divider, body []Stmt)) {
	var last *divider
	for {
		d, isDivider := n.peek(inBody).(*divider)
		if !isDivider || d.kind != o.kind {
			return
		}
		n.take()
		n.checkName(o, d.name, d.Pos)
		if last != nil && (d.isLast || o.kind != "select") {
			n.errorf(d.Pos, "%s cannot follow the %s of line %d", d.words, last.words, last.Pos.Line)
			n.body()
			continue
		}
		if d.isLast {
			last = d
		}
		add(d, n.body())
	}
}

func (n *nester) branches(o *opening, branches []Branch) []Branch {
	branches[0].Body = n.body()
	n.parts(o, func(d *divider, body []Stmt) { branches = append(branches, Branch{d.At, d.cond, body}) })
	return branches
}

// choices is parts for a SELECT, whose dividers all start with one of the keywords.
func (n *nester) choices(o *opening, keywords []string, add func(d *divider, body []Stmt)) {
	if early := n.body(); len(early) > 0 {
		n.misplaced(early[0], "this statement comes before the first choice of its SELECT")
	}
	n.parts(o, func(d *divider, body []Stmt) {
		keyword, _, _ := strings.Cut(d.words, " ")
		if !slices.Contains(keywords, keyword) {
			n.errorf(d.Pos, "%s does not fit the SELECT of line %d", d.words, o.Pos.Line)
		} else if d.values != nil || d.isLast || d.guard != nil {
			add(d, body)
		}
	})
}

func (n *nester) cases(o *opening, keyword string) (cases []Case) {
	n.choices(o, []string{keyword}, func(d *divider, body []Stmt) { cases = append(cases, Case{d.At, d.values, body}) })
	return cases
}

func (n *nester) guards(o *opening) (guards []Guard) {
	n.choices(o, []string{"TYPE", "CLASS"}, func(d *divider, body []Stmt) { guards = append(guards, Guard{d.At, d.guard, body}) })
	return guards
}
