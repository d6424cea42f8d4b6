package directive

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// A Line is one directive, without its sentinel, continuation marks and comments.
type Line struct {
	Text     string
	Language ir.Language
	// OpenMP says that its sentinel is omp, and InTarget that a target construct is around it.
	OpenMP, InTarget bool
	// Pos maps a byte offset in Text, up to and including its length, to the source.
	Pos func(offset int) source.Pos
}

// A Scope resolves names and expressions where a directive stands. Each offset
// is that of the name or text in Line.Text.
type Scope interface {
	// Variable looks a name up, and reports nothing. A name that is declared but
	// has no storage, such as a constant, gives nil and true.
	Variable(name string, offset int) (v *ir.Var, declared bool)
	// Integer compiles an expression of any integer type. After reporting an
	// error it returns nil.
	Integer(text string, offset int) ir.Expr
	// Condition is like Integer, for a truth value.
	Condition(text string, offset int) ir.Expr
}

type parser struct {
	Line
	scope Scope
	diags *diag.List
	kind  ir.DirectiveKind
}

// Classify returns the directive that a line holds, or that a Fortran end line
// names. For an unknown one it reports an error and returns "".
func Classify(line Line, diags *diag.List) (kind ir.DirectiveKind, isEnd bool) {
	p := parser{Line: line, diags: diags}
	if line.OpenMP {
		isEnd, _ = p.classifyOpenMP()
		return p.kind, isEnd
	}
	all := span{text: line.Text}.trim()
	if line.Language != ir.Fortran || !strings.EqualFold(all.text[:min(3, len(all.text))], "end") {
		p.name(all)
		return p.kind, false
	}
	switch rest := p.name(all.from(3)); {
	case p.kind == "":
	case Governs(p.kind) == Nothing:
		p.errorf(all, "%s has no end line", p.kind).Fix = "remove this line"
		return "", true
	case !rest.empty():
		p.errorf(rest, "end %s takes no clauses", p.kind)
	}
	return p.kind, true
}

// Parse returns the directive on a line that is not an end line, with no Body.
// It reports faulty clauses and leaves them out. For an unknown directive it
// reports the same error as Classify, and returns nil.
func Parse(line Line, scope Scope, diags *diag.List) *ir.Directive {
	p := parser{Line: line, scope: scope, diags: diags}
	if line.OpenMP {
		return p.parseOpenMP()
	}
	all := span{text: line.Text}.trim()
	rest := p.name(all)
	if p.kind == "" {
		return nil
	}
	d := &ir.Directive{At: ir.At{Pos: p.pos(all)}, Kind: p.kind}
	if form := directives[p.kind].argument; form == variables || form != bare && rest.startsWith("(") {
		d.Clauses, rest = p.clause(ir.ClauseKind(p.kind), form, all, rest)
	}
	d.Clauses = append(d.Clauses, p.clauseList(rest)...)
	p.checkConflicts(d)
	return d
}

func (p *parser) pos(s span) source.Pos { return p.Pos(s.offset) }

func (p *parser) errorf(at span, format string, args ...any) *diag.Finding {
	return p.diags.Errorf(diag.Compile, p.pos(at), format, args...)
}

// expected reports that s does not start with what the grammar needs.
func (p *parser) expected(what string, s span) {
	switch c, _ := utf8.DecodeRuneInString(s.text); {
	case s.empty():
		p.errorf(s, "expected %s", what)
	case c >= '！' && c <= '～':
		p.errorf(s, "expected %s, found the full-width character %q", what, c).Fix = "write " + string(c-'！'+'!')
	default:
		p.errorf(s, "expected %s, found %.20q", what, s.text)
	}
}

// keyword returns the spelling of s that the tables use.
func (p *parser) keyword(s span) string {
	if p.Language == ir.Fortran {
		return strings.ToLower(s.text)
	}
	return s.text
}

// name sets p.kind to the longest directive name that s starts with. Fortran
// may leave out the blank between its words.
func (p *parser) name(s span) (rest span) {
	first, afterFirst := s.word()
	second, afterSecond := afterFirst.word()
	if kind := ir.DirectiveKind(p.keyword(first) + " " + p.keyword(second)); isDirective(kind) {
		p.kind = kind
		return afterSecond
	}
	for kind := range directives {
		if string(kind) == p.keyword(first) || p.Language == ir.Fortran && strings.ReplaceAll(string(kind), " ", "") == p.keyword(first) {
			p.kind = kind
			return afterFirst
		}
	}
	if first.empty() {
		p.expected("the name of a directive", s)
		return s
	}
	f := p.errorf(first, "unknown directive %q", first.text)
	if !suggest(f, first.text+" "+second.text, names(directives)) && !suggest(f, first.text, names(directives)) {
		if _, isClause := clauses[ir.ClauseKind(p.keyword(first))]; isClause {
			f.Fix = first.text + " is a clause: continue the directive on the line before"
		}
	}
	return s
}

func isDirective(kind ir.DirectiveKind) bool {
	_, known := directives[kind]
	return known
}

func names[K ~string, V any](table map[K]V) []string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(table)) {
		list = append(list, string(name))
	}
	return list
}

func suggest(f *diag.Finding, word string, candidates []string) bool {
	const longestName = 40
	if len(word) > longestName {
		return false
	}
	near := diag.Nearest(word, candidates)
	if near != "" {
		f.Fix = "did you mean " + near + "?"
	}
	return near != ""
}

