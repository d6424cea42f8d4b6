package syntax

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"modernc.org/cc/v4"

	"swsim/internal/diag"
	"swsim/internal/source"
)

const (
	// MaxIncludes bounds the #includes of a unit, and so a header that includes itself.
	MaxIncludes = 10_000
	// MaxExpansion bounds the tokens that macro expansion may process.
	MaxExpansion = 20_000_000
	// MaxDepth bounds the depth of the tree: a chain of operators or of else-ifs.
	MaxDepth = 20_000
)

// LibraryDir is the folder that the library's headers appear to be in.
const LibraryDir = "<swsim>"

// InLibrary reports whether pos is in one of swsim's own headers.
func InLibrary(pos source.Pos) bool { return strings.HasPrefix(pos.Filename(), LibraryDir) }

// Config is what parsing needs besides the file.
type Config struct {
	Predefined  string // C source that comes before the file
	IncludeDirs []string
	Library     fs.FS
	// Governs reports whether the #pragma acc with this text applies to the next
	// statement. If it is nil, such pragmas are ignored.
	Governs func(text string) bool
}

type parser struct {
	config     Config
	diags      *diag.List
	files      map[string]*source.File
	pragmas    map[source.Pos]*pragmaLine // by line, with column 0
	headers    map[string]bool
	once       map[string]bool // files that have met their #pragma once
	includes   int
	aborted    bool
	madePragma source.Pos // of the last _Pragma whose operand is no string
	depth      int
	last       source.Pos // of the latest node
	fixed      source.Pos // if valid, the position of every node
}

// aborted unwinds to Parse after an error has been reported.
type aborted struct{}

func (p *parser) abort(code diag.Code, pos source.Pos, format string, args ...any) {
	p.diags.Errorf(code, pos, format, args...)
	p.aborted = true
	panic(aborted{})
}

// cc's parser keeps only the first and last of a list of attributes, so lists
// are split. It also insists on one declaration.
const workarounds = `
#define __attribute__(list) __swsim_attributes list
#define __swsim_attributes(...) __swsim_split(__VA_ARGS__,,,,,)
#define __swsim_split(a, b, c, d, e, ...) __attribute((a)) __attribute((b)) __attribute((c)) __attribute((d)) __attribute((e))
#define __extension__
extern int __predefined_declarator;
`

// Parse returns the tree of a file, or nil after reporting its first syntax error.
func Parse(file *source.File, config Config, diags *diag.List) *Unit {
	return parseAt(file, config, diags, source.Pos{})
}

func parseAt(file *source.File, config Config, diags *diag.List, fixed source.Pos) *Unit {
	p := &parser{
		config: config, diags: diags, last: file.Pos(1, 1), fixed: fixed,
		files:   map[string]*source.File{file.Name: file},
		pragmas: map[source.Pos]*pragmaLine{}, headers: map[string]bool{}, once: map[string]bool{},
	}
	defer func() {
		if r := recover(); r != nil && r != (aborted{}) {
			panic(r)
		}
	}()
	tree := p.parse(file)
	unit := &Unit{Headers: p.headers}
	for list := tree.TranslationUnit; list != nil; list = list.TranslationUnit {
		if item := p.external(list.ExternalDeclaration); item != nil {
			unit.Items = append(unit.Items, item)
		}
	}
	return unit
}

func (p *parser) parse(file *source.File) *cc.AST {
	abi, err := cc.NewABI("linux", "amd64")
	if err != nil {
		panic(err)
	}
	searchPath := append(slices.Clone(p.config.IncludeDirs), LibraryDir)
	config := &cc.Config{
		ABI: abi, FS: includeFS{p}, FSOnly: true, ExpansionLimit: MaxExpansion, PragmaHandler: p.otherPragma,
		SysIncludePaths: searchPath,
		// "@" is the folder of the including file, and "/" serves absolute names.
		IncludePaths: slices.Concat([]string{"@"}, searchPath, []string{"/"}),
	}
	sources := []cc.Source{
		{Name: "<predefined>", Value: pragmaMacros + workarounds + p.config.Predefined + "\n"},
		{Name: file.Name, Value: p.rewrite(file)},
	}
	tree, err := parseGuarded(config, sources)
	if p.aborted {
		panic(aborted{})
	}
	if err != nil {
		p.report(err)
	}
	return tree
}

var errParserFailed = errors.New("syntax error")

// parseGuarded calls cc, whose recovery from a syntax error can end in a panic.
func parseGuarded(config *cc.Config, sources []cc.Source) (tree *cc.AST, err error) {
	defer func() {
		if recover() != nil {
			err = errParserFailed
		}
	}()
	return cc.Parse(config, sources)
}

// otherPragma sees the pragmas that were not rewritten.
func (p *parser) otherPragma(tokens []cc.Token) error {
	if len(tokens) == 0 {
		return nil
	}
	switch name, file := tokens[0].SrcStr(), tokens[0].Position().Filename; name {
	case "once":
		path, _ := filepath.Abs(file)
		if p.once[path] {
			return cc.SkipSource
		}
		p.once[path] = true
	case "swsim_included":
		if p.includes++; p.includes > MaxIncludes {
			p.abort(diag.Limit, p.file(file).Pos(1, 1), "more than the limit of %d #includes: does this header include itself?", MaxIncludes)
		}
	case "acc", "pack":
		if p.wants(name) {
			p.abort(diag.Unsupported, cmp.Or(p.madePragma, p.last), "a #pragma %s whose text is made by a macro is not supported", name)
		}
	}
	return nil
}

func (p *parser) file(name string) *source.File {
	if p.files[name] == nil {
		p.files[name] = &source.File{Name: name}
	}
	return p.files[name]
}

func (p *parser) at(t cc.Token) At {
	if p.fixed.IsValid() {
		return At{p.fixed}
	}
	pos := t.Position()
	p.last = p.file(pos.Filename).Pos(pos.Line, pos.Column)
	return At{p.last}
}

// includeFS serves cc the library's headers and, rewritten, the user's.
type includeFS struct{ *parser }

func (p includeFS) Open(name string) (fs.File, error) {
	var text []byte
	if header, isLibrary := strings.CutPrefix(name, LibraryDir+"/"); isLibrary {
		var err error
		if text, err = fs.ReadFile(p.config.Library, header); err != nil {
			return nil, err
		}
		p.headers[header] = true
		p.files[filepath.FromSlash(name)] = source.NewFile(name, text)
	} else {
		file, err := source.Read(filepath.FromSlash(name))
		if err != nil {
			return nil, err
		}
		p.files[file.Name] = file
		text = p.rewrite(file)
	}
	return fstest.MapFS{"header": {Data: text}}.Open("header")
}

// ParseExpr parses text that stands at pos, with macros already expanded. It
// returns nil if the text is no expression.
func ParseExpr(text string, pos source.Pos, isTypedef func(name string) bool) Expr {
	var program strings.Builder
	for _, name := range word.FindAllString(text, -1) {
		if isTypedef(name) {
			program.WriteString("typedef int " + name + ";")
		}
	}
	if strings.ContainsAny(text, ";{}") {
		return nil
	}
	program.WriteString("int __swsim_value = (" + text + ");")
	unit := parseAt(source.NewFile("<pragma>", []byte(program.String())), Config{}, new(diag.List), pos)
	if unit == nil {
		return nil
	}
	return unit.Items[len(unit.Items)-1].(*Decl).Declarators[0].Init
}
