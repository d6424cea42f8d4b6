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
	"swsim/internal/source"
)

// cc gives its errors as lines of text.
var (
	errorLine      = regexp.MustCompile(`(?m)^(.+?):(\d+):(\d+):? *(.*)$`)
	goLocation     = regexp.MustCompile(` *\(\w+\.go:\d+[^)]*\)`)
	unexpected     = regexp.MustCompile(`^unexpected .*?(?:, expected (.*))?$`)
	firstToken     = regexp.MustCompile(`^(\w+|\S)`)
	typeAtEnd      = regexp.MustCompile(`(?:^|[;{}(,]|\b(?:static|extern|const|volatile|typedef|inline|register|__thread\w*)\b)\s*([A-Za-z_]\w*)([\s*]*)$`)
	errorPragma    = regexp.MustCompile(`^\s*#\s*error\b`)
	strayDirective = regexp.MustCompile(`^\s*#\s*(else|elif|endif)\b`)
	cplusplus      = regexp.MustCompile(`^\s*(class\s+\w|template\s*<|namespace\s|using\s+namespace\b|extern\s*"C")|\w::\w`)
)

// plainer rewords those of cc's messages that clang words differently.
var plainer = strings.NewReplacer(
	"LHS must be unary-expression", "expression is not assignable",
	"#error ", "",
	"expected #endif", "unterminated conditional directive: expected #endif",
	"unabalanced", "unbalanced", "paramater", "parameter",
	"internal error", "syntax error",
)

// report rewords the first of cc's errors, as the rest mostly follow from it.
func (p *parser) report(err error) {
	m := errorLine.FindStringSubmatch(err.Error())
	if m == nil {
		p.abort(diag.Compile, p.last, "syntax error in this file or a header that it includes")
	}
	line, _ := strconv.Atoi(m[2])
	column, _ := strconv.Atoi(m[3])
	file := p.file(m[1])
	if lines := len(file.Lines()); line > lines && lines > 0 {
		line, column = lines, len(file.Line(lines))+1
	}
	f := diag.Finding{Code: diag.Compile, Pos: file.Pos(line, column)}
	message, text := goLocation.ReplaceAllString(m[4], ""), file.Line(line)
	column = max(min(column-1, len(text)), 0)
	header, isMissing := strings.CutPrefix(message, "include file not found: ")
	label, isLabel := strings.CutPrefix(message, "label undefined: ")
	switch {
	case errorPragma.MatchString(text):
		f.Message = strings.TrimSpace(text)
	case isMissing && header[0] == '<' && !strings.Contains(header, "."):
		f.Code, f.Message = diag.Unsupported, "C++ is not supported"
	case isLabel:
		f.Message = fmt.Sprintf("use of undeclared label '%s'", label)
	case isMissing:
		f.Message = fmt.Sprintf("'%s' file not found", strings.Trim(header, `<>"`))
		f.Fix = "name its folder with -I"
		if header[0] == '<' {
			f.Fix += "; swsim has its own standard headers, and does not read the system's"
		}
	case strings.Contains(message, "expansion limit"):
		f.Code, f.Message = diag.Limit, fmt.Sprintf("macros expand to more than the limit of %d tokens", MaxExpansion)
	case strayDirective.MatchString(text) && strings.HasPrefix(message, "unexpected"):
		f.Message = "#" + strayDirective.FindStringSubmatch(text)[1] + " without #if"
	case cplusplus.MatchString(text):
		f.Code, f.Message = diag.Unsupported, "C++ is not supported"
	case strings.Contains(message, "EOF") && unexpected.MatchString(message) && !strings.HasSuffix(message, "expected EOF"):
		f.Message, f.Fix = "unexpected end of file", "look for a bracket or brace that is never closed"
	case unexpected.MatchString(message):
		p.explain(&f, unexpected.FindStringSubmatch(message)[1], text[:column], text[column:])
	default:
		f.Message = plainer.Replace(message)
	}
	p.diags.Add(f)
	panic(aborted{})
}

