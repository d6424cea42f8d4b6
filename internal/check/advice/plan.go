package advice

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// A Plan is the directives of one region.
type Plan struct {
	Loop LoopID
	// Serial and Cycles are the estimated times of the loop before and after, over all entries.
	Serial, Cycles float64
	// Bytes is the LDM that it takes. Limit is the condition on which that fits, or "" if it does at every size.
	Bytes   int64
	Limit   string
	Buffers []Buffer

	language ir.Language
	clauses  []ir.Clause
	data     []ir.Clause // of a data construct around enclosed
	enclosed *ir.For
}

// A Buffer is the room that an array takes in LDM.
type Buffer struct {
	Name  string
	Bytes int64
}

// clauseOrder is that in which clauses are written.
var clauseOrder = []ir.ClauseKind{directive.Collapse, directive.Tile, directive.CopyIn, directive.SwapIn, directive.CopyOut, directive.Copy,
	directive.Local, directive.Private, directive.Reduction, directive.Dimension}

// plan returns the Plan of a layout. moves has an entry for each array, which may be nil.
func (l *layout) plan(tiles []int64, moves []*move) *Plan {
	p := &Plan{Loop: IDOf(l.spread[0]), language: l.fn.Language}
	pos := p.Loop.Pos
	add := func(clauses *[]ir.Clause, kind ir.ClauseKind, operator string, item ir.Item) {
		pos.Col++ // each item needs a position of its own
		item.Pos = pos
		i := slices.IndexFunc(*clauses, func(c ir.Clause) bool { return c.Kind == kind && c.Operator == operator })
		if i < 0 {
			i = len(*clauses)
			*clauses = append(*clauses, ir.Clause{Kind: kind, Pos: pos, Operator: operator})
		}
		(*clauses)[i].Items = append((*clauses)[i].Items, item)
	}
	if depth := int64(len(l.spread)); depth > 1 {
		add(&p.clauses, directive.Collapse, "", ir.Item{Text: fmt.Sprint(depth), Value: ir.Int64(depth)})
	}
	for i, f := range slices.Concat(l.spread, l.inner)[:len(tiles)] {
		if tiles[i] > 1 || i == len(l.spread) {
			add(&p.clauses, directive.Tile, "", ir.Item{Text: fmt.Sprint(f.Var.Name, ":", tiles[i]), Var: f.Var, Value: ir.Int64(tiles[i])})
		}
	}
	for i, m := range moves {
		switch a := l.arrays[i]; {
		case m == nil && a.isScratch && len(a.v.Dims) > 0:
			add(&p.clauses, directive.Private, "", ir.Item{Var: a.v, Text: a.v.Name})
		case m == nil:
		case m.inData:
			p.enclosed = l.inner[0]
			add(&p.data, m.kind, "", m.item)
		default:
			add(&p.clauses, m.kind, "", m.item)
		}
		if m != nil && m.dimension != nil {
			add(&p.clauses, directive.Dimension, "", *m.dimension)
		}
	}
	for _, v := range l.Private {
		isPlaced := len(v.Dims) > 0 && slices.ContainsFunc(l.arrays, func(a *array) bool { return a.v == v })
		if !isPlaced {
			add(&p.clauses, directive.Local, "", ir.Item{Var: v, Text: v.Name})
		}
	}
	for _, r := range l.Reductions {
		add(&p.clauses, directive.Reduction, r.Operator, ir.Item{Var: r.Var, Text: r.Var.Name})
	}
	slices.SortStableFunc(p.clauses, func(a, b ir.Clause) int { return slices.Index(clauseOrder, a.Kind) - slices.Index(clauseOrder, b.Kind) })
	return p
}

// moved returns the names of the arrays that the plan transfers.
func (p *Plan) moved() (names []string) {
	for _, clause := range slices.Concat(p.clauses, p.data) {
		for _, item := range clause.Items {
			if directive.MovesData(clause.Kind) || clause.Kind == directive.Local && len(item.Var.Dims) > 0 {
				names = append(names, item.Var.Name)
			}
		}
	}
	return names
}

// around returns the plan's region around a copy of its loop, which it changes.
func (p *Plan) around(translator *ir.Cloner, loop ir.Stmt) *ir.Directive {
	wrap := func(kind ir.DirectiveKind, clauses []ir.Clause, s ir.Stmt) *ir.Directive {
		d := translator.Body([]ir.Stmt{&ir.Directive{At: ir.At{Pos: s.Position()}, Kind: kind, Clauses: clauses}})[0].(*ir.Directive)
		d.Body = []ir.Stmt{s}
		return d
	}
	if p.enclosed != nil {
		ReplaceLoop([]ir.Stmt{loop}, IDOf(p.enclosed), func(inner *ir.For) []ir.Stmt { return []ir.Stmt{wrap(directive.Data, p.data, inner)} })
	}
	return wrap(directive.ParallelLoop, p.clauses, loop)
}

// ReplaceLoop returns body with other statements in the place of a loop.
func ReplaceLoop(body []ir.Stmt, id LoopID, replace func(*ir.For) []ir.Stmt) []ir.Stmt {
	return ir.Rewrite(body, func(s ir.Stmt) []ir.Stmt {
		if f, ok := s.(*ir.For); ok && IDOf(f) == id {
			return replace(f)
		}
		return []ir.Stmt{s}
	})
}

