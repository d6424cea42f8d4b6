package irtext

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// A scanner holds the current token: a word, a quoted string, an operator, one
// byte of punctuation, "\n", or "" at the end.
type scanner struct {
	file      *source.File
	text      string
	offset    int // after the token
	line      int
	lineStart int
	token     string
}

// A failure unwinds the parser or the verifier, which stop at the first fault.
type failure struct {
	code    diag.Code
	pos     source.Pos
	message string
}

func (s *scanner) here() source.Pos {
	return s.file.Pos(s.line, s.offset-len(s.token)-s.lineStart+1)
}

func (s *scanner) fail(format string, args ...any) {
	panic(failure{diag.Compile, s.here(), fmt.Sprintf(format, args...)})
}

func (s *scanner) unexpected(wanted string) {
	found := fmt.Sprintf("%.40q", s.token)
	if s.token == "" {
		found = "the end of the file"
	}
	s.fail("expected %s, found %s", wanted, found)
}

// next returns the current token, and moves on.
func (s *scanner) next() string {
	previous := s.token
	if previous == "\n" {
		s.line, s.lineStart = s.line+1, s.offset
	}
	s.skip(func(c byte) bool { return c == ' ' || c == '\t' || c == '\r' })
	if s.peek(0) == ';' {
		s.skip(func(c byte) bool { return c != '\n' })
	}
	start := s.offset
	switch c := s.peek(0); {
	case start == len(s.text):
	case isDigit(c) || c == '-' && isDigit(s.peek(1)):
		s.offset++
		s.skip(func(c byte) bool { return isNameByte(c) || (c == '+' || c == '-') && s.peek(-1) == 'e' })
	case isNameByte(c):
		s.skip(func(c byte) bool { return isNameByte(c) || c == '~' })
	case c == '"':
		quoted, _ := strconv.QuotedPrefix(s.text[start:])
		s.offset += max(len(quoted), 1)
	case strings.IndexByte("=!<>", c) >= 0 && s.peek(1) == '=':
		s.offset += 2
	default:
		s.offset++
	}
	s.token = s.text[start:s.offset]
	return previous
}

func (s *scanner) peek(ahead int) byte {
	if s.offset+ahead < len(s.text) {
		return s.text[s.offset+ahead]
	}
	return 0
}

func (s *scanner) skip(while func(byte) bool) {
	for s.offset < len(s.text) && while(s.text[s.offset]) {
		s.offset++
	}
}

func (s *scanner) accept(token string) bool {
	if s.token != token {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.unexpected(strconv.Quote(token))
	}
}

// endLine passes the end of a line, and any blank lines after it.
func (s *scanner) endLine() {
	if s.token != "" && s.token != "\n" {
		s.unexpected("the end of the line")
	}
	for s.accept("\n") {
	}
}

func (s *scanner) word() string {
	if s.token == "" || !isNameByte(s.token[0]) {
		s.unexpected("a name")
	}
	return s.next()
}

func (s *scanner) oneOf(words []string) int {
	i := slices.Index(words, s.token)
	if i < 0 {
		s.unexpected("one of " + strings.Join(words, ", "))
	}
	s.next()
	return i
}

func (s *scanner) int() int64 {
	n, err := strconv.ParseInt(s.token, 10, 64)
	if err != nil {
		s.unexpected("an integer")
	}
	s.next()
	return n
}

func (s *scanner) string() string {
	text, err := strconv.Unquote(s.token)
	if err != nil {
		s.unexpected("a quoted string")
	}
	s.next()
	return text
}