// explain words a syntax error from the text before and after it on its line.
func (p *parser) explain(f *diag.Finding, expected, before, after string) {
	found := firstToken.FindString(after)
	c, _ := utf8.DecodeRuneInString(after)
	typeName := typeAtEnd.FindStringSubmatchIndex(before)
	startsName := c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
	isCast := typeName != nil && c == ')' && strings.Contains(before[typeName[4]:], "*")
	switch {
	case after == "":
		f.Message = "unexpected end of line"
	case c >= '！' && c <= '～':
		f.Message, f.Fix = fmt.Sprintf("full-width character '%c' in code", c), "write "+string(c-'！'+'!')
	case c >= utf8.RuneSelf:
		f.Message = "non-ASCII character outside a comment or string"
		f.Fix = "look for full-width punctuation or a full-width space"
	case (c == '\'' || c == '"') && quotedLength([]byte(after+"\n\n")) == 0:
		f.Message = fmt.Sprintf("missing terminating %c character", c)
	case p.pragmas[f.Pos.File.Pos(int(f.Pos.Line), 0)] != nil:
		f.Pos.Col, f.Message = 1, "a directive cannot stand here"
	case expected == "statement" && p.pragmas[f.Pos.File.Pos(int(endOfPrevious(f.Pos).Line), 0)] != nil:
		f.Message = "expected a statement after the directive"
	case typeName != nil && (startsName || c == '*' || isCast) && !keywords[before[typeName[2]:typeName[3]]]:
		name := before[typeName[2]:typeName[3]]
		f.Pos.Col, f.Message = int32(typeName[2]+1), fmt.Sprintf("unknown type name '%s'", name)
		f.Fix = SuggestHeader(p.config.Library, name)
	case expected == "';'" && found == "{":
		f.Message, f.Fix = "unexpected '{'", "is a ';' missing after the declaration before this?"
	case expected == "';'":
		f.Pos, f.Message = endOfPrevious(f.Pos), fmt.Sprintf("expected ';' before '%s'", found)
	case strings.HasPrefix(expected, "'"), expected == "identifier", expected == "statement":
		f.Message = fmt.Sprintf("expected %s before '%s'", expected, found)
	case strings.Contains(expected, "expression"):
		f.Message = fmt.Sprintf("expected expression before '%s'", found)
	case strings.Contains(expected, "declarat") && strings.TrimSpace(before) == "" && startsName:
		f.Pos, f.Message = endOfPrevious(f.Pos), fmt.Sprintf("expected ';' before '%s'", found)
	default:
		f.Message = fmt.Sprintf("unexpected '%s'", found)
	}
}

var keywords = func() map[string]bool {
	set := map[string]bool{}
	for _, name := range strings.Fields(`break case char const continue default do double else enum extern float for goto if int long
		return short signed sizeof static struct switch typedef union unsigned void volatile while`) {
		set[name] = true
	}
	return set
}()

// endOfPrevious returns the place just after the code that precedes pos.
func endOfPrevious(pos source.Pos) source.Pos {
	for line := int(pos.Line); line >= 1; line-- {
		text := pos.File.Line(line)
		if line == int(pos.Line) {
			text = text[:min(int(pos.Col)-1, len(text))]
		}
		text, _, _ = strings.Cut(text, "//")
		if text = strings.TrimRight(text, " \t"); text != "" {
			return pos.File.Pos(line, len(text)+1)
		}
	}
	return pos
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
	definition := regexp.MustCompile(`(?m)^(#define ` + regexp.QuoteMeta(name) + `\b|(typedef|extern|\}).*\b` + regexp.QuoteMeta(name) + `\b[^()]*;)`)
	headers, _ := fs.Glob(library, "*.h")
	for _, header := range headers {
		if text, _ := fs.ReadFile(library, header); bytes.Contains(text, []byte(name)) && definition.Match(text) {
			return "include <" + header + ">"
		}
	}
	return ""
}
