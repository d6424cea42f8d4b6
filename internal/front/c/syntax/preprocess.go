package syntax

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"modernc.org/cc/v4"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
	"swsim/internal/front/headers"
	"swsim/internal/host/ospath"
)

const (
	// MaxIncludes bounds the #includes of a unit, and so a header that includes itself.
	MaxIncludes = 10_000
	// MaxExpansion and MaxLineExpansion bound the tokens that macro expansion may process.
	MaxExpansion     = 20_000_000
	MaxLineExpansion = 2_000_000
)

// budgets are the tokens that successive passes may process. cc has only a limit for the
// whole file, and keeps some 70 bytes for each token, so a runaway macro must be caught
// early. They lie at least MaxLineExpansion apart, so a line in which two run out is past that.
var budgets = []int{MaxLineExpansion / 8, MaxLineExpansion * 9 / 8, MaxExpansion / 4, MaxExpansion / 2, MaxExpansion}

// LibraryDir is the folder that the library's headers appear to be in.
const LibraryDir = "<swsim>"

const predefinedName = "<predefined>"

// ownPrefix names one of the library's headers in a way that finds no other file.
const ownPrefix = "__swsim__/"

// InLibrary reports whether pos is in one of swsim's own headers.
func InLibrary(pos source.Pos) bool { return strings.HasPrefix(pos.Filename(), LibraryDir) }

// Config is what parsing needs besides the file.
type Config struct {
	Predefined  string // C source that comes before the file
	IncludeDirs []string
	Library     fs.FS
	Sources     source.Reader
	// OpenACC and OpenMP say whose pragmas are more than comments.
	OpenACC, OpenMP bool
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

	rehearsing, rehearsed bool          // see rehearse
	excess                *diag.Finding // the limit on expansion that ended the work
}

func newPreprocessor(file *source.File, config Config, diags *diag.List) *preprocessor {
	return &preprocessor{
		reporter: reporter{diags: diags}, config: config, main: file,
		files: map[string]*source.File{hideParentsOfPath(file.Name): file}, headers: map[string]bool{}, undefined: map[string]bool{},
	}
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
		plainErr := p.run(text, "", "", func(config *cc.Config, sources []cc.Source) error {
			plain.Reset()
			return cc.Preprocess(config, sources, &plain)
		})
		if errors.Is(plainErr, errCrashed) {
			p.report(err)
		} else if plainErr != nil {
			p.report(plainErr)
		}
		code := stringOrWord().ReplaceAll(plain.Bytes(), nil)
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
	err = p.run(text, prefix, suffix, func(config *cc.Config, sources []cc.Source) (err error) {
		tree, err = cc.Parse(config, sources)
		return err
	})
	if err != nil {
		return nil, err
	}
	p.macros = tree.Macros
	return tree.TranslationUnit.ExternalDeclaration.Declaration.DeclarationSpecifiers.StorageClassSpecifier.Declspecs, nil
}

var errCrashed = errors.New("syntax error")

// A pass is a use of cc.
type pass func(*cc.Config, []cc.Source) error

// run makes a pass over the file, with as large a budget as that needs.
func (p *preprocessor) run(text []byte, prefix, suffix string, use pass) error {
	var last source.Pos
	for _, budget := range budgets {
		err := p.runWithin(budget, text, prefix, suffix, use)
		pos, exhausted := p.exhaustedAt(err)
		if !exhausted {
			return err
		}
		if pos.Filename() == last.Filename() && pos.Line == last.Line {
			p.exceed(pos, "the macros in this line expand to more than the limit of %d tokens", MaxLineExpansion)
		}
		last = pos
	}
	p.exceed(last, "macros expand to more than the limit of %d tokens", MaxExpansion)
	return nil
}

func (p *preprocessor) exceed(pos source.Pos, format string, limit int) {
	p.excess = &diag.Finding{Code: diag.Limit, Pos: pos, Message: fmt.Sprintf(format, limit)}
	p.fail(*p.excess)
}

