package syntax

import (
	"bytes"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/directive"
)

// An ompMode says what becomes of the OpenMP in a file.
type ompMode uint8

const (
	ompUnseen  ompMode = iota // comments, until a target construct comes
	ompOffload                // directives, and lines that start with !$ are code
	ompYields                 // comments, since OpenACC stands on the same loops
	ompOff
)

// ompModeOf returns the mode in which a file starts.
func ompModeOf(file *source.File, opts Options) ompMode {
	switch {
	case opts.IgnoreDirectives && !opts.OpenMP:
		return ompOff
	case !directive.MentionsOffload(file.Text):
		return ompUnseen
	case opts.IgnoreDirectives || !bytes.Contains(bytes.ToLower(file.Text), []byte("$acc")):
		return ompOffload
	}
	var unheard diag.List
	r := newReader(linesOf(file, opts, ompOffload, &unheard), opts, ompOffload, &unheard)
	for before := r.line; r.line.kind != endOfText; before = r.line {
		r.advance()
		isMixed := before.kind == accLine && r.line.kind == ompLine || before.kind == ompLine && r.line.kind == accLine
		if isMixed && !bytes.HasPrefix(bytes.ToLower(bytes.TrimSpace(before.Text[before.start:])), []byte("end")) {
			return ompYields
		}
	}
	return ompOffload
}

// takesOpenMP reports whether the OpenMP directive that has been read is to be a statement.
func (r *reader) takesOpenMP(pos source.Pos) bool {
	text := string(r.text)
	if r.omp == ompUnseen && directive.StartsTarget(text) { // in an included file
		r.omp = ompOffload
	}
	if r.omp == ompUnseen || r.omp == ompYields {
		directive.NotePassedOver(text, pos, r.diags)
	}
	return r.omp == ompOffload && !directive.IsInert(text)
}

// uncomment blanks the sentinel of a line that only a compiler with OpenMP reads.
func (l *line) uncomment(isFixed bool) {
	at, marks := skipBlanks(l.Text, 0), "!"
	if isFixed {
		at, marks = 0, "!cC*"
	}
	rest := l.Text[at:]
	if len(rest) < 3 || !bytes.ContainsAny(rest[:1], marks) || rest[1] != '$' {
		return
	}
	isCode := isBlank(rest[2]) || rest[2] == '&'
	if isFixed {
		isCode = len(bytes.Trim(rest[2:min(markColumn, len(rest))], " \t0123456789")) == 0
	}
	if isCode {
		l.Text = bytes.Clone(l.Text)
		copy(l.Text[at:], "  ")
	}
}
