package directive

import (
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/ir"
)

// The clauses of OpenMP that Offload acts on, besides those that OpenACC has too.
const (
	shared      ir.ClauseKind = "shared"
	lastPrivate ir.ClauseKind = "lastprivate"
	mapped      ir.ClauseKind = "map"
	defaultMap  ir.ClauseKind = "defaultmap"
	byDefault   ir.ClauseKind = "default"
	ifParallel  ir.ClauseKind = "if(parallel)"
	numTeams    ir.ClauseKind = "num_teams"
	numThreads  ir.ClauseKind = "num_threads"
	threadLimit ir.ClauseKind = "thread_limit"
	schedule    ir.ClauseKind = "schedule"
	distributed ir.ClauseKind = "dist_schedule"
	// inBlocks is a static schedule with no chunk size, which gives each thread one block of iterations.
	inBlocks ir.ClauseKind = "schedule(static)"
	// boundToThread is bind(thread): each thread that reaches the loop runs all of it.
	boundToThread ir.ClauseKind = "bind"
	// oneThread stands for a clause that swsim can obey only on one thread. Its item has the clause's text.
	oneThread ir.ClauseKind = "one thread"
)

var (
	ompLoops   = []leaf{distribute, forLoop, anyLoop, simd, taskloop}
	ompSharing = append([]leaf{target, teams, parallel, single, sections, task}, ompLoops...)
)

// ompClauses gives the directives that take each clause. No list means any directive.
var ompClauses = map[ir.ClauseKind][]leaf{
	Private: ompSharing, FirstPrivate: ompSharing, lastPrivate: append([]leaf{sections}, ompLoops...),
	shared: {teams, parallel, task, taskloop}, byDefault: {teams, parallel, task, taskloop},
	Reduction: {teams, parallel, forLoop, anyLoop, simd, sections, taskloop},
	mapped:    {target}, defaultMap: {target}, "is_device_ptr": {target}, "has_device_addr": {target}, "device": {target},
	Collapse: ompLoops, schedule: {forLoop}, distributed: {distribute}, "ordered": {forLoop}, "linear": {forLoop, simd},
	numTeams: {teams}, numThreads: {parallel}, threadLimit: {target, teams}, "filter": {masked}, "copyprivate": {single},
	If: nil, NoWait: nil, "depend": nil, "doacross": nil, "safelen": nil, "simdlen": nil, "aligned": nil, "nontemporal": nil, "order": nil,
	"bind": nil, "proc_bind": nil, "allocate": nil, "uses_allocators": nil, "hint": nil, "copyin": nil, "threads": nil, "simd": nil,
	"untied": nil, "mergeable": nil, "final": nil, "priority": nil, "grainsize": nil, "num_tasks": nil, "nogroup": nil,
	"in_reduction": nil, "task_reduction": nil, "inclusive": nil, "exclusive": nil, "acq_rel": nil, "acquire": nil, "release": nil, "seq_cst": nil,
}

// parseOpenMP is Parse for OpenMP.
func (p *parser) parseOpenMP() *ir.Directive {
	_, rest := p.classifyOpenMP()
	if p.kind == "" {
		return nil
	}
	d := &ir.Directive{At: ir.At{Pos: p.pos(span{text: p.Text}.trim())}, Kind: p.kind}
	if p.kind == Ignored || p.kind == Orphan {
		NotePassedOver(p.Text, d.Pos, p.diags)
		return d
	}
	if rest.startsWith("(") { // the name of critical, or the list of flush
		_, rest, _ = rest.group()
	}
	d.Clauses = p.ompClauseList(rest)
	return d
}

// AddEndClauses gives d the clauses on its Fortran end line, such as nowait.
func AddEndClauses(d *ir.Directive, end Line, scope Scope, diags *diag.List) {
	if end.OpenMP {
		p := parser{Line: end, scope: scope, diags: diags}
		d.Clauses = append(d.Clauses, p.parseOpenMP().Clauses...)
	}
}

func (p *parser) ompClauseList(s span) (list []ir.Clause) {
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
		inside := rest.upTo(0)
		if rest.startsWith("(") {
			var isClosed bool
			inside, rest, isClosed = rest.group()
			if !isClosed {
				p.errorf(name, "the parenthesis after %s is never closed", name.text)
				break
			}
		}
		if p.ompTakes(name) {
			list = append(list, p.ompClause(name, inside)...)
		}
		s = rest
	}
	return list
}

