package syntax

import (
	"bytes"
	"regexp"

	"modernc.org/cc/v4"

	"swsim/internal/diag"
)

// cc counts tokens but not their bytes, and cannot be stopped, so thirty macros that
// each double a token with # or ## would exhaust memory. A unit that defines such a
// macro is therefore rehearsed first with those operators left out. The pieces of a
// token then stay apart, and count against the limits on expansion.

// MaxExpandedText bounds the bytes of a rehearsed unit, whose pieces may each be long.
const MaxExpandedText = 256 << 20

// joiner matches ##, # with its operand, and the text in which they mean nothing.
var joiner = regexp.MustCompile(`(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/\*.*?\*/|//[^\n]*|##|#(?:\s|\\\n)*(\w+)`)

// withoutJoiners returns a macro's definition with a ## b as a b, and #a as a a,
// since escapes may double the length of a string.
func withoutJoiners(definition []byte) []byte {
	return joiner.ReplaceAllFunc(definition, func(match []byte) []byte {
		if match[0] != '#' {
			return match
		}
		return append(bytes.ReplaceAll(match, []byte("#"), []byte(" ")), " "+string(joiner.FindSubmatch(match)[1])...)
	})
}

// guardJoiners sees to the #define that starts at out[start].
func (r *rewriter) guardJoiners(start int) {
	start += bytes.IndexByte(r.out[start:], '#') + 1
	definition := r.out[start:]
	if r.rehearsed || !bytes.Contains(definition, []byte("#")) {
		return
	}
	if apart := withoutJoiners(definition); r.rehearsing {
		r.out = append(r.out[:start], apart...)
	} else if !bytes.Equal(apart, definition) {
		r.rehearsed = true
		r.rehearse()
	}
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
