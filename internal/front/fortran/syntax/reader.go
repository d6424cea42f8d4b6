package syntax

import (
	"bytes"
	"cmp"
	"math"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/front/fortran/cpp"
)

const (
	markColumn        = 5 // the offset of fixed form's continuation mark
	defaultLineLength = 72
)

type lineKind uint8

const (
	commentLine lineKind = iota
	codeLine
	accLine
	ompLine
	missingLine // in place of an included file
	endOfText
)

// A line is a source line that has been split into its fields.
type line struct {
	cpp.Line
	kind       lineKind
	labelEnd   int  // fixed form: Text[:labelEnd] is the label field
	start, end int  // of the statement or directive text
	sentinel   int  // the offset of a directive's !
	continues  bool // fixed form: it has a continuation mark
	padding    int  // fixed form: blanks that fill it to the last column
}

// A reader turns lines into statements.
type reader struct {
	lines            *cpp.Reader
	diags            *diag.List
	lineLength       int
	ignoreDirectives bool
	omp              ompMode
	builder
	line   line      // the next line that is no comment
	unread statement // what follows a semicolon
}

func newReader(lines *cpp.Reader, opts Options, omp ompMode, diags *diag.List) *reader {
	r := &reader{lines: lines, diags: diags, ignoreDirectives: opts.IgnoreDirectives, omp: omp}
	r.fixed, r.lineLength = opts.Form == FixedForm, cmp.Or(opts.FixedLineLength, defaultLineLength)
	if r.lineLength <= markColumn {
		r.lineLength = math.MaxInt32
	}
	r.advance()
	return r
}

// advance moves to the next line that is no comment, going into included files.
func (r *reader) advance() {
	for {
		text, ok := r.lines.Next()
		r.line = line{Line: text, end: len(text.Text)}
		l := &r.line
		if r.omp == ompOffload {
			l.uncomment(r.fixed)
		}
		switch {
		case !ok:
			l.kind = endOfText
		case l.Missing != "":
			l.kind = missingLine
		case r.fixed:
			l.splitFixed(r.lineLength)
		default:
			l.splitFree()
		}
		if name, at := l.includedName(); name != "" {
			if l.kind = commentLine; !r.lines.Include(name, l.Pos(at)) {
				l.kind, l.Missing = missingLine, name
			}
		}
		if l.kind != commentLine && (l.kind != accLine || !r.ignoreDirectives) {
			return
		}
	}
}

func skipBlanks(text []byte, i int) int {
	for i < len(text) && isBlank(text[i]) {
		i++
	}
	return i
}

func (l *line) splitFree() {
	switch l.start = skipBlanks(l.Text, 0); {
	case l.start == l.end:
	case l.Text[l.start] == '!':
		l.splitComment(l.start)
	default:
		l.kind = codeLine
	}
}

func (l *line) splitFixed(lineLength int) {
	text := l.Text
	first := skipBlanks(text, 0)
	if first == len(text) {
		return
	}
	tab := bytes.IndexByte(text[:min(len(text), markColumn+1)], '\t')
	isDebugLine := text[0]|0x20 == 'd' && (len(text) == 1 || !isLetter(text[1]))
	if text[0]|0x20 == 'c' || text[0] == '*' || isDebugLine || text[first] == '!' && (first != markColumn || tab >= 0) {
		l.splitFixedComment(first, lineLength)
		return
	}
	if tab >= 0 {
		l.labelEnd, l.start = tab, tab+1
		if l.continues = l.start < len(text) && isDigit(text[l.start]) && text[l.start] != '0'; l.continues {
			l.start++
		}
	} else {
		l.labelEnd, l.start = min(len(text), markColumn), min(len(text), markColumn+1)
		l.continues = isMark(text, markColumn)
	}
	width := lineLength - (markColumn + 1)
	l.end = l.start + min(len(text)-l.start, width)
	if lineLength != math.MaxInt32 {
		l.padding = width - (l.end - l.start)
	}
	body := skipBlanks(text[:l.end], l.start)
	if l.continues || first < l.labelEnd || body < l.end && text[body] != '!' {
		l.kind = codeLine
	}
}

func isMark(text []byte, i int) bool { return i < len(text) && !isBlank(text[i]) && text[i] != '0' }

// includedName returns the file that an INCLUDE line names, and the name's offset.
func (l *line) includedName() (name string, at int) {
	if l.kind != codeLine {
		return "", 0
	}
	text, i := l.Text[:l.end], 0
	if l.start > 0 && isBlank(text[l.start-1]) || l.start > 0 && text[l.start-1] == '0' {
		i = l.start
	}
	for _, c := range []byte("include") {
		if i = skipBlanks(text, i); i == len(text) || text[i]|0x20 != c {
			return "", 0
		}
		i++
	}
	if i = skipBlanks(text, i); i == len(text) || text[i] != '\'' && text[i] != '"' {
		return "", 0
	}
	quoted, rest, closed := bytes.Cut(text[i+1:], text[i:i+1])
	if rest = bytes.TrimSpace(rest); !closed || len(rest) > 0 && rest[0] != '!' {
		return "", 0
	}
	return string(quoted), i
}