// ompTakes reports whether the directive takes a clause, and says why not.
func (p *parser) ompTakes(name span) bool {
	homes, isKnown := ompClauses[ir.ClauseKind(p.keyword(name))]
	directive := Spelled(p.kind, p.Language)
	switch {
	case !isKnown:
		candidates := append(names(ompClauses), "teams", "distribute", "parallel")
		suggest(p.errorf(name, "unknown clause %q on %s", name.text, directive), name.text, candidates)
	case homes != nil && !hasLeaf(p.kind, homes...):
		p.errorf(name, "%s does not take the clause %s", directive, name.text)
	default:
		return true
	}
	return false
}

// ompClause returns what one clause means to Offload, which may be nothing.
func (p *parser) ompClause(name, inside span) []ir.Clause {
	c := ir.Clause{Kind: ir.ClauseKind(p.keyword(name)), Pos: p.pos(name)}
	modifier, list, isModified := inside.cut(":")
	if !isModified {
		modifier, list = list, modifier
	}
	parsed := func(form form, s span) []ir.Clause {
		if !p.arguments(&c, form, s) {
			return nil
		}
		return []ir.Clause{c}
	}
	onOneThread := []ir.Clause{{Kind: oneThread, Pos: c.Pos, Items: []ir.Item{{Text: "the clause " + name.text}}}}
	switch c.Kind {
	case lastPrivate:
		if isModified {
			return append(parsed(variables, list), onOneThread...)
		}
		return parsed(variables, list)
	case Private, FirstPrivate, shared:
		return parsed(variables, inside)
	case Reduction:
		kind, operator, hasKind := modifier.cut(",")
		if !hasKind {
			operator = kind
		}
		c.Operator = operators[p.Language][p.keyword(operator)]
		if c.Operator == "" && isName(operator.text) || hasKind && p.keyword(kind) != "default" {
			c.Kind = mapped
			onOneThread[0].Items[0].Text = "reduction(" + modifier.text + ")"
			return append(parsed(variables, list), onOneThread...)
		}
		return parsed(reduced, inside.from(operator.offset-inside.offset))
	case mapped, "is_device_ptr", "has_device_addr":
		c.Kind = mapped
		for _, part := range list.split(",") {
			item := ir.Item{Pos: p.pos(part), Text: part.text}
			if !part.startsWith("/") {
				p.lookUp(&item, span{strings.TrimLeft(part.text, "*("), part.offset}.trim())
			}
			c.Items = append(c.Items, item)
		}
		return []ir.Clause{c}
	case defaultMap, byDefault:
		c.Items = []ir.Item{{Text: strings.Join(strings.Fields(p.keyword(inside)), "")}}
		return []ir.Clause{c}
	case If:
		return p.ompIf(c, p.keyword(modifier), list)
	case Collapse:
		return parsed(count, inside)
	case numTeams, numThreads, threadLimit:
		return parsed(integers, list)
	case schedule, distributed:
		kind, chunk, hasChunk := list.cut(",")
		if hasChunk {
			return parsed(integers, chunk)
		}
		if p.keyword(kind.trim()) == "static" {
			return []ir.Clause{{Kind: inBlocks, Pos: c.Pos}}
		}
	case boundToThread:
		if p.keyword(inside.trim()) == "thread" {
			return []ir.Clause{c}
		}
	case NoWait:
		return []ir.Clause{c}
	case "linear":
		variable, _, _ := inside.cut(":")
		c.Kind = lastPrivate
		if hasLeaf(p.kind, forLoop) {
			return append(parsed(variables, variable), onOneThread...)
		}
		return parsed(variables, variable)
	case "ordered", "copyprivate", "copyin", "filter", "in_reduction":
		return onOneThread
	}
	return nil
}

// ompIf returns the conditions that an if clause puts on target and on parallel.
func (p *parser) ompIf(c ir.Clause, only string, s span) (list []ir.Clause) {
	for _, l := range leavesOf(p.kind) {
		if !slices.Contains([]leaf{target, parallel}, l) || only != "" && leaf(only) != l {
			continue
		}
		applied := ir.Clause{Kind: If, Pos: c.Pos}
		if l == parallel {
			applied.Kind = ifParallel
		}
		if p.arguments(&applied, condition, s) {
			list = append(list, applied)
		}
	}
	return list
}
