package effects

import (
	"slices"
	"strings"

	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// maxStatementLines bounds the text of a statement that did not compile.
const maxStatementLines = 40

var namePattern = lazy.Regexp(`[A-Za-z_][A-Za-z0-9_$]*`)

// Named returns the variables of f that a statement which did not compile mentions.
func Named(f *ir.Func, s *ir.Invalid) []*ir.Var { return NamedIn(f, StatementText(f.Language, s.Pos)) }

// NamedIn returns the variables of f whose names occur in some text.
func NamedIn(f *ir.Func, text string) (named []*ir.Var) {
	names := namePattern().FindAllString(text, -1)
	for _, v := range slices.Concat(f.Params, f.Vars) {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, v.Name) }) {
			named = append(named, v)
		}
	}
	return named
}

// StatementText returns the source of the statement at pos, with its continuation lines.
func StatementText(language ir.Language, pos source.Pos) string {
	if !pos.IsValid() {
		return ""
	}
	lines := []string{pos.File.Line(int(pos.Line))}
	for len(lines) < maxStatementLines {
		next := pos.File.Line(int(pos.Line) + len(lines))
		if !continues(language, lines[len(lines)-1], next) {
			break
		}
		lines = append(lines, next)
	}
	return strings.Join(lines, "\n")
}

func continues(language ir.Language, line, next string) bool {
	if language == ir.C {
		return !strings.ContainsAny(line, ";{")
	}
	hasFixedMark := len(next) > 5 && next[:5] == "     " && next[5] != ' '
	return hasFixedMark || strings.Contains(line, "&")
}
