package asm

import (
	"fmt"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
)

// An Error says why a statement cannot be assembled.
type Error struct {
	Code    diag.Code
	Pos     source.Pos
	Message string
	Fix     string
}

// attempt runs f, which gives up by panicking with an Error.
func attempt(f func()) (err *Error) {
	defer func() {
		recovered := recover()
		var isError bool
		err, isError = recovered.(*Error)
		if recovered != nil && !isError {
			panic(recovered)
		}
	}()
	f()
	return nil
}

// A statement is a label, an instruction or a directive.
type statement struct {
	pos        source.Pos
	text       string
	label      string
	name       string // the mnemonic or directive, as written
	args       []string
	relocation string // what follows the !, as "tprello"
}

func (s *statement) errorf(format string, args ...any) *Error {
	return &Error{Code: diag.Compile, Pos: s.pos, Message: fmt.Sprintf(format, args...)}
}

func (s *statement) unsupported(fix, format string, args ...any) *Error {
	return &Error{Code: diag.Unsupported, Pos: s.pos, Message: fmt.Sprintf(format, args...) + " is not supported", Fix: fix}
}

// arg returns operand i.
func (s *statement) arg(i int) string {
	if i >= len(s.args) {
		panic(s.errorf("'%s' lacks an operand", s.text))
	}
	return s.args[i]
}

var (
	labelPattern      = lazy.Regexp(`^([\w.$%=]+)\s*:`)
	namePattern       = lazy.Regexp(`^[\w.]*`)
	relocationPattern = lazy.Regexp(`\s*!([a-z_]+)(!\d+)?$`)
	assignmentPattern = lazy.Regexp(`^([\w.$]+)\s*=([^=].*)`)
)

// A scanner splits lines into statements.
type scanner struct {
	statements []*statement
	inComment  bool
}

// line adds the statements of one line. at gives the position of each of its bytes.
func (sc *scanner) line(text string, at func(offset int) source.Pos) {
	var current strings.Builder
	start := 0
	flush := func() {
		sc.add(current.String(), start, at)
		current.Reset()
	}
	for i := 0; i < len(text); i++ {
		rest := text[i:]
		switch {
		case sc.inComment && strings.HasPrefix(rest, "*/"), !sc.inComment && strings.HasPrefix(rest, "/*"):
			sc.inComment = !sc.inComment
			current.WriteString("  ")
			i++
		case sc.inComment:
			current.WriteByte(' ')
		case rest[0] == '#' || strings.HasPrefix(rest, "//"):
			i = len(text)
		case rest[0] == ';':
			flush()
			start = i + 1
		case rest[0] == '"':
			length := stringLength(rest)
			current.WriteString(rest[:length])
			i += length - 1
		default:
			current.WriteByte(rest[0])
		}
	}
	flush()
}

// stringLength returns the length of the quoted string that text starts with.
func stringLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// add parses one statement, and the labels before it.
func (sc *scanner) add(text string, offset int, at func(offset int) source.Pos) {
	for {
		trimmed := strings.TrimLeft(text, " \t\r\f")
		offset += len(text) - len(trimmed)
		text = trimmed
		label := labelPattern().FindStringSubmatch(text)
		if label == nil {
			break
		}
		sc.statements = append(sc.statements, &statement{pos: at(offset), text: label[0], label: label[1]})
		text = text[len(label[0]):]
		offset += len(label[0])
	}
	text = strings.TrimSpace(text)
	if text == "" {
		return
	}
	s := &statement{pos: at(offset), text: text}
	if assignment := assignmentPattern().FindStringSubmatch(text); assignment != nil {
		text = ".equ " + assignment[1] + "," + assignment[2]
	}
	if relocation := relocationPattern().FindStringSubmatch(text); relocation != nil {
		s.relocation = relocation[1]
		text = strings.TrimSuffix(text, relocation[0])
	}
	s.name = namePattern().FindString(text)
	s.args = splitOperands(text[len(s.name):])
	sc.statements = append(sc.statements, s)
}

func splitOperands(text string) (args []string) {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	start := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i += stringLength(text[i:]) - 1
		case ',':
			args = append(args, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
	}
	return append(args, strings.TrimSpace(text[start:]))
}

// scanText returns the statements of text that is all at one position.
func scanText(text string, pos source.Pos) []*statement {
	var sc scanner
	for line := range strings.SplitSeq(text, "\n") {
		sc.line(line, func(int) source.Pos { return pos })
	}
	return sc.statements
}
