package syntax

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// A Listing is what Preprocess writes.
type Listing uint8

const (
	WithLines Listing = iota // the text, with the markers that give its lines
	PlainText
	Macros // those that are defined at the end
)

// Preprocess returns a file as the parser would see it, or nil after reporting an error.
func Preprocess(file *source.File, config Config, listing Listing, diags *diag.List) (text []byte) {
	untilError(func() {
		p := newPreprocessor(file, config, diags)
		tokens := p.tokens()
		if listing == Macros {
			text = p.listMacros()
		} else {
			text = printTokens(tokens, listing == WithLines)
		}
	})
	return text
}

func (p *preprocessor) listMacros() (text []byte) {
	for _, name := range slices.Sorted(maps.Keys(p.macros)) {
		macro := p.macros[name]
		if macro.IsFnLike {
			var params []string
			for _, param := range macro.Params {
				params = append(params, param.SrcStr())
			}
			name += "(" + strings.Join(params, ",") + ")"
		}
		text = append(text, "#define "+name+" "...)
		for i, t := range macro.ReplacementList() {
			if i > 0 && len(t.Sep()) > 0 {
				text = append(text, ' ')
			}
			text = append(text, t.SrcStr()...)
		}
		text = append(text, '\n')
	}
	return text
}

// maxBlankLines is how many stand in for a marker.
const maxBlankLines = 8

func printTokens(tokens []token, marksLines bool) []byte {
	var text bytes.Buffer
	var at source.Pos // of the line that is being written
	var previous token
	inPragma, mustBreak := false, false
	for _, t := range tokens {
		if t.kind == endOfFile || t.pos.Filename() == predefinedName {
			continue
		}
		lines := int(t.pos.Line - at.Line)
		isOnLine := t.pos.File == at.File && lines <= 0
		switch {
		case t.text == pragmaEnd:
			inPragma, mustBreak = false, true
			continue
		case inPragma || isOnLine && !mustBreak && !t.isPragma():
			if t.spaced || wouldJoin(previous, t) {
				text.WriteByte(' ')
			}
		default:
			if t.pos.File == at.File && lines > 0 && lines <= maxBlankLines {
				text.WriteString(strings.Repeat("\n", lines))
			} else if marksLines {
				fmt.Fprintf(&text, "\n# %d %q\n", t.pos.Line, t.pos.Filename())
			} else {
				text.WriteByte('\n')
			}
			if !t.isPragma() {
				text.WriteString(strings.Repeat(" ", max(int(t.pos.Col)-1, 0)))
			}
			at, mustBreak = t.pos, false
		}
		if t.isPragma() {
			inPragma = true
			t.text = "#pragma " + strings.TrimPrefix(t.text, pragmaMarker)
		}
		text.WriteString(t.text)
		previous = t
	}
	return append(bytes.TrimPrefix(text.Bytes(), []byte("\n")), '\n')
}

// wouldJoin reports whether two tokens might read as others with no blank between them.
func wouldJoin(first, second token) bool {
	const closed = "()[]{},;" // which are no part of a longer token
	if strings.Contains(closed, first.text) || strings.Contains(closed, second.text) {
		return false
	}
	isWord := func(t token) bool { return stringOrWord().MatchString(t.text) }
	return isWord(first) == isWord(second) || first.kind == number || second.kind == number && first.text == "."
}
