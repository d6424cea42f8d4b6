package syntax

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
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

type preprocessor struct {
	reporter
	config     Config
	main       *source.File
	files      map[string]*source.File
	headers    map[string]bool
	once       map[string]bool // files that have met their #pragma once
	includes   int
	macros     map[string]*cc.Macro // as they stand at the end of the file
	undefined  map[string]bool      // the names in any #undef
	renumbered bool                 // a file has a #line
	madePragma source.Pos           // of the last _Pragma whose operand is no string
}

// Only cc's parser gives out tokens with their positions. So it is shown the file
// as the argument of a __declspec, which may be any tokens with balanced parentheses.
// Spare ones on both sides keep it from parsing a file that closes too many.
const spareParentheses = 256

// tokens returns the preprocessed file, which ends with an endOfFile.
func (p *preprocessor) tokens() []token {
	text := p.rewrite(p.main)
	before, after := spareParentheses, spareParentheses
	raw, err := p.quoted(text, before, after)
	if err != nil { // an error of the preprocessor, or else parentheses that do not balance
		var plain bytes.Buffer
		p.run(text, "", "", func(config *cc.Config, sources []cc.Source) { err = cc.Preprocess(config, sources, &plain) })
		if err != nil {
			p.report(err)
		}
		code := stringOrWord.ReplaceAll(plain.Bytes(), nil)
		before, after = bytes.Count(code, []byte(")")), bytes.Count(code, []byte("("))
		if raw, err = p.quoted(text, before, after); err != nil {
			p.report(err)
		}
	}
	tokens := make([]token, 0, len(raw))
	for _, t := range raw[before : len(raw)-after] {
		tokens = append(tokens, p.token(t))
	}
	p.checkMacroCalls(tokens)
	lines := len(p.main.Lines())
	return append(tokens, token{kind: endOfFile, pos: p.main.Pos(lines, len(p.main.Line(lines))+1)})
}

func (p *preprocessor) quoted(text []byte, before, after int) (raw []cc.Token, err error) {
	prefix, suffix := "__declspec("+strings.Repeat("(", before), strings.Repeat(")", after)+") int __predefined_declarator;"
	var tree *cc.AST
	p.run(text, prefix, suffix, func(config *cc.Config, sources []cc.Source) {
		err = errors.New("syntax error") // should cc panic
		tree, err = cc.Parse(config, sources)
	})
	if err != nil {
		return nil, err
	}
	p.macros = tree.Macros
	return tree.TranslationUnit.ExternalDeclaration.Declaration.DeclarationSpecifiers.StorageClassSpecifier.Declspecs, nil
}

// run makes one pass of cc over the file, and survives its panics.
func (p *preprocessor) run(text []byte, prefix, suffix string, pass func(*cc.Config, []cc.Source)) {
	defer func() {
		if _ = recover(); p.failed {
			panic(aborted{})
		}
	}()
	p.once, p.includes = map[string]bool{}, 0
	abi, _ := cc.NewABI("linux", "amd64")
	searchPath := append(slices.Clone(p.config.IncludeDirs), LibraryDir)
	pass(&cc.Config{
		ABI: abi, FS: includeFS{p}, FSOnly: true, ExpansionLimit: MaxExpansion, PragmaHandler: p.otherPragma,
		SysIncludePaths: searchPath,
		// "@" is the folder of the including file, and "/" serves absolute names.
		IncludePaths: slices.Concat([]string{"@"}, searchPath, []string{"/"}),
	}, []cc.Source{
		{Name: "<predefined>", Value: prefix + "\n" + p.config.Predefined + "\n"},
		{Name: p.main.Name, Value: text},
		{Name: "<end>", Value: suffix + "\n"},
	})
}

var tokenKinds = map[rune]tokenKind{
	rune(cc.IDENTIFIER): identifier, rune(cc.INTCONST): number, rune(cc.FLOATCONST): number,
	rune(cc.CHARCONST): character, rune(cc.LONGCHARCONST): character,
	rune(cc.STRINGLITERAL): quotedString, rune(cc.LONGSTRINGLITERAL): quotedString,
}

// keywordNames gives one name to each keyword that GNU C spells in several ways.
var keywordNames = map[rune]string{
	rune(cc.CONST): "const", rune(cc.VOLATILE): "volatile", rune(cc.RESTRICT): "restrict", rune(cc.INLINE): "inline",
	rune(cc.SIGNED): "signed", rune(cc.COMPLEX): "_Complex", rune(cc.THREADLOCAL): "__thread", rune(cc.TYPEOF): "typeof",
	rune(cc.ASM): "asm", rune(cc.ATTRIBUTE): "__attribute__", rune(cc.ALIGNOF): "_Alignof", rune(cc.REAL): "__real__", rune(cc.IMAG): "__imag__",
	rune(cc.INT128): "__int128", rune(cc.UINT128): "__int128", rune(cc.FLOAT16): "_Float16", rune(cc.FLOAT128): "_Float128",
}

func (p *preprocessor) token(t cc.Token) token {
	at := t.Position()
	return token{
		kind: tokenKinds[t.Ch], text: cmp.Or(keywordNames[t.Ch], t.SrcStr()),
		pos: p.file(at.Filename).Pos(at.Line, at.Column), spaced: len(t.Sep()) > 0,
	}
}

// otherPragma sees the pragmas that were not rewritten.
func (p *preprocessor) otherPragma(tokens []cc.Token) error {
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
	case "ms_struct", "scalar_storage_order", "redefine_extname":
		p.abort(diag.Unsupported, p.token(tokens[0]).pos, "#pragma %s is not supported", name)
	case "acc", "pack":
		if p.wants(name) {
			p.abort(diag.Unsupported, cmp.Or(p.madePragma, p.main.Pos(1, 1)), "a #pragma %s whose text is made by a macro is not supported", name)
		}
	}
	return nil
}

func (p *preprocessor) file(name string) *source.File {
	if p.files[name] == nil {
		p.files[name] = &source.File{Name: name}
	}
	return p.files[name]
}

// includeFS serves cc the library's headers and, rewritten, the user's.
type includeFS struct{ *preprocessor }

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
			if info, statErr := os.Stat(name); statErr == nil && info.Mode().IsRegular() { // cc would search on
				p.abort(diag.Compile, p.main.Pos(0, 0), "cannot include a header: %v", err)
			}
			return nil, err
		}
		p.files[file.Name] = file
		text = p.rewrite(file)
	}
	return fstest.MapFS{"header": {Data: text}}.Open("header")
}