// Replace puts other statements in the place of the nest, with its directive if it has one, in a copy of its function.
func (n *Nest) Replace(f *ir.Func, replace func(ir.Stmt) []ir.Stmt) {
	if n.Existing == nil {
		f.Body = ReplaceLoop(f.Body, IDOf(n.Root), func(root *ir.For) []ir.Stmt { return replace(root) })
		return
	}
	f.Body = ir.Rewrite(f.Body, func(s ir.Stmt) []ir.Stmt {
		if d, ok := s.(*ir.Directive); ok && d.Pos == n.Existing.Pos {
			return replace(d)
		}
		return []ir.Stmt{s}
	})
}

// Ported returns a copy of the nest, as Replace passes it, with the directives of the Plans and no others.
func (n *Nest) Ported(f *ir.Func, nest ir.Stmt) []ir.Stmt {
	body := Serial(nest)
	translator := n.translator(f)
	for _, p := range n.Plans {
		body = ReplaceLoop(body, p.Loop, func(loop *ir.For) []ir.Stmt { return []ir.Stmt{p.around(translator, loop)} })
	}
	return body
}

// Apply gives a copy of the function the directives of the Plans.
func (n *Nest) Apply(f *ir.Func) {
	n.Replace(f, func(nest ir.Stmt) []ir.Stmt { return n.Ported(f, nest) })
}

// endOf returns the line of the statement that ends a Fortran loop, where the label of its CYCLEs stands.
func endOf(f *ir.For) source.Pos {
	if len(f.Body) == 0 {
		return f.Pos
	}
	return f.Body[len(f.Body)-1].Position()
}

// canEnclose reports whether a construct can be written around a loop. In Fortran it cannot if
// the loop ends on the same line as the one around it.
func (n *Nest) canEnclose(f *ir.For) bool {
	if !StartsLine(f.Pos) || n.parent[f].Pos == f.Pos {
		return false
	}
	end := endOf(f)
	return n.fn.Language == ir.C || end.File == f.Pos.File && end.Line < endOf(n.parent[f]).Line && endPattern().MatchString(end.File.Line(int(end.Line)))
}

var (
	startPattern = lazy.Regexp(`(?i)^\s*(?:[a-z]\w*\s*:\s*)?(do|for\b)`)
	endPattern   = lazy.Regexp(`(?i)^[\s\d]*(end\s*do|continue)[\w\s]*(!.*)?$`)
)

// StartsLine reports whether the loop at pos is written out, with nothing before it on its line, so that a directive can precede it.
func StartsLine(pos source.Pos) bool {
	match := startPattern().FindStringSubmatchIndex(pos.File.Line(int(pos.Line)))
	return match != nil && int(pos.Col) <= match[2]+1
}

// A Line is a directive to write, without its sentinel.
type Line struct {
	// Pos is the statement that it stands before, or after if IsAfter is set.
	Pos     source.Pos
	IsAfter bool
	Text    string
}

// Lines returns the directives of the plan, with that of the region first.
func (p *Plan) Lines() []Line {
	lines := []Line{{Pos: p.Loop.Pos, Text: p.spell(directive.ParallelLoop, p.clauses)}}
	if p.enclosed != nil {
		lines = append(lines, Line{Pos: p.enclosed.Pos, Text: p.spell(directive.Data, p.data)})
	}
	if p.enclosed != nil && p.language == ir.Fortran {
		lines = append(lines, Line{Pos: endOf(p.enclosed), IsAfter: true, Text: "end data"})
	}
	return lines
}

// String returns the directives as one line for a reader.
func (p *Plan) String() string {
	sentinel := "!$acc "
	if p.language == ir.C {
		sentinel = "#pragma acc "
	}
	lines := p.Lines()
	text := sentinel + lines[0].Text
	if p.enclosed != nil {
		text += fmt.Sprintf("; and around the loop at line %d, %s%s", p.enclosed.Pos.Line, sentinel, lines[1].Text)
	}
	return text
}

func (p *Plan) spell(kind ir.DirectiveKind, clauses []ir.Clause) string {
	text := string(kind)
	for _, clause := range clauses {
		var items []string
		for _, item := range clause.Items {
			items = append(items, item.Text)
		}
		list := strings.Join(items, ", ")
		switch {
		case clause.Operator != "":
			text += fmt.Sprintf(" %s(%s:%s)", clause.Kind, directive.Spelling(clause.Operator, p.language), list)
		case clause.Kind == directive.Dimension:
			text += fmt.Sprintf(" annotate(%s(%s))", clause.Kind, list)
		default:
			text += fmt.Sprintf(" %s(%s)", clause.Kind, list)
		}
	}
	return text
}

// largestOffset is the largest constant that is taken for the reach of a stencil, and not for a size.
const largestOffset = 20

// HasLiteralSizes reports whether a section spells out a size, which may be the present value of a named constant.
func (p *Plan) HasLiteralSizes() bool {
	return slices.ContainsFunc(slices.Concat(p.clauses, p.data), func(c ir.Clause) bool {
		return c.Kind != directive.Dimension && slices.ContainsFunc(c.Items, hasLiteralSize)
	})
}

func hasLiteralSize(item ir.Item) (found bool) {
	for _, r := range item.Section {
		for _, limit := range []ir.Expr{r.Lo, r.Hi} {
			if limit == nil || isClamped(r) {
				continue
			}
			ir.Inspect(limit, func(e ir.Expr) bool {
				n, _ := ir.IntValue(e)
				found = found || max(n, -n) > largestOffset
				_, isLoad := e.(*ir.Load)
				return !isLoad
			})
		}
	}
	return found
}
