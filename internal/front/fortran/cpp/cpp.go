// Package cpp supplies the lines of a Fortran file and of the files that it
// includes, preprocessed as by gfortran.
//
// That is C's traditional mode, which works on text rather than tokens: columns
// are kept, a quote ends with its line, // is no comment, and /**/ joins its
// neighbours. Each line remembers where its bytes came from. Like other Fortran
// compilers, and unlike gfortran, it also takes a directive that is indented.
package cpp

import (
	"bytes"
	"io/fs"
	"slices"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// Limits, well above real use.
const (
	MaxIncludeDepth = 200
	MaxMacroDepth   = 200                    // also of parentheses in a condition
	MaxExpansion    = 1 << 20                // bytes that the macros of one line produce
	MaxText         = 2 * source.MaxFileSize // bytes that one file's includes and macros produce
)

// includeCost is what opening a file counts towards MaxText, so that empty files count too.
const includeCost = 1024

// Options say where files are found, and which macros are defined at the start.
type Options struct {
	IncludeDirs []string
	Sources     source.Reader
	Headers     fs.FS       // searched last; may be nil
	Defines     []string    // "N=1" or "DEBUG"
	Always      bool        // preprocess the main file even if it has no directive
	FixedForm   bool        // a # in column 6 marks a continuation
	Included    []Inclusion // of an earlier reading, whose files take the place of those on disk
}

// A Line is one line of text, without its ending.
type Line struct {
	Text []byte
	// Missing, if set, names a file that could not be included here. Text is empty.
	Missing string

	start   source.Pos
	origins []origin // of each byte; nil if the line is as it was saved
}

type origin struct{ line, col int32 }

// Pos returns where a byte of the line came from: for the text of a macro, the
// place of its use. The offset may lie past the end.
func (l *Line) Pos(offset int) source.Pos {
	if len(l.origins) == 0 {
		return source.Pos{File: l.start.File, Line: l.start.Line, Col: int32(offset) + 1}
	}
	i := min(offset, len(l.origins)-1)
	return source.Pos{File: l.start.File, Line: l.origins[i].line, Col: l.origins[i].col + int32(offset-i)}
}

// A Reader yields lines.
type Reader struct {
	opts     Options
	diags    *diag.List
	inputs   []*input // the main file first
	macros   map[string]*macro
	loaded   map[request]loaded
	files    map[string]*source.File // by path
	included []Inclusion
	produced int
	stopped  bool
}

// An input is a file that is being read.
type input struct {
	file       *source.File
	number     int // see Inclusion.From
	lines      [][]byte
	next       int // index of the first unread line
	preprocess bool
	conditions []condition
	// noCommentEnd says that no */ is left, which spares searching for it again.
	noCommentEnd bool
}

// NewReader returns a reader of file. Any file that holds a directive is
// preprocessed, whatever its name, since it has no other meaning.
func NewReader(file *source.File, opts Options, diags *diag.List) *Reader {
	r := &Reader{opts: opts, diags: diags, macros: map[string]*macro{}, loaded: map[request]loaded{}, files: map[string]*source.File{}}
	for _, define := range slices.Concat(predefined, opts.Defines) {
		name, body, hasBody := strings.Cut(define, "=")
		if !hasBody {
			body = "1"
		}
		r.define(name+" "+body, file.Pos(1, 1))
	}
	r.push(file, 0, opts.Always)
	return r
}

var predefined = []string{"_LANGUAGE_FORTRAN", "_LANGUAGE_FORTRAN90", "__SWCC__", "__GNUC__=4", "__GNUC_MINOR__=2", "__LP64__", "__linux__", "__unix__"}

func (r *Reader) push(file *source.File, number int, preprocess bool) {
	preprocess = preprocess || slices.ContainsFunc(file.Lines(), r.isDirective)
	r.inputs = append(r.inputs, &input{file: file, number: number, lines: file.Lines(), preprocess: preprocess})
}

func (r *Reader) isDirective(line []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte("#")) && !(r.opts.FixedForm && bytes.HasPrefix(line, []byte("     #")))
}

func (r *Reader) current() *input { return r.inputs[len(r.inputs)-1] }

// Stopped reports whether a limit has ended the text early.
func (r *Reader) Stopped() bool { return r.stopped }

// Stop reports that a limit was passed, and ends the text.
func (r *Reader) Stop(pos source.Pos, format string, args ...any) {
	if !r.stopped {
		r.diags.Errorf(diag.Limit, pos, format, args...)
	}
	r.stopped = true
}

func (r *Reader) produce(size int, pos source.Pos) {
	if r.produced += size; r.produced > MaxText {
		r.Stop(pos, "includes and macros produce more than the limit of %d MB of text", MaxText>>20)
	}
}

// Next returns the next line, or false at the end.
func (r *Reader) Next() (Line, bool) {
	for len(r.inputs) > 0 && !r.stopped {
		in := r.current()
		switch {
		case in.next == len(in.lines):
			for _, c := range in.conditions {
				r.diags.Errorf(diag.Compile, c.pos, "this conditional has no #endif")
			}
			r.inputs = r.inputs[:len(r.inputs)-1]
		case !in.preprocess:
			return in.rawLine(), true
		default:
			isDirective := r.isDirective(in.lines[in.next])
			if line := in.cleanLine(isDirective); isDirective {
				if missing := r.directive(line); missing != "" {
					return Line{start: line.start, Missing: missing}, true
				}
			} else if in.active() {
				line = r.expand(line, true)
				return line, !r.stopped
			}
		}
	}
	return Line{}, false
}

func (in *input) rawLine() Line {
	in.next++
	return Line{Text: in.lines[in.next-1], start: in.file.Pos(in.next, 1)}
}
