package syntax

import (
	"bytes"
	"fmt"
	"slices"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
)

// pragmaMarker and the pragma's name take the place of "#pragma name", which is
// never shorter. pragmaEnd follows its last token.
const (
	pragmaMarker = "__swsim_"
	pragmaEnd    = "__swsim_end"
)

// stray stands for a byte that cc rejects even in lines that are skipped.
const stray = "@"

var (
	pragmaStart    = lazy.Regexp(`^[ \t]*#[ \t]*pragma[ \t]+(acc|omp|pack)\b`)
	widePragma     = lazy.Regexp(`^[ \t]*#[ \t]*pragma[ \t]*[^\x00-\x7f]+[ \t]*(acc|omp|pack)\b`)
	pragmaOperator = lazy.Regexp(`^_Pragma *\( *" *(acc|omp|pack)\b([^"\n]*)" *\)`)
	directiveStart = lazy.Regexp(`^[ \t]*#[ \t]*([A-Za-z_]\w*)`)
	namedVariadic  = lazy.Regexp(`^\s*#\s*define\s+\w+\([^)]*?(\w+)\s*(\.\.\.)\s*\)`)
	stringOrWord   = lazy.Regexp(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\w+`)
	optionalComma  = lazy.Regexp(`,((?:\\\n)*)##(\s*__VA_ARGS__)`)
	spacedSplice   = lazy.Regexp(`\\[ \t]+\n`)
)

// A rewriter makes a file fit for cc, keeping every line in its place.
type rewriter struct {
	*preprocessor
	file       *source.File
	text       []byte
	out        []byte
	at         int
	line       int
	lineStart  int
	conditions int // the #ifs that are open
}

// rewrite turns pragmas into tokens, and smooths over what gcc accepts and cc
// does not: blanks after a backslash, and stray characters in skipped lines.
func (p *preprocessor) rewrite(file *source.File) []byte {
	text := bytes.ReplaceAll(file.Text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	text = append(spacedSplice().ReplaceAllLiteral(text, []byte("\\\n")), "\n\n"...)
	r := rewriter{preprocessor: p, file: file, text: text, line: 1, out: make([]byte, 0, len(text))}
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
	isPragma := false
	if line := r.text[r.at:]; bytes.TrimLeft(line, " \t")[0] == '#' {
		if m := pragmaStart().FindSubmatch(line); m != nil && r.wants(string(m[1])) {
			isPragma = true
			r.startPragma(m[1], len(m[0]))
		} else if m := widePragma().FindSubmatch(line); m != nil && r.wants(string(m[1])) {
			r.abort(diag.Compile, r.pos(), "a full-width or no-break space hides this #pragma %s: write an ordinary space", m[1])
		} else if m := directiveStart().FindSubmatch(line); m != nil {
			defer r.finishDirective(string(m[1]), len(r.out), r.pos())
		}
	}
	for r.at < len(r.text) {
		rest := r.text[r.at:]
		if isPragma && (rest[0] == '\n' || bytes.HasPrefix(rest, []byte("//"))) {
			r.out, isPragma = append(r.out, " "+pragmaEnd...), false
		}
		switch c, blank := rest[0], r.blankLength(); {
		case c == '\n':
			r.keep(1)
			return
		case blank > 0:
			r.keep(blank)
		case quotedLength(rest) > 0:
			r.keep(quotedLength(rest))
		case c == '"' || c == '\'' || c >= 0x7f || c < ' ' && c != '\t' && c != '\f' && c != '\v':
			r.out = append(r.out, stray...)
			r.skip(1)
		case c == '_' && bytes.HasPrefix(rest, []byte("_Pragma")) && r.pragmaOperator():
		default:
			r.keep(1)
		}
	}
}

// MaxCondition is the longest #if line, in bytes. With MaxDepth, it bounds cc's recursion.
const MaxCondition = 100_000

// finishDirective sees to the directive that starts at out[start].
func (r *rewriter) finishDirective(name string, start int, pos source.Pos) {
	r.out = append(r.out[:start], hideParents(string(r.out[start:]))...)
	switch name {
	case "define":
		r.normalizeVariadic(start)
		r.out = append(r.out[:start], r.guardJoiners(r.out[start:])...)
	case "if", "ifdef", "ifndef":
		r.conditions++
	case "endif":
		r.conditions = max(r.conditions-1, 0)
	case "undef":
		if words := stringOrWord().FindAll(r.out[start:], 2); len(words) == 2 {
			r.undefined[string(words[1])] = true
		}
	case "line":
		r.renumbered = true
		r.out = append(r.out[:start], anchorLineName(string(r.out[start:]), r.file.Name)...)
	case "include", "include_next", "elif", "else", "error", "warning", "pragma", "ident":
	default: // cc would skip it
		r.out = slices.Insert(r.out, start, []byte("#error invalid preprocessing directive ")...)
	}
	if r.conditions > MaxDepth {
		r.abort(diag.Limit, pos, "#if is nested deeper than the limit of %d", MaxDepth)
	}
	if (name == "if" || name == "elif") && len(r.out)-start > MaxCondition {
		r.abort(diag.Limit, pos, "this condition is longer than the limit of %d bytes", MaxCondition)
	}
}

// normalizeVariadic respells the macro that starts at out[start], since cc knows
// GNU's optional comma only as ", ##__VA_ARGS__".
func (r *rewriter) normalizeVariadic(start int) {
	line := string(r.out[start:])
	if m := namedVariadic().FindStringSubmatchIndex(line); m != nil {
		line = line[:m[2]] + stringOrWord().ReplaceAllStringFunc(line[m[4]:], func(token string) string {
			if token == line[m[2]:m[3]] {
				return "__VA_ARGS__"
			}
			return token
		})
	}
	r.out = append(r.out[:start], optionalComma().ReplaceAllString(line, ",$1 ##$2")...)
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

func (p *preprocessor) wants(pragma string) bool {
	return pragma == "pack" || pragma == "acc" && p.config.OpenACC || pragma == "omp" && p.config.OpenMP
}

// startPragma replaces the next n bytes with a marker of the same length.
func (r *rewriter) startPragma(name []byte, n int) {
	r.out = fmt.Appendf(r.out, "%*s", n, pragmaMarker+string(name))
	r.skip(n)
}

func (r *rewriter) pragmaOperator() bool {
	rest := r.text[r.at:]
	m := pragmaOperator().FindSubmatchIndex(rest)
	if m == nil || !r.wants(string(rest[m[2]:m[3]])) {
		r.madePragma = r.pos()
		return false
	}
	r.startPragma(rest[m[2]:m[3]], m[3])
	r.keep(m[5] - m[4])
	r.out = append(r.out, " "+pragmaEnd+" "...)
	r.skip(m[1] - m[5])
	return true
}
