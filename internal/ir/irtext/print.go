package irtext

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// PrintOptions say what goes into the text besides the IR.
type PrintOptions struct {
	Comment string // follows the first line
	Sources bool   // keep the text of source files, for findings to quote
}

// Print returns the text of f.
func Print(f *File, opts PrintOptions) []byte {
	p := &printer{
		fileNumbers: map[*source.File]int{},
		types:       newTags[ir.Type](nil), plainTypes: map[plainType]*ir.Type{}, sameTypes: map[*ir.Type]*ir.Type{},
	}
	for s := range ir.Ptr + 1 {
		p.types.tag(ir.TypeOf(s), s.String())
		p.types.declared[ir.TypeOf(s)] = true
	}
	for _, unit := range f.Units {
		p.text("\nunit")
		p.fields(unitFields(unit))
		p.contents(unit.Globals, unit.Funcs)
	}
	if f.Program != nil {
		p.text("\nprogram")
		p.contents(f.Program.Globals, f.Program.Funcs)
	}
	body := p.out // the head lists the files and types that the body turned out to use
	p.out = nil
	p.base = source.Pos{}
	p.types.declareRest(func(t *ir.Type) {
		tag := p.types.tags[t]
		p.line("type #"+tag, typeFields(t, tag))
	})
	types := p.out
	p.out = fmt.Appendf(nil, "%s%d\n", magic, Version)
	for line := range strings.Lines(opts.Comment) {
		p.text(strings.TrimSpace("; "+line) + "\n")
	}
	if fields := fileFields(f); anyPresent(fields) {
		p.line("options", fields)
	}
	start := len(p.out)
	for i, file := range p.files {
		p.line(fmt.Sprint("file ", i+1), sourceFields(file, opts.Sources))
	}
	// CMake learns about a compiler from such strings in its output, and must not see those that an #if has left out.
	p.out = append(p.out[:start], bytes.ReplaceAll(p.out[start:], []byte("INFO:"), []byte(`INFO\x3a`))...)
	return slices.Concat(p.out, types, body)
}

type printer struct {
	out   []byte
	depth int
	base  source.Pos // of the latest line that had one

	files       []*source.File
	fileNumbers map[*source.File]int
	types       *tags[ir.Type]
	plainTypes  map[plainType]*ir.Type
	sameTypes   map[*ir.Type]*ir.Type
	globals     *tags[ir.Global]
	vars        *tags[ir.Var]
	labels      *tags[ir.Label]
}

// A plainType identifies a type with no fields, of which front ends make many copies.
type plainType struct {
	kind        ir.Kind
	name        string
	size, align int64
	elem        *ir.Type
	rank        int
	bounds      string
}

// tags gives each node of a scope a tag that is unique in it and in the outer one.
type tags[T any] struct {
	outer    *tags[T]
	tags     map[*T]string
	uses     map[string]int
	order    []*T
	declared map[*T]bool
}

func newTags[T any](outer *tags[T]) *tags[T] {
	return &tags[T]{outer: outer, tags: map[*T]string{}, uses: map[string]int{}, declared: map[*T]bool{}}
}

func (t *tags[T]) tag(node *T, name string) string {
	if t.outer != nil && t.outer.declared[node] {
		return t.outer.tags[node]
	}
	if tag, ok := t.tags[node]; ok {
		return tag
	}
	tag := strings.Join(strings.FieldsFunc(name, func(c rune) bool { return c > 127 || !isNameByte(byte(c)) }), "_")
	if tag != "" && isDigit(tag[0]) {
		tag = "_" + tag
	}
	t.uses[tag]++
	n := t.uses[tag]
	if t.outer != nil {
		n += t.outer.uses[tag]
	}
	if tag == "" {
		tag = strconv.Itoa(n)
	} else if n > 1 {
		tag += "~" + strconv.Itoa(n)
	}
	t.tags[node], t.order = tag, append(t.order, node)
	return tag
}