// next returns the next statement, or false at the end.
func (r *reader) next() (statement, bool) {
	for !r.lines.Stopped() {
		if r.unread.code != "" {
			if s := r.unread.cutFirst(); s.code != "" {
				return s, true
			}
			continue
		}
		r.reset()
		switch r.line.kind {
		case endOfText:
			return statement{}, false
		case missingLine:
			bad := &Bad{Head: Head{At: At{r.line.Pos(0)}}, MissingInclude: r.line.Missing}
			r.advance()
			return statement{ready: bad}, true
		case accLine, ompLine:
			if s, matters := r.directive(); matters {
				return s, true
			}
		default:
			join, start := r.joinFree, r.line.Pos(r.line.start)
			if r.fixed {
				join = r.joinFixed
			}
			if !join() {
				return statement{ready: &Bad{Head: Head{At: At{start}}}}, true
			}
		}
	}
	return statement{}, false
}

// fits reports whether the statement so far, with more bytes, is within the limit.
func (r *reader) fits(more int) bool {
	if len(r.text)+more > MaxStatementSize {
		r.lines.Stop(r.line.Pos(0), "this statement is longer than the limit of %d MB", MaxStatementSize>>20)
	}
	return !r.lines.Stopped()
}

// joinFixed reads a line and its continuations, and reports whether they are sound.
func (r *reader) joinFixed() bool {
	l := &r.line
	sound, cut := r.labelField(), false
	if l.continues && sound {
		r.diags.Errorf(diag.Compile, l.Pos(l.start-1), "column 6 marks this line as a continuation, but no statement comes before it").Fix = formFix
		sound = false
	}
	for r.fits(l.end - l.start) {
		for i := l.start; i < l.end && (l.Text[i] != '!' || r.inConstant()); i++ {
			r.add(l.Text[i], l.Pos(i))
			cut = cut || i == l.end-1 && skipBlanks(l.Text, l.end) < len(l.Text)
		}
		for i := 0; i < l.padding && r.inConstant() && r.fits(1); i++ {
			r.add(' ', l.Pos(l.end))
		}
		// A continuation mark beside text in the label field is a line that starts too early.
		if r.advance(); l.kind != codeLine || !l.continues || skipBlanks(l.Text, 0) < l.labelEnd {
			break
		}
	}
	if sound {
		r.unread = r.statement(r.after())
		r.unread.cut = cut
	}
	return sound
}

const formFix = "in fixed form a statement starts in column 7; if the file is in free form, name it .f90"

func (r *reader) labelField() bool {
	l := &r.line
	for i, c := range l.Text[:l.labelEnd] {
		if !isBlank(c) && !isDigit(c) {
			message := cmp.Or(foreignCharacter(string(l.Text[i:])), "columns 1 to 5 can hold only a label")
			r.diags.Errorf(diag.Compile, l.Pos(i), "%s", message).Fix = formFix
			return false
		}
		r.add(c, l.Pos(i))
	}
	if len(r.code) > 0 {
		r.put(' ', ' ', r.after())
	}
	return true
}

// joinFree reads a line and its continuations, and reports whether they are sound.
func (r *reader) joinFree() bool {
	l := &r.line
	for r.fits(l.end - l.start) {
		ampersand := r.addFree()
		if r.advance(); !ampersand.IsValid() {
			r.unread = r.statement(r.after())
			return true
		}
		for l.kind == ompLine {
			r.advance()
		}
		if l.kind != codeLine {
			if !r.lines.Stopped() {
				r.diags.Errorf(diag.Compile, ampersand, "no line continues the statement after this &")
			}
			break
		}
		if l.Text[l.start] == '&' {
			l.start++
		} else {
			// As in gfortran, two strings that meet here are one with a quote in it.
			doublesQuote := isQuote(l.Text[l.start]) && bytes.HasSuffix(r.code, l.Text[l.start:l.start+1])
			r.afterBlank = !r.inConstant() && !doublesQuote
		}
	}
	return false
}

// addFree adds the current line, and returns the place of an & that ends it.
func (r *reader) addFree() source.Pos {
	l := &r.line
	for i := l.start; i < l.end && (l.Text[i] != '!' || r.inConstant()); i++ {
		if l.Text[i] == '&' {
			if next := skipBlanks(l.Text, i+1); next == l.end || l.Text[next] == '!' && !r.inConstant() {
				return l.Pos(i)
			}
		}
		r.add(l.Text[i], l.Pos(i))
	}
	return source.Pos{}
}