func (p *parser) clauseList(s span) []ir.Clause {
	var list []ir.Clause
	otherDevice := false // clauses after device_type(name) are not for this machine
	for !s.empty() {
		if s.startsWith(",") {
			s = s.from(1)
			continue
		}
		name, rest := s.word()
		if name.empty() {
			p.expected("a clause", s)
			break
		}
		kind := ir.ClauseKind(p.keyword(name))
		if synonym, ok := synonyms[string(kind)]; ok {
			kind = synonym
		}
		if !takes(p.kind, kind) {
			p.misplaced(kind, name)
			_, s = p.clause(kind, optionalText, name, rest)
			continue
		}
		if kind == Self && p.kind == Update {
			kind = "host"
		}
		var parsed []ir.Clause
		parsed, s = p.clause(kind, clauses[kind].form, name, rest)
		if kind == "device_type" && len(parsed) > 0 {
			otherDevice = parsed[0].Items[0].Text != "*"
		} else if !otherDevice {
			list = append(list, parsed...)
		}
	}
	return list
}

// misplaced reports a clause that the directive does not take.
func (p *parser) misplaced(kind ir.ClauseKind, name span) {
	_, isHint := hints[kind]
	_, isClause := clauses[kind]
	switch {
	case isHint:
		p.errorf(name, "%s is a hint, not a clause", kind).Fix = "write annotate(" + string(kind) + "(...))"
	case !isClause:
		f := p.errorf(name, "unknown clause %q on %s", name.text, p.kind)
		candidates := slices.DeleteFunc(names(clauses), func(name string) bool { return !takes(p.kind, ir.ClauseKind(name)) })
		if isDirective(p.kind + " loop") {
			candidates = append(candidates, "loop")
		}
		if p.kind == Atomic {
			candidates = append(candidates, "read", "write", "update", "capture")
		}
		if (kind == "do" || kind == "for") && slices.Contains(candidates, "loop") {
			f.Fix = "did you mean loop?"
		} else {
			suggest(f, name.text, candidates)
		}
	default:
		var homes []string
		for _, home := range names(directives) {
			if takes(ir.DirectiveKind(home), kind) && !strings.HasPrefix(home, "serial") && !strings.HasPrefix(home, "kernels") {
				homes = append(homes, home)
			}
		}
		p.errorf(name, "%s does not take the clause %s", p.kind, kind).Fix = "move it to one of: " + strings.Join(homes, ", ")
	}
}

// clause parses the arguments that s starts with. It returns one clause, none
// after an error, or the hints of an annotate.
func (p *parser) clause(kind ir.ClauseKind, form form, name, s span) (parsed []ir.Clause, rest span) {
	c := ir.Clause{Kind: kind, Pos: p.pos(name)}
	if !s.startsWith("(") {
		if form == bare || form == optionalText || form == optionalIntegers || kind == Self {
			return []ir.Clause{c}, s
		}
		p.expected("( after "+string(kind), s)
		return nil, s.from(len(s.text))
	}
	inside, rest, closed := s.group()
	switch {
	case !closed:
		if i := strings.Index(s.text, "）"); i >= 0 {
			p.expected(")", s.from(i))
		} else {
			p.errorf(s, "this parenthesis is never closed")
		}
	case form == bare:
		p.errorf(s, "%s takes no arguments", kind)
	case form == hintList:
		return p.hintList(inside), rest
	case p.arguments(&c, form, inside):
		return []ir.Clause{c}, rest
	}
	return nil, rest
}

func (p *parser) hintList(s span) []ir.Clause {
	var list []ir.Clause
	for !s.empty() {
		if s.startsWith(";") || s.startsWith(",") {
			s = s.from(1)
			continue
		}
		name, rest := s.word()
		if name.empty() {
			p.expected("a hint", s)
			break
		}
		kind := ir.ClauseKind(p.keyword(name))
		form, known := hints[kind]
		if !known {
			suggest(p.errorf(name, "unknown hint %q in annotate", name.text), name.text, names(hints))
			break
		}
		if rest.startsWith("=") {
			rest = rest.from(1)
		}
		var parsed []ir.Clause
		parsed, s = p.clause(kind, form, name, rest)
		list = append(list, parsed...)
	}
	return list
}

// checkConflicts reports clauses that contradict each other.
func (p *parser) checkConflicts(d *ir.Directive) {
	seen := map[ir.ClauseKind]bool{}
	for _, c := range d.Clauses {
		if seen[c.Kind] && (c.Kind == Collapse || c.Kind == If) {
			p.diags.Errorf(diag.Compile, c.Pos, "%s is given twice", c.Kind)
		}
		seen[c.Kind] = true
	}
	for _, c := range d.Clauses {
		if seen[Seq] && slices.Contains([]ir.ClauseKind{Gang, Worker, Vector, Auto, Independent}, c.Kind) {
			p.diags.Errorf(diag.Compile, c.Pos, "%s contradicts seq", c.Kind).Fix = "remove one of the two"
		}
	}
}

// FaultAt returns the reason of the ir.Invalid that a front end puts under a directive with an error.
func FaultAt(pos source.Pos) string { return "the directive at " + pos.FileLine() + " has an error" }