// declareRest calls declare for each node that is used but not yet declared.
func (t *tags[T]) declareRest(declare func(*T)) {
	for i := 0; i < len(t.order); i++ { // declaring one may add more
		if node := t.order[i]; !t.declared[node] {
			declare(node)
			t.declared[node] = true
		}
	}
}

func (p *printer) text(s string) { p.out = append(p.out, s...) }

func (p *printer) int(n int64) { p.out = strconv.AppendInt(p.out, n, 10) }

func anyPresent(fields []field) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return f.count > 0 })
}

func (p *printer) fields(fields []field) {
	for _, f := range fields {
		for i := range f.count {
			if p.out[len(p.out)-1] != '(' {
				p.text(" ")
			}
			p.text(f.name)
			if f.print != nil {
				if f.name != "" {
					p.text(" ")
				}
				f.print(p, i)
			}
		}
	}
}

func (p *printer) record(fields []field) {
	p.text("(")
	p.fields(fields)
	p.text(")")
}

func (p *printer) line(head string, fields []field) {
	p.text(head)
	p.fields(fields)
	p.text("\n")
}

// start begins a line, with its position in the margin.
func (p *printer) start(pos source.Pos) {
	const margin, maxIndent = 12, 40
	from := len(p.out)
	if pos.IsValid() {
		p.base.Line = -1 // so that the line is spelt out
		p.pos(pos)
		p.base = pos
	}
	p.text(strings.Repeat(" ", max(margin-(len(p.out)-from), 1)+2*min(p.depth, maxIndent)))
}

func (p *printer) pos(pos source.Pos) {
	p.text("@")
	if file := p.fileNumber(pos.File); file != p.fileNumber(p.base.File) {
		p.out = fmt.Appendf(p.out, "%d:%d:", file, pos.Line)
	} else if pos.Line != p.base.Line {
		p.out = fmt.Appendf(p.out, "%d:", pos.Line)
	}
	p.int(int64(pos.Col))
}

func (p *printer) fileNumber(file *source.File) int {
	if _, known := p.fileNumbers[file]; !known && file != nil {
		i := slices.IndexFunc(p.files, func(f *source.File) bool { return f.Name == file.Name && bytes.Equal(f.Text, file.Text) })
		if i < 0 {
			i, p.files = len(p.files), append(p.files, file)
		}
		p.fileNumbers[file] = i + 1
	}
	return p.fileNumbers[file]
}

func (p *printer) typ(t *ir.Type) { p.text("#" + p.types.tag(p.canonical(t), t.Name)) }

// canonical returns the one type that is printed for all that are equal to t.
func (p *printer) canonical(t *ir.Type) *ir.Type {
	if t == nil || len(t.Fields) > 0 || p.types.declared[t] {
		return t
	}
	if p.sameTypes[t] == nil {
		p.sameTypes[t] = t // its Elem may lead back to it
		key := plainType{t.Kind, t.Name, t.Size, t.Align, p.canonical(t.Elem), t.Rank, fmt.Sprint(t.Bounds)}
		if p.plainTypes[key] == nil {
			p.plainTypes[key] = t
		}
		p.sameTypes[t] = p.plainTypes[key]
	}
	return p.sameTypes[t]
}

func (p *printer) global(g *ir.Global) { p.text("$" + p.globals.tag(g, g.Name)) }

func (p *printer) variable(v *ir.Var) { p.text("%" + p.vars.tag(v, v.Name)) }

func (p *printer) label(l *ir.Label) { p.text("^" + p.labels.tag(l, l.Name)) }

func (p *printer) scalar(s ir.Scalar) { p.text(s.String()) }

func (p *printer) funcName(name string) {
	if name == "" || isDigit(name[0]) || strings.ContainsFunc(name, func(c rune) bool { return c > 127 || !isNameByte(byte(c)) }) {
		name = strconv.Quote(name)
	}
	p.text(name)
}

