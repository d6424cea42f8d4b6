package syntax

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
)

const sentinelSize = len("!$acc")

var sentinels = map[lineKind]string{accLine: "!$acc", ompLine: "!$omp"}

// splitComment makes a comment that starts at an offset a directive, if it is one.
func (l *line) splitComment(at int) {
	if at+sentinelSize > len(l.Text) {
		return
	}
	switch sentinel := l.Text[at+1 : at+sentinelSize]; {
	case bytes.EqualFold(sentinel, []byte("$acc")):
		l.kind = accLine
	case bytes.EqualFold(sentinel, []byte("$omp")):
		l.kind = ompLine
	}
	l.sentinel, l.start = at, at+sentinelSize
	if l.start+1 < len(l.Text) && isLetter(l.Text[l.start]) && isLetter(l.Text[l.start+1]) && l.Text[at] == '!' && at > 0 {
		l.kind = commentLine // a word such as !$accuracy
	}
}

var cardNumber = lazy.Regexp(`^[A-Za-z ]*[0-9]+\s*$`)

// splitFixedComment is splitComment for fixed form. A directive loses only a
// card number past the last column, since dropping a clause would change the program.
func (l *line) splitFixedComment(at, lineLength int) {
	if l.splitComment(at); l.kind == commentLine {
		return
	}
	l.continues = isMark(l.Text, l.start)
	l.start = min(l.start+1, l.end)
	if l.end > lineLength && lineLength >= l.start && cardNumber().Match(l.Text[lineLength:]) {
		l.end = lineLength
	}
	l.padding = max(0, lineLength-l.end)
}

// directive reads a directive and its continuations, and reports whether it is
// more than a comment.
func (r *reader) directive() (s statement, matters bool) {
	l := &r.line
	kind, head := l.kind, Head{At: At{l.Pos(l.sentinel)}}
	problem := ""
	if l.continues {
		problem = "column 6 marks this line as a continuation, but no directive comes before it"
	}
	var overhang source.Pos
	for r.fits(l.end - l.start) {
		overhang = cmp.Or(overhang, r.overhang())
		ampersand, padded := r.addDirective(), l.padding > 0
		r.advance()
		if l.kind != kind || !ampersand && !l.continues {
			if ampersand {
				problem = "this directive ends with &, but the next line does not start with " + sentinels[kind]
			}
			break
		}
		first := skipBlanks(l.Text[:l.end], l.start)
		resumes := first < l.end && l.Text[first] == '&'
		if resumes {
			l.start = first + 1
		}
		if padded || !resumes && !l.continues {
			r.put(' ', ' ', r.after())
		}
	}
	switch {
	case kind == ompLine && !r.takesOpenMP(head.Pos):
		return r.threadPrivate()
	case problem != "" && !r.lines.Stopped():
		r.diags.Errorf(diag.Directive, head.Pos, "%s", problem)
		return statement{ready: &Bad{Head: head}}, true
	}
	if overhang.IsValid() {
		r.diags.Reportf(diag.Warning, diag.Directive, overhang, "this directive runs past column %d, where a compiler may stop reading; swsim reads all of it", r.lineLength).Fix =
			"continue it on a line that starts with " + sentinels[kind] + "&, or give the compiler's limit with --fixed-line-length"
	}
	first := skipBlanks(r.text, 0)
	text := strings.TrimRight(string(r.text[first:]), " ")
	r.pos = r.pos[first : first+len(text)]
	end := head.Pos
	if text != "" {
		end = r.after()
	}
	return statement{ready: &Directive{Head: head, Text: text, OpenMP: kind == ompLine, positions: slices.Concat(r.pos, []source.Pos{end})}}, true
}

// overhang returns where the current line of a directive has text past the last column of fixed form, if it does.
func (r *reader) overhang() source.Pos {
	l := &r.line
	text, _, _ := bytes.Cut(l.Text[l.start:l.end], []byte("!"))
	end := l.start + len(bytes.TrimRight(text, " \t&"))
	if !r.fixed || end <= r.lineLength {
		return source.Pos{}
	}
	return l.Pos(skipBlanks(l.Text, r.lineLength))
}

// addDirective adds the current line as it is, and reports whether it ends with &.
func (r *reader) addDirective() (ampersand bool) {
	l := &r.line
	text, _, _ := bytes.Cut(l.Text[l.start:l.end], []byte("!"))
	if before, found := bytes.CutSuffix(bytes.TrimRight(text, " \t"), []byte("&")); found {
		text, ampersand = before, true
	}
	for i, c := range text {
		if isBlank(c) {
			c = ' '
		}
		r.put(c, c, l.Pos(l.start+i))
	}
	return ampersand
}

// threadPrivate makes a statement of the OpenMP directive that has been read, if
// it is the one that says where variables live.
func (r *reader) threadPrivate() (s statement, matters bool) {
	b := builder{fixed: r.fixed}
	for i, c := range r.text {
		b.add(c, r.pos[i])
	}
	s = b.statement(b.after())
	s.isOMP = true
	return s, strings.HasPrefix(s.code, "threadprivate")
}
