package irtext

import (
	"fmt"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/ir"
)

// maxDepth limits the nesting of blocks and expressions.
const maxDepth = 100_000

// Parse reads and verifies saved IR. It returns nil if it reports an error.
func Parse(file *source.File, diags *diag.List) *File {
	p := &parser{scanner: scanner{file: file, text: string(file.Text)}, types: newScope[ir.Type]("#", nil)}
	var result *File
	if f := catch(func() { result = p.parseFile(); verify(result) }); f != nil {
		if !f.pos.IsValid() {
			f.pos = file.Pos(0, 0)
		}
		diags.Errorf(f.code, f.pos, "%s", f.message)
		return nil
	}
	return result
}

func catch(work func()) (caught *failure) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			caught = &cause
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

type parser struct {
	scanner
	depth int
	base  source.Pos // of the latest line that had one

	files   []*source.File
	types   *scope[ir.Type]
	globals *scope[ir.Global]
	vars    *scope[ir.Var]
	labels  *scope[ir.Label]
	// pending completes the places whose variables may not be declared yet.
	pending []func()
}

// A scope finds nodes by tag, and makes each at its first mention.
type scope[T any] struct {
	sigil      string
	outer      *scope[T]
	nodes      map[string]*T
	undeclared map[string]source.Pos // the first mention
}

func newScope[T any](sigil string, outer *scope[T]) *scope[T] {
	return &scope[T]{sigil, outer, map[string]*T{}, map[string]source.Pos{}}
}

func (s *scope[T]) use(p *parser) (node *T, tag string) {
	pos := p.here()
	p.expect(s.sigil)
	tag = p.word()
	if s.outer != nil && s.outer.nodes[tag] != nil {
		return s.outer.nodes[tag], tag
	}
	if s.nodes[tag] == nil {
		s.nodes[tag], s.undeclared[tag] = new(T), pos
	}
	return s.nodes[tag], tag
}

// declare reports whether tag was not declared before.
func (s *scope[T]) declare(tag string) bool {
	_, isNew := s.undeclared[tag]
	delete(s.undeclared, tag)
	return isNew
}

func (s *scope[T]) declareOnce(p *parser) (*T, string) {
	node, tag := s.use(p)
	if !s.declare(tag) {
		p.fail("%s%s is declared twice", s.sigil, tag)
	}
	return node, tag
}

func (s *scope[T]) close() {
	var first failure
	for tag, pos := range s.undeclared {
		if first.message == "" || source.Compare(pos, first.pos) < 0 {
			first = failure{diag.Compile, pos, s.sigil + tag + " is not declared"}
		}
	}
	if first.message != "" {
		panic(first)
	}
}

func (p *parser) typ() *ir.Type      { t, _ := p.types.use(p); return t }
func (p *parser) global() *ir.Global { g, _ := p.globals.use(p); return g }
func (p *parser) variable() *ir.Var  { v, _ := p.vars.use(p); return v }
func (p *parser) label() *ir.Label   { l, _ := p.labels.use(p); return l }

func (p *parser) enter() {
	p.depth++
	if p.depth > maxDepth {
		panic(failure{diag.Limit, p.here(), fmt.Sprintf("the IR is nested more deeply than the limit of %d", maxDepth)})
	}
}

func (p *parser) fields(fields []field) {
	if len(fields) > 0 && fields[0].name == "" {
		fields[0].parse(p)
		fields = fields[1:]
	}
	for {
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == p.token })
		if i < 0 {
			return
		}
		p.next()
		fields[i].parse(p)
	}
}

// record = "(" attributes ")"
func (p *parser) record(fields []field) {
	p.expect("(")
	p.fields(fields)
	p.expect(")")
}

// pos = "@" [[file ":"] line ":"] column
func (p *parser) pos() source.Pos {
	p.expect("@")
	pos, numbers := p.base, []int64{p.int()}
	for len(numbers) < 3 && p.accept(":") {
		numbers = append(numbers, p.int())
	}
	slices.Reverse(numbers)
	pos.Col = int32(numbers[0])
	if len(numbers) > 1 {
		pos.Line = int32(numbers[1])
	}
	if len(numbers) > 2 {
		pos.File = nil
		if n := numbers[2]; n >= 1 && n <= int64(len(p.files)) {
			pos.File = p.files[n-1]
		}
	}
	if pos.File == nil {
		p.fail("this position names no declared file")
	}
	return pos
}

// margin reads the position that a line may start with.
func (p *parser) margin() source.Pos {
	if p.token != "@" {
		return source.Pos{}
	}
	p.base = p.pos()
	return p.base
}

// file = header {options | file | type} ({"unit" attributes contents} | "program" contents)
func (p *parser) parseFile() *File {
	p.header()
	f := &File{}
	for s := range ir.Ptr + 1 {
		p.types.nodes[s.String()] = ir.TypeOf(s)
	}
	for p.headLine(f) {
		p.endLine()
	}
	if p.accept("program") {
		f.Program = &ir.Program{}
		p.contents(&f.Program.Globals, &f.Program.Funcs)
	}
	for f.Program == nil && p.accept("unit") {
		unit := &ir.Unit{}
		p.fields(unitFields(unit))
		p.contents(&unit.Globals, &unit.Funcs)
		f.Units = append(f.Units, unit)
	}
	if p.token != "" {
		p.unexpected("a declaration")
	}
	p.types.close()
	f.Sources = p.files
	return f
}