// contents prints the inside of a unit or of a program.
func (p *printer) contents(globals []*ir.Global, funcs []*ir.Func) {
	p.text("\n")
	p.globals, p.vars = newTags[ir.Global](nil), newTags[ir.Var](nil)
	for _, g := range globals {
		if !p.globals.declared[g] {
			p.declareGlobal(p.globals.tag(g, g.Name), g)
			p.globals.declared[g] = true
		}
	}
	p.vars.declareRest(func(v *ir.Var) { p.declareVar("var", v) })
	for _, f := range funcs {
		p.function(f)
	}
	p.globals.declareRest(func(g *ir.Global) { // they belong to other units
		foreign := *g
		foreign.Members = nil
		if g.Linkage != ir.Internal {
			foreign.Linkage, foreign.Init, foreign.Relocs = ir.Imported, nil, nil
		}
		p.declareGlobal(p.globals.tags[g], &foreign)
	})
}

func (p *printer) declareGlobal(tag string, g *ir.Global) {
	p.start(g.Pos)
	p.line("global $"+tag, globalFields(g, tag))
	p.depth++
	for _, v := range g.Members {
		p.declareVar("member", v)
	}
	p.depth--
}

// declareVar lists v, with its attributes if this is the first time.
func (p *printer) declareVar(keyword string, v *ir.Var) {
	tag := p.vars.tag(v, v.Name)
	if p.vars.declared[v] || p.vars.outer != nil && p.vars.outer.declared[v] {
		p.start(source.Pos{})
		p.line(keyword+" %"+tag, nil)
		return
	}
	p.vars.declared[v] = true
	p.start(v.Pos)
	p.line(keyword+" %"+tag, varFields(v, tag))
}

func (p *printer) function(f *ir.Func) {
	p.vars, p.labels = newTags(p.vars), newTags[ir.Label](nil)
	p.text("\n")
	p.start(f.Pos)
	p.text("func ")
	p.funcName(f.Name)
	p.fields(funcFields(f))
	p.text(" {\n")
	p.depth++
	for _, v := range f.Params {
		p.declareVar("param", v)
	}
	for _, v := range f.Vars {
		p.declareVar("var", v)
	}
	for _, s := range f.Body {
		p.stmt(s)
	}
	p.vars.declareRest(func(v *ir.Var) { p.declareVar("var", v) })
	p.depth--
	p.start(source.Pos{})
	p.text("}\n")
	p.vars = p.vars.outer
}

func (p *printer) stmt(s ir.Stmt) {
	p.start(s.Position())
	switch s := s.(type) {
	case *ir.Assign:
		p.ref(s.Dst, true)
		p.text(" = ")
		p.expr(s.Value)
	case *ir.Call:
		p.call(s)
	case *ir.Label:
		p.label(s)
		p.fields([]field{nameField(&s.Name, p.labels.tags[s])})
	default:
		keyword, fields := stmtFields(s)
		p.text(keyword)
		p.fields(fields)
		p.blocks(ir.Blocks(s))
	}
	p.text("\n")
}

func (p *printer) blocks(blocks []*[]ir.Stmt) {
	for i, block := range blocks {
		if i > 0 {
			if len(*block) == 0 {
				return
			}
			p.text(" else")
		}
		p.text(" {\n")
		p.depth++
		for _, s := range *block {
			p.stmt(s)
		}
		p.depth--
		p.start(source.Pos{})
		p.text("}")
	}
}

func (p *printer) call(call *ir.Call) {
	p.text("call ")
	if call.Target != nil {
		p.text("[")
		p.expr(call.Target)
		p.text("]")
	} else {
		p.funcName(call.Func)
	}
	p.arguments(call.Args...)
	for _, lanes := range call.Lanes {
		p.text(" lanes ")
		p.int(lanes)
	}
	for _, v := range call.Results {
		p.text(" into ")
		p.variable(v)
	}
	p.fields([]field{byValueField(&call.ByValue)})
}
