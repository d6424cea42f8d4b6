package syntax

import (
	"bytes"
	"strconv"
	"strings"

	"swsim/internal/diag/source"
)

// masked stands in a statement's code for each byte inside a character constant.
const masked = 0

// A statement is the text of one statement, with its label and without comments.
type statement struct {
	text string // as written
	// code is text in lower case with its constants masked, so that it can be
	// searched for punctuation. In fixed form, both lack the blanks that mean nothing.
	code string
	pos  []source.Pos // of each byte, and of the end

	fixed bool
	cut   bool // a line had text past the last column
	ready Stmt // instead of text: a Directive or a Bad
	isOMP bool // the text follows !$omp
}

// A builder joins the lines of a statement.
type builder struct {
	fixed      bool
	text, code []byte
	pos        []source.Pos
	start      int  // of the text after the last semicolon
	quote      byte // the open quote, or 0
	hollerith  int  // bytes still due to a Hollerith constant
	afterBlank bool
	hasValues  bool // a / or = has been seen, so a * is no longer that of real*8
}

func (b *builder) reset() {
	*b = builder{fixed: b.fixed, text: b.text[:0], code: b.code[:0], pos: b.pos[:0]}
}

func (b *builder) inConstant() bool { return b.quote != 0 || b.hollerith > 0 }

func (b *builder) put(text, code byte, pos source.Pos) {
	b.text, b.code, b.pos = append(b.text, text), append(b.code, code), append(b.pos, pos)
}

func isBlank(c byte) bool  { return c == ' ' || c == '\t' || c == '\f' || c == '\r' || c == 0x1a }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '$' }

// add appends one byte of source text.
func (b *builder) add(c byte, pos source.Pos) {
	switch {
	case b.hollerith > 0:
		b.hollerith--
		b.put(c, masked, pos)
	case b.quote != 0 && c != b.quote:
		b.put(c, masked, pos)
	case b.quote != 0:
		b.quote = 0
		b.put(c, c, pos)
	case isBlank(c):
		b.afterBlank = true
	default:
		b.addCode(c, pos)
	}
}

func (b *builder) addCode(c byte, pos source.Pos) {
	n := len(b.code)
	insideStatement := n > b.start && c != ';'
	if b.afterBlank && insideStatement && (!b.fixed || isQuote(c) && b.code[n-1] == c) {
		b.put(' ', ' ', pos)
	}
	b.afterBlank = false
	code := c
	switch {
	case isLetter(c):
		if code |= 0x20; code == 'h' {
			b.hollerith = b.hollerithCount()
		}
	case isQuote(c):
		b.quote = c
	case c == '/' || c == '=':
		b.hasValues = true
	case c == ';':
		b.start, b.hasValues = len(b.code)+1, false
	case c == masked:
		code = 1
	}
	b.put(c, code, pos)
}

// hollerithCount returns the length of the constant that an H would start here, or 0.
func (b *builder) hollerithCount() int {
	code := b.code[b.start:]
	if len(code) == 0 || !isDigit(code[len(code)-1]) {
		return 0
	}
	before := bytes.TrimRight(code, "0123456789")
	count, err := strconv.Atoi(string(code[len(before):]))
	if before = bytes.TrimRight(before, " "); err != nil || len(before) == 0 {
		return 0
	}
	last := before[len(before)-1]
	if strings.IndexByte("(,/=.+-<>", last) >= 0 || last == '*' && b.hasValues || startsFormat(code) {
		return count
	}
	return 0
}

func startsFormat(code []byte) bool {
	const longestStart = len("99999 format (")
	rest, found := bytes.CutPrefix(bytes.TrimLeft(code[:min(len(code), longestStart)], "0123456789 "), []byte("format"))
	return found && isDigit(code[0]) && bytes.HasPrefix(bytes.TrimLeft(rest, " "), []byte("("))
}

// after returns the place after the last byte.
func (b *builder) after() source.Pos {
	if len(b.pos) == 0 {
		return source.Pos{}
	}
	pos := b.pos[len(b.pos)-1]
	pos.Col++
	return pos
}

// statement returns what has been added. Its positions last until the next reset.
func (b *builder) statement(end source.Pos) statement {
	b.pos = append(b.pos, end)
	return statement{text: string(b.text), code: string(b.code), pos: b.pos, fixed: b.fixed}
}

// cutFirst removes and returns the statement before the first semicolon.
func (s *statement) cutFirst() statement {
	first := *s
	n := strings.IndexByte(s.code, ';')
	if n < 0 {
		*s = statement{}
		return first
	}
	first.text, first.code, first.pos = s.text[:n], s.code[:n], s.pos[:n+1]
	s.text, s.code, s.pos = s.text[n+1:], s.code[n+1:], s.pos[n+1:]
	return first
}