func (p *parser) header() {
	p.offset = preamble(p.file.Text)
	p.line, p.lineStart = 1+strings.Count(p.text[:p.offset], "\n"), p.offset
	first, _, _ := strings.Cut(p.text[p.offset:], "\n")
	version, ok := strings.CutPrefix(strings.TrimSpace(first), magic)
	if !ok {
		p.fail("this is not swsim's IR, whose first line is \"%s%d\"", magic, Version)
	}
	if version != fmt.Sprint(Version) {
		p.fail("this file was made by another version of swsim (format %.20s, not %d): rebuild it", version, Version)
	}
	p.offset += len(first)
	p.next()
	p.endLine()
}

func (p *parser) headLine(f *File) bool {
	switch {
	case p.accept("options"):
		p.fields(fileFields(f))
	case p.accept("file"):
		file := &source.File{}
		p.files = append(p.files, file)
		p.expect(fmt.Sprint(len(p.files)))
		p.fields(sourceFields(file, true))
	case p.accept("type"):
		t, tag := p.types.declareOnce(p)
		t.Name = nameOf(tag)
		p.fields(typeFields(t, tag))
	default:
		return false
	}
	return true
}

// contents = {global {member} | var | func}
func (p *parser) contents(globals *[]*ir.Global, funcs *[]*ir.Func) {
	p.globals, p.vars = newScope[ir.Global]("$", nil), newScope[ir.Var]("%", nil)
	for p.endLine(); p.token != "" && p.token != "unit"; p.endLine() {
		switch pos := p.margin(); {
		case p.accept("global"):
			g, tag := p.globals.declareOnce(p)
			g.Name, g.Pos = nameOf(tag), pos
			p.fields(globalFields(g, tag))
			*globals = append(*globals, g)
		case len(*globals) > 0 && p.accept("member"):
			g := (*globals)[len(*globals)-1]
			g.Members = append(g.Members, p.declareVar(pos))
		case p.accept("var"):
			p.declareVar(pos)
		case p.accept("func"):
			*funcs = append(*funcs, p.function(pos))
		default:
			p.unexpected("a global or a function")
		}
	}
	p.vars.close()
	p.globals.close()
	for _, complete := range p.pending {
		complete()
	}
	p.pending = nil
}

func (p *parser) declareVar(pos source.Pos) *ir.Var {
	v, tag := p.vars.use(p)
	if p.vars.declare(tag) {
		v.Name, v.Pos = nameOf(tag), pos
		p.fields(varFields(v, tag))
	}
	return v
}

func (p *parser) funcName() string {
	if strings.HasPrefix(p.token, `"`) {
		return p.string()
	}
	return p.word()
}

// func = "func" name attributes block
func (p *parser) function(pos source.Pos) *ir.Func {
	p.vars, p.labels = newScope("%", p.vars), newScope[ir.Label]("^", nil)
	f := &ir.Func{Name: p.funcName(), Pos: pos}
	p.fields(funcFields(f))
	f.Body = p.block(f)
	p.vars.close()
	p.labels.close()
	p.vars = p.vars.outer
	return f
}

// block = "{" {param | var | statement} "}"
func (p *parser) block(f *ir.Func) []ir.Stmt {
	p.enter()
	p.expect("{")
	var body []ir.Stmt
	for p.endLine(); !p.accept("}"); p.endLine() {
		switch pos := p.margin(); {
		case p.accept("param"):
			f.Params = append(f.Params, p.declareVar(pos))
		case p.accept("var"):
			f.Vars = append(f.Vars, p.declareVar(pos))
		default:
			body = append(body, p.stmt(f, ir.At{Pos: pos}))
		}
	}
	p.depth--
	return body
}

func (p *parser) stmt(f *ir.Func, at ir.At) ir.Stmt {
	switch p.token {
	case "%", "*":
		s := &ir.Assign{At: at, Dst: p.ref(true)}
		p.expect("=")
		s.Value = p.expr()
		return s
	case "^":
		label, tag := p.labels.declareOnce(p)
		label.At, label.Name = at, nameOf(tag)
		p.fields([]field{nameField(&label.Name, tag)})
		return label
	case "call":
		return p.call(at)
	}
	if newStmt[p.token] == nil {
		p.unexpected("a statement")
	}
	s := newStmt[p.next()](at)
	_, fields := stmtFields(s)
	p.fields(fields)
	for i, block := range ir.Blocks(s) {
		if i == 0 || p.accept("else") {
			*block = p.block(f)
		}
	}
	return s
}

// call = "call" (name | "[" expr "]") arguments {"lanes" int} {"into" var}
func (p *parser) call(at ir.At) *ir.Call {
	p.expect("call")
	call := &ir.Call{At: at}
	if p.accept("[") {
		call.Target = p.expr()
		p.expect("]")
	} else {
		call.Func = p.funcName()
	}
	call.Args = p.arguments()
	for p.accept("lanes") {
		call.Lanes = append(call.Lanes, p.int())
	}
	for p.accept("into") {
		call.Results = append(call.Results, p.variable())
	}
	p.fields([]field{byValueField(&call.ByValue)})
	return call
}
