package syntax

import (
	"bytes"
	"slices"

	"modernc.org/cc/v4"

	"swsim/internal/diag"
	"swsim/internal/host/lazy"
)

// cc counts tokens but not their bytes, and cannot be stopped, so thirty macros that
// each double a token with # or ## would exhaust memory. A unit that defines such a
// macro is therefore rehearsed first with those operators left out. The pieces of a
// token then stay apart, and count against the limits on expansion.

// MaxExpandedText bounds the bytes of a rehearsed unit, whose pieces may each be long.
const MaxExpandedText = 256 << 20

// joiner matches ##, # with its operand, and the text in which they mean nothing.
var joiner = lazy.Regexp(`(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/\*.*?\*/|//[^\n]*|##|#(?:\s|\\\n)*(\w+)`)

// withoutJoiners returns a macro's definition with a ## b as a b, and #a as a a,
// since escapes may double the length of a string.
func withoutJoiners(definition []byte) []byte {
	return joiner().ReplaceAllFunc(definition, func(match []byte) []byte {
		if match[0] != '#' {
			return match
		}
		return append(bytes.ReplaceAll(match, []byte("#"), []byte(" ")), " "+string(joiner().FindSubmatch(match)[1])...)
	})
}

// guardJoiners returns a #define as this pass must see it, and starts the rehearsal
// at the first that joins.
func (p *preprocessor) guardJoiners(define []byte) []byte {
	start := bytes.IndexByte(define, '#') + 1
	if p.rehearsed || !bytes.Contains(define[start:], []byte("#")) {
		return define
	}
	apart := slices.Concat(define[:start], withoutJoiners(define[start:]))
	if p.rehearsing {
		return apart
	}
	if p.rehearsed = !bytes.Equal(apart, define); p.rehearsed {
		p.rehearse()
	}
	return define
}

// predefined returns what comes before the file, which holds the macros of -D.
func (p *preprocessor) predefined() string {
	var text []byte
	for line := range bytes.Lines([]byte(p.config.Predefined)) {
		text = append(text, p.guardJoiners(line)...)
	}
	return string(text)
}

// rehearse ends the work if the unit is past a limit on expansion. Other errors
// mean nothing, since names that are not joined may change what an #if selects.
func (p *preprocessor) rehearse() {
	trial := newPreprocessor(p.main, p.config, new(diag.List))
	trial.rehearsing = true
	untilError(func() {
		trial.run(trial.rewrite(p.main), "", "", func(config *cc.Config, sources []cc.Source) error {
			return cc.Preprocess(config, sources, &textCounter{preprocessor: trial})
		})
	})
	if trial.excess != nil {
		p.fail(*trial.excess)
	}
}

// A textCounter discards what is written, up to MaxExpandedText.
type textCounter struct {
	*preprocessor
	size int
}

func (c *textCounter) Write(text []byte) (int, error) {
	if c.size += len(text); c.size > MaxExpandedText {
		c.exceed(c.main.Pos(1, 1), "macros expand to more than the limit of %d MB", MaxExpandedText>>20)
	}
	return len(text), nil
}
