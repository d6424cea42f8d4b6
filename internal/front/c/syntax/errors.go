package syntax

import (
	"bytes"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
)

// A reporter reports one error, which ends the work on a file.
type reporter struct {
	diags  *diag.List
	failed bool
}

// aborted unwinds to untilError.
type aborted struct{}

func untilError(work func()) {
	defer func() {
		if r := recover(); r != nil && r != (aborted{}) {
			panic(r)
		}
	}()
	work()
}

func (r *reporter) fail(f diag.Finding) {
	r.diags.Add(f)
	r.failed = true
	panic(aborted{})
}

func (r *reporter) abort(code diag.Code, pos source.Pos, format string, args ...any) {
	r.fail(diag.Finding{Code: code, Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// cc gives its errors as lines of text.
var (
	errorLine  = lazy.Regexp(`(?m)^(.+?):(\d+):(\d+):? *(.*)$`)
	goLocation = lazy.Regexp(` *\(\w+\.go:\d+[^)]*\)`)
	plainer    = strings.NewReplacer(
		"#error invalid preprocessing", "invalid preprocessing",
		"expected #endif", "unterminated conditional directive: expected #endif",
		"unabalanced", "unbalanced", "paramater", "parameter", "internal error", "invalid preprocessing directive",
	)
	errorDirective = lazy.Regexp(`^\s*#\s*error\b`)
)

// place returns the position that a match of errorLine names.
func (p *preprocessor) place(m []string) source.Pos {
	line, _ := strconv.Atoi(m[2])
	column, _ := strconv.Atoi(m[3])
	file := p.file(m[1])
	if strings.HasPrefix(file.Name, "<end") {
		file, line = p.main, len(p.main.Text)+1
	}
	if lines := len(file.Lines()); line > lines && lines > 0 {
		line, column = lines, len(file.Line(lines))+1
	}
	return file.Pos(line, column)
}

// exhaustedAt returns where cc ran out of its budget, if that is among its errors.
func (p *preprocessor) exhaustedAt(err error) (pos source.Pos, exhausted bool) {
	if err != nil {
		for _, m := range errorLine().FindAllStringSubmatch(err.Error(), -1) {
			if strings.Contains(m[4], "macro expansion limit exceeded") {
				return p.place(m), true
			}
		}
	}
	return pos, false
}

// report rewords the first of cc's errors, as the rest mostly follow from it.
func (p *preprocessor) report(err error) {
	m := errorLine().FindStringSubmatch(err.Error())
	if m == nil {
		p.abort(diag.Compile, p.main.Pos(1, 1), "this file, or a header that it includes, cannot be preprocessed")
	}
	pos, message := p.place(m), goLocation().ReplaceAllString(showParents(m[4]), "")
	line := pos.File.Line(int(pos.Line))
	f := diag.Finding{Code: diag.Compile, Pos: pos, Message: plainer.Replace(message)}
	header, isMissing := strings.CutPrefix(message, "include file not found: ")
	switch {
	case errorDirective().MatchString(line):
		f.Message = strings.TrimSpace(line)
	case strings.HasPrefix(message, "unexpected #"):
		f.Message = strings.TrimPrefix(message, "unexpected ") + " without #if"
	case isMissing && header[0] == '<' && !strings.Contains(header, "."):
		f.Code, f.Message = diag.Unsupported, notCPlusPlus
	case isMissing:
		f.Message, f.Fix = fmt.Sprintf("'%s' file not found", strings.Trim(header, `<>"`)), "name its folder with -I"
		if header[0] == '<' {
			f.Fix += "; swsim has its own standard headers, and does not read the system's"
		}
	}
	p.fail(f)
}

const notCPlusPlus = "C++ is not supported"

var cplusplus = lazy.Regexp(`^\s*(class\s+\w|template\s*<|namespace\s|using\s+namespace\b|extern\s*"C")|\w::\w`)

// rest returns the source line from t on. After a macro call, it does not start with t.
func (t token) rest() string {
	line := t.pos.File.Line(int(t.pos.Line))
	return line[max(min(int(t.pos.Col)-1, len(line)), 0):]
}

// syntaxError reports an error at the next token, unless that token tells a clearer story.
func (p *parser) syntaxError(pos source.Pos, message, fix string) {
	t := p.peek(0)
	f := diag.Finding{Code: diag.Compile, Pos: t.pos}
	c, _ := utf8.DecodeRuneInString(t.rest())
	switch isStray := t.text == stray; {
	case t.kind == endOfFile:
		f.Message = message + " at the end of the file"
		f.Related = p.unclosed()
	case isStray && c >= '！' && c <= '～':
		f.Message, f.Fix = fmt.Sprintf("full-width character '%c' in code", c), "write "+string(c-'！'+'!')
	case isStray && c >= utf8.RuneSelf:
		f.Message, f.Fix = "non-ASCII character outside a comment or string", "look for full-width punctuation or a full-width space"
	case isStray && (c == '\'' || c == '"'):
		f.Message = fmt.Sprintf("missing terminating %c character", c)
	case t.isPragma():
		f.Message = "a directive cannot stand here"
	case cplusplus().MatchString(t.pos.File.Line(int(t.pos.Line))):
		f.Code, f.Message = diag.Unsupported, notCPlusPlus
	default:
		f.Pos, f.Message, f.Fix = pos, message, fix
	}
	p.fail(f)
}

func (p *parser) expected(what string) {
	t := p.peek(0)
	message, pos := "expected "+what, t.pos
	if t.kind != endOfFile {
		message += " before '" + t.text + "'"
	}
	if previous := p.tokens[max(p.at-1, 0)]; what == "';'" && strings.HasPrefix(previous.rest(), previous.text) {
		pos = previous.pos
		pos.Col += int32(len(previous.text))
	}
	p.syntaxError(pos, message, "")
}

// unclosed points at the innermost bracket that is still open.
func (p *parser) unclosed() []diag.Related {
	for i, depth := p.at-1, 0; i >= 0; i-- {
		switch t := p.tokens[i]; t.text {
		case ")", "]", "}":
			depth++
		case "(", "[", "{":
			if depth--; depth < 0 {
				return []diag.Related{{Pos: t.pos, Message: "this '" + t.text + "' is never closed"}}
			}
		}
	}
	return nil
}

func (p *parser) unknownType() {
	t := p.peek(0)
	p.syntaxError(t.pos, "unknown type name '"+t.text+"'", SuggestHeader(p.config.Library, t.text))
}

// SuggestHeader returns advice to include the library header that defines a type
// or macro, or "" if there is none.
func SuggestHeader(library fs.FS, name string) (advice string) {
	if library == nil {
		return ""
	}
	if name == "size_t" || name == "NULL" { // which many headers share
		return "include <stddef.h>"
	}
	definition := regexp.MustCompile(`(?m)^(#define ` + regexp.QuoteMeta(name) + `\b|(typedef|extern|\}).*\b` + regexp.QuoteMeta(name) + `\b[^;{]*;)`)
	headers, _ := fs.Glob(library, "*.h")
	for _, header := range headers {
		if text, _ := fs.ReadFile(library, header); bytes.Contains(text, []byte(name)) && definition.Match(text) {
			return "include <" + header + ">"
		}
	}
	return ""
}
