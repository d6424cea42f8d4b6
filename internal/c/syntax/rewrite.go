package syntax

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/source"
)

// MaxNesting is the deepest that brackets and braces may nest.
const MaxNesting = 1000

// pragmaMarker is the first operand of the two statements that stand for a pragma:
//
//	while (marker, "text") governed statement
//	_Static_assert(marker, "text");
//
// The second is valid wherever a declaration is.
const pragmaMarker = "__swsim_pragma"

const pragmaMacros = `
#define __swsim_quote(...) #__VA_ARGS__
#define __swsim_expand(...) __swsim_quote(__VA_ARGS__)
`

var (
	pragmaStart    = regexp.MustCompile(`^[ \t]*#[ \t]*pragma[ \t]+(acc|pack)\b`)
	pragmaOperator = regexp.MustCompile(`^_Pragma\s*\(\s*"\s*(acc|pack)\b([^"\n]*)"\s*\)`)
	directiveStart = regexp.MustCompile(`^[ \t]*#[ \t]*([A-Za-z_]\w*)`)
	knownDirective = regexp.MustCompile(`^(define|undef|include|include_next|if|ifdef|ifndef|elif|else|endif|line|error|warning|pragma|ident)$`)
	namedVariadic  = regexp.MustCompile(`^\s*#\s*define\s+\w+\([^)]*?(\w+)\s*(\.\.\.)\s*\)`)
	stringOrWord   = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\w+`)
	optionalComma  = regexp.MustCompile(`,((?:\\\n)*)##(\s*__VA_ARGS__)`)
	spacedSplice   = regexp.MustCompile(`\\[ \t]+\n`)
	word           = regexp.MustCompile(`\w+`)
)

// A pragmaLine is a pragma as written: its text without comments and splices,
// and the place of each byte.
type pragmaLine struct {
	text   []byte
	places []source.Pos
}

// A rewriter makes a file fit for cc, keeping every line in its place.
type rewriter struct {
	*parser
	file      *source.File
	text      []byte
	out       []byte
	at        int
	line      int
	lineStart int
	depth     int
}