// runWithin makes one pass, and survives cc's panics.
func (p *preprocessor) runWithin(budget int, text []byte, prefix, suffix string, use pass) (err error) {
	err = errCrashed // should cc panic
	defer func() {
		if _ = recover(); p.failed {
			panic(aborted{})
		}
	}()
	p.once, p.includes = map[string]bool{}, 0
	abi, _ := cc.NewABI("linux", "amd64")
	var searchPath []string
	for _, dir := range p.config.IncludeDirs {
		searchPath = append(searchPath, hideParentsOfPath(dir))
	}
	searchPath = slices.Concat(searchPath, []string{LibraryDir}, systemDirs, []string{substituteDir})
	return use(&cc.Config{
		ABI: abi, FS: includeFS{p}, FSOnly: true, ExpansionLimit: budget, PragmaHandler: p.otherPragma,
		SysIncludePaths: append(searchPath, "/"),
		// "@" is the folder of the including file, and "/" serves absolute names.
		IncludePaths: slices.Concat([]string{"@"}, searchPath, []string{"/"}),
	}, []cc.Source{
		{Name: predefinedName, Value: prefix + "\n" + hideParents(p.predefined()) + "\n"},
		{Name: hideParentsOfPath(p.main.Name), Value: text},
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
		kind: tokenKinds[t.Ch], text: cmp.Or(keywordNames[t.Ch], showParents(lineName(t.SrcStr()))),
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
		identity := ospath.Identity(showParents(file))
		if p.once[identity] {
			return cc.SkipSource
		}
		p.once[identity] = true
	case "swsim_included":
		if p.includes++; p.includes > MaxIncludes {
			p.abort(diag.Limit, p.file(file).Pos(1, 1), "more than the limit of %d #includes: does this header include itself?", MaxIncludes)
		}
	case "ms_struct", "scalar_storage_order", "redefine_extname":
		p.abort(diag.Unsupported, p.token(tokens[0]).pos, "#pragma %s is not supported", name)
	case "acc", "omp", "pack":
		text := joinTokens(tokens[1:])
		if name == "omp" && p.wants(name) && !directive.StartsTarget(text) && !directive.MentionsOffload(p.main.Text) {
			directive.NotePassedOver(text, cmp.Or(p.madePragma, p.main.Pos(1, 1)), p.diags)
		} else if p.wants(name) {
			p.abort(diag.Unsupported, cmp.Or(p.madePragma, p.main.Pos(1, 1)), "a #pragma %s whose text is made by a macro is not supported", name)
		}
	}
	return nil
}

func joinTokens(tokens []cc.Token) (text string) {
	for _, t := range tokens {
		text += t.SrcStr() + " "
	}
	return text
}

// file returns the file that cc knows by name.
func (p *preprocessor) file(name string) *source.File {
	name = lineName(name)
	if p.files[name] == nil {
		p.files[name] = &source.File{Name: showParents(name)}
	}
	return p.files[name]
}

// includeFS serves cc the library's headers and, rewritten, the user's.
type includeFS struct{ *preprocessor }

func (p includeFS) Open(name string) (fs.File, error) {
	var text []byte
	if header, isLibrary := strings.CutPrefix(name, LibraryDir+"/"); isLibrary {
		header = strings.TrimPrefix(path.Clean(showParents(header)), ownPrefix)
		var err error
		if text, err = fs.ReadFile(p.config.Library, header); err != nil {
			return nil, err
		}
		p.headers[header] = true
		p.files[filepath.FromSlash(name)] = source.NewFile(LibraryDir+"/"+header, text)
	} else {
		onDisk := ospath.Clean(showParents(name))
		file, err := p.config.Sources.Read(onDisk)
		if err != nil {
			if info, statErr := os.Stat(onDisk); statErr == nil && info.Mode().IsRegular() { // cc would search on
				p.abort(diag.Compile, p.main.Pos(0, 0), "cannot include a header: %v", err)
			}
			return nil, err
		}
		if isCLibraryHeader(onDisk, file.Text) {
			return nil, fs.ErrNotExist
		}
		if header := path.Base(name); headers.IsVendorCopy(header, file.Text) {
			file = source.NewFile(file.Name, fmt.Appendf(nil, "#include <%s%s>\n", ownPrefix, header))
		}
		p.files[filepath.FromSlash(name)] = file
		text = p.rewrite(file)
	}
	return fstest.MapFS{"header": {Data: text}}.Open("header")
}
