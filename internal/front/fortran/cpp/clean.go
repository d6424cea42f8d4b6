package cpp

import (
	"bytes"
	"unicode/utf8"
)

// quoting follows the quotes of one line.
type quoting struct {
	quote   byte // the open quote, or 0
	escaped bool // the last byte was a backslash
}

func (q *quoting) step(c byte) {
	switch {
	case q.escaped:
		q.escaped = false
	case c == '\\':
		q.escaped = true
	case c == q.quote:
		q.quote = 0
	case q.quote == 0 && (c == '\'' || c == '"'):
		q.quote = c
	}
}

// pasteMark stands for a comment in a #define, where it parts two names until
// the arguments are in.
const pasteMark = '\n'

// cleanLine reads a line, joins those that backslashes continue it with, and
// removes C comments.
func (in *input) cleanLine(isDirective bool) Line {
	raw := in.rawLine()
	text, continued := cutBackslash(raw.Text)
	if !continued && !bytes.Contains(text, []byte("/*")) {
		return raw
	}
	line := Line{start: raw.start}
	var q quoting
	for i := 0; i < len(text) || continued && in.next < len(in.lines); {
		if i >= len(text) {
			text, continued = cutBackslash(in.rawLine().Text)
			i = 0
			continue
		}
		here := origin{int32(in.next), int32(i + 1)}
		if q.quote == 0 && bytes.HasPrefix(text[i:], []byte("/*")) {
			if end, ok := in.skipComment(i + 2); ok {
				if int32(in.next) != here.line {
					text, continued = cutBackslash(in.lines[in.next-1])
				}
				if i = end; isDirective {
					line.add(pasteMark, here)
				}
				continue
			}
		}
		q.step(text[i])
		line.add(text[i], here)
		i++
	}
	return line
}

func (l *Line) add(c byte, from origin) {
	l.Text = append(l.Text, c)
	l.origins = append(l.origins, from)
}

// cutBackslash removes a backslash that continues a line. The second byte of a
// GBK character can look like one.
func cutBackslash(text []byte) ([]byte, bool) {
	before, found := bytes.CutSuffix(bytes.TrimRight(text, " \t"), []byte(`\`))
	if !found || len(before) > 0 && before[len(before)-1] >= utf8.RuneSelf && !utf8.Valid(before) {
		return text, false
	}
	return before, true
}

// skipComment moves to the line on which a comment ends, searching from an offset
// in the current one, and returns the offset after it. A /* that never ends is
// left alone: it is most likely part of a Fortran comment.
func (in *input) skipComment(from int) (end int, ok bool) {
	for n := in.next - 1; n < len(in.lines) && !in.noCommentEnd; n, from = n+1, 0 {
		if i := bytes.Index(in.lines[n][from:], []byte("*/")); i >= 0 {
			in.next = n + 1
			return from + i + 2, true
		}
	}
	in.noCommentEnd = true
	return 0, false
}
