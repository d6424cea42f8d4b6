package syntax

import (
	"bytes"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
)

var (
	macroCall = lazy.Regexp(`^(\w+)\s*\(`)
	// argumentMark matches what delimits arguments, and the text in which it does not.
	argumentMark = lazy.Regexp(`(?s)"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|/\*.*?\*/|//[^\n]*|[(),#]`)
)

// checkMacroCalls reports a call with too few arguments, which cc takes for empty ones.
//
// A token from a macro has the position of the outermost call, so that call's
// arguments are counted in the source. Only a macro's last definition is known,
// so one that is ever undefined is left alone, as is a file that #line renumbers.
func (p *preprocessor) checkMacroCalls(tokens []token) {
	var last source.Pos
	tails := lineTails{}
	for _, t := range tokens {
		if t.pos == last || InLibrary(t.pos) || p.renumbered {
			continue
		}
		last = t.pos
		text := tails.from(t.pos)
		if bytes.HasPrefix(text, []byte(t.text)) {
			continue // it stands as it was written
		}
		call := macroCall().FindSubmatch(text)
		if call == nil || p.undefined[string(call[1])] {
			continue
		}
		if m := p.macros[string(call[1])]; m != nil && m.IsFnLike && m.VarArg < 0 && m.MinArgs > 1 {
			if have, ok := countArguments(text); ok && have < m.MinArgs {
				p.abort(diag.Compile, t.pos, "too few arguments to the macro '%s': expected %d, have %d", call[1], m.MinArgs, have)
			}
		}
	}
}

// lineTails holds the text of each file from the start of each line on.
type lineTails map[*source.File][][]byte

func (l lineTails) from(pos source.Pos) []byte {
	tails, known := l[pos.File]
	if !known {
		rest := pos.File.Text
		for line := range bytes.Lines(rest) {
			tails, rest = append(tails, rest), rest[len(line):]
		}
		l[pos.File] = tails
	}
	if pos.Line < 1 || int(pos.Line) > len(tails) || pos.Col < 1 || int(pos.Col) > len(tails[pos.Line-1]) {
		return nil
	}
	return tails[pos.Line-1][pos.Col-1:]
}

// countArguments counts those of the call that text starts with. It fails if a
// directive stands among them.
func countArguments(text []byte) (count int, ok bool) {
	for depth := 0; ; {
		at := argumentMark().FindIndex(text)
		if at == nil {
			return 0, false
		}
		switch text[at[0]] {
		case '#':
			return 0, false
		case '(':
			depth++
		case ',':
			if depth == 1 {
				count++
			}
		case ')':
			if depth--; depth == 0 {
				return count + 1, true
			}
		}
		text = text[at[1]:]
	}
}