// rewrite turns pragmas into statements, and smooths over what gcc accepts and cc
// does not: blanks after a backslash, and stray characters in skipped lines.
func (p *parser) rewrite(file *source.File) []byte {
	text := bytes.ReplaceAll(file.Text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	text = append(spacedSplice.ReplaceAllLiteral(text, []byte("\\\n")), "\n\n"...)
	r := rewriter{parser: p, file: file, text: text, line: 1, out: make([]byte, 0, len(text))}
	r.out = append(r.out, "#pragma swsim_included\n#line 1\n"...) // cc does not count #includes
	for r.at < len(text) {
		r.logicalLine()
	}
	return r.out
}

func (r *rewriter) pos() source.Pos { return r.file.Pos(r.line, r.at-r.lineStart+1) }

func (r *rewriter) skip(n int) {
	for end := r.at + n; r.at < end; r.at++ {
		if r.text[r.at] == '\n' {
			r.line, r.lineStart = r.line+1, r.at+1
		}
	}
}

func (r *rewriter) keep(n int) {
	r.out = append(r.out, r.text[r.at:r.at+n]...)
	r.skip(n)
}

func (r *rewriter) logicalLine() {
	start := bytes.TrimLeft(r.text[r.at:], " \t")
	isDirective := start[0] == '#'
	if isDirective {
		if m := pragmaStart.FindSubmatch(r.text[r.at:]); m != nil && r.wants(string(m[1])) {
			r.pragma(string(m[1]), len(m[0]))
		} else if m := directiveStart.FindSubmatch(r.text[r.at:]); m != nil && !knownDirective.Match(m[1]) {
			r.out = append(r.out, "#error invalid preprocessing directive "...)
		} else if m != nil && string(m[1]) == "define" {
			defer r.normalizeVariadic(len(r.out))
		}
	}
	for r.at < len(r.text) {
		rest := r.text[r.at:]
		switch c, blank := rest[0], r.blankLength(); {
		case c == '\n':
			r.keep(1)
			return
		case blank > 0:
			r.keep(blank)
		case quotedLength(rest) > 0:
			r.keep(quotedLength(rest))
		case c == '"' || c == '\'' || c >= 0x7f || c < ' ' && c != '\t' && c != '\f' && c != '\v':
			r.out = append(r.out, '@') // an error only if the line is compiled
			r.skip(1)
		case c == '_' && bytes.HasPrefix(rest, []byte("_Pragma")) && r.pragmaOperator():
		default:
			if !isDirective {
				r.nest(c)
			}
			r.keep(1)
		}
	}
}

// normalizeVariadic respells the macro that starts at out[start], since cc knows
// GNU's optional comma only as ", ##__VA_ARGS__".
func (r *rewriter) normalizeVariadic(start int) {
	line := string(r.out[start:])
	if m := namedVariadic.FindStringSubmatchIndex(line); m != nil {
		line = line[:m[2]] + stringOrWord.ReplaceAllStringFunc(line[m[4]:], func(token string) string {
			if token == line[m[2]:m[3]] {
				return "__VA_ARGS__"
			}
			return token
		})
	}
	r.out = append(r.out[:start], optionalComma.ReplaceAllString(line, ",$1 ##$2")...)
}

func (r *rewriter) nest(c byte) {
	switch c {
	case '(', '[', '{':
		if r.depth++; r.depth > MaxNesting {
			r.abort(diag.Limit, r.pos(), "brackets are nested deeper than the limit of %d", MaxNesting)
		}
	case ')', ']', '}':
		r.depth = max(r.depth-1, 0)
	}
}

// blankLength returns the length of the comment or line splice that comes next.
func (r *rewriter) blankLength() int {
	rest := r.text[r.at:]
	switch {
	case len(rest) < 2:
	case rest[0] == '\\' && rest[1] == '\n':
		return 2
	case rest[0] == '/' && rest[1] == '*':
		end := bytes.Index(rest[2:], []byte("*/"))
		if end < 0 {
			r.abort(diag.Compile, r.pos(), "unterminated /* comment")
		}
		return end + 4
	case rest[0] == '/' && rest[1] == '/':
		n := bytes.IndexByte(rest, '\n')
		if rest[n-1] == '\\' && rest[n-2] >= 0x80 {
			r.diags.Reportf(diag.Warning, diag.Compile, r.pos(),
				"this comment ends in a backslash byte, perhaps half of a GBK character, so the next line is a comment too").Fix =
				"end the comment with a full stop"
		}
		for rest[n-1] == '\\' {
			n += 1 + bytes.IndexByte(rest[n+1:], '\n')
		}
		return n
	}
	return 0
}

// quotedLength returns the length of the string or character constant that text
// starts with, or 0 if there is none or it is not closed on its line.
func quotedLength(text []byte) int {
	if quote := text[0]; quote == '"' || quote == '\'' {
		for i := 1; text[i] != '\n'; i++ {
			switch text[i] {
			case '\\':
				i++
			case quote:
				return i + 1
			}
		}
	}
	return 0
}

func (p *parser) wants(pragma string) bool { return pragma != "acc" || p.config.Governs != nil }

func (r *rewriter) pragma(name string, prefixLength int) {
	first := r.line
	r.skip(prefixLength)
	var line pragmaLine
	for r.text[r.at] != '\n' {
		c, n := r.text[r.at], r.blankLength()
		if n > 0 && c == '\\' {
			r.skip(n)
			continue
		}
		if n > 0 {
			c = ' '
		}
		line.text, line.places = append(line.text, c), append(line.places, r.pos())
		r.skip(max(n, 1))
	}
	line.places = append(line.places, r.pos())
	r.pragmas[r.file.Pos(first, 0)] = &line
	r.standIn(name, string(line.text))
	r.out = append(r.out, strings.Repeat("\n", r.line-first)...)
}

func (r *rewriter) pragmaOperator() bool {
	m := pragmaOperator.FindSubmatch(r.text[r.at:])
	if m == nil || !r.wants(string(m[1])) {
		r.madePragma = r.pos()
		return false
	}
	r.standIn(string(m[1]), string(m[2]))
	r.out = append(r.out, strings.Repeat("\\\n", bytes.Count(m[0], []byte("\n")))...)
	r.skip(len(m[0]))
	return true
}

func (r *rewriter) standIn(name, text string) {
	quoted := "__swsim_expand(" + text + ")"
	if !isMacroArgument(text) {
		quoted = strconv.Quote(text)
	}
	operands := "(" + pragmaMarker + `,"` + name + ` "` + quoted + ")"
	if name == "acc" && r.config.Governs(text) {
		r.out = append(r.out, "while"+operands...)
	} else {
		r.out = append(r.out, "_Static_assert"+operands+";"...)
	}
}

func isMacroArgument(text string) bool {
	depth := 0
	for _, c := range text {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
		if depth < 0 || c >= 0x7f || c == '\'' || c == '"' || c == '\\' {
			return false
		}
	}
	return depth == 0
}

// Places returns a map from offsets in p.Text to the source. It is exact for words
// that the user wrote there, and near for those that came from a macro.
func (p *Pragma) Places() func(offset int) source.Pos {
	if p.written == nil {
		return func(int) source.Pos { return p.Pos }
	}
	const lookahead = 8 // the words of a macro call that may be skipped
	written := word.FindAllIndex(p.written.text, -1)
	offsets := make([]int, len(p.Text)+1)
	filled, next := 0, 0
	fill := func(end int) {
		for ; filled < end; filled++ {
			offsets[filled] = min(next, len(p.written.text))
			next++
		}
	}
	for _, w := range word.FindAllStringIndex(p.Text, -1) {
		fill(w[0])
		for i, original := range written[:min(lookahead, len(written))] {
			if string(p.written.text[original[0]:original[1]]) == p.Text[w[0]:w[1]] {
				next, written = original[0], written[i+1:]
				break
			}
		}
	}
	fill(len(offsets))
	return func(offset int) source.Pos { return p.written.places[offsets[offset]] }
}
