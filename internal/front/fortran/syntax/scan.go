package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/unicode/runenames"

	"swsim/internal/diag"
)

// A parser parses one statement. It always stands on a byte that is not blank.
type parser struct {
	statement
	diags *diag.List
	i     int
	depth int
	head  Head
	place place

	start         int // the offset of the first keyword
	constructName string
	// salvage is what the statement counts as if the rest of it does not parse.
	salvage Stmt
}

// abandon is the panic that ends a statement once its error has been reported.
type abandon struct{}

// try runs parse, and reports whether it got through.
func (p *parser) try(parse func()) (ok bool) {
	defer func() {
		if r := recover(); r != nil && r != (abandon{}) {
			panic(r)
		}
	}()
	parse()
	return true
}

func (p *parser) report(code diag.Code, offset int, format string, args ...any) *diag.Finding {
	return p.diags.Errorf(code, p.pos[offset], format, args...)
}

// failAt abandons the statement. A stray character or an open quote anywhere in
// it is the likelier cause, and is reported instead.
func (p *parser) failAt(offset int, format string, args ...any) {
	p.checkCharacters()
	p.explain(p.report(diag.Compile, offset, format, args...))
}

func (p *parser) explain(f *diag.Finding) {
	if p.cut {
		f.Fix = "text past the last column of fixed form is ignored: continue the line, or allow longer ones with -ffixed-line-length-132"
	}
	panic(abandon{})
}

func (p *parser) checkCharacters() {
	open := -1
	for i := range len(p.code) {
		if c := p.code[i]; isQuote(c) {
			if open >= 0 {
				open = -1
			} else {
				open = i
			}
		} else if c != masked && (c < ' ' || c > '~') {
			p.explain(p.report(diag.Compile, i, "%s", foreignCharacter(p.text[i:])))
		}
	}
	if open >= 0 {
		p.explain(p.report(diag.Compile, open, "this string has no closing quote"))
	}
}

// foreignCharacter describes the first character of text, if Fortran has no use for it.
func foreignCharacter(text string) string {
	if text[0] >= ' ' && text[0] <= '~' {
		return ""
	}
	r, _ := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError {
		decoded, _ := simplifiedchinese.GBK.NewDecoder().String(text[:min(2, len(text))])
		r, _ = utf8.DecodeRuneInString(decoded)
	}
	const fullWidthOffset = '，' - ','
	switch {
	case r >= '!'+fullWidthOffset && r <= '~'+fullWidthOffset:
		name := strings.ToLower(runenames.Name(r - fullWidthOffset))
		return fmt.Sprintf("full-width %s %q in code: write %q", name, r, r-fullWidthOffset)
	case r == '\u3000':
		return "full-width space in code: write an ordinary space"
	}
	return fmt.Sprintf("the character %q (%U) can stand only in a string or a comment", r, r)
}

func (p *parser) expected(what string) {
	found := "the end of the statement"
	if !p.atEnd() {
		found = strconv.Quote(p.text[p.i:max(p.nameEnd(p.i), p.i+1)])
	}
	p.failAt(p.i, "expected %s, found %s", what, found)
}

func (p *parser) unsupported(offset int, what string) {
	p.report(diag.Unsupported, offset, "%s not supported", what)
	panic(abandon{})
}

// enter counts one level of nesting, until leave.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxNesting {
		p.report(diag.Limit, p.i, "this statement nests deeper than the limit of %d", MaxNesting)
		panic(abandon{})
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) at() At      { return At{p.pos[p.i]} }
func (p *parser) atEnd() bool { return p.i == len(p.code) }

// byteAt returns the code at an offset, or a newline past the end.
func (p *parser) byteAt(i int) byte {
	if i < len(p.code) {
		return p.code[i]
	}
	return '\n'
}

func (p *parser) peek() byte { return p.byteAt(p.i) }

// skip returns the first offset from i on that holds no blank.
func (p *parser) skip(i int) int {
	for p.byteAt(i) == ' ' {
		i++
	}
	return i
}

func (p *parser) moveTo(i int) { p.i = p.skip(i) }

// match returns the offset after token if it stands at i, and else -1. A blank
// in token is optional. In free form, a word must not run on into a name.
func (p *parser) match(i int, token string) int {
	for k := range len(token) {
		if token[k] == ' ' {
			i = p.skip(i)
		} else if p.byteAt(i) == token[k] {
			i++
		} else {
			return -1
		}
	}
	if !p.fixed && isLetter(token[len(token)-1]) && isNameByte(p.byteAt(i)) {
		return -1
	}
	return i
}

func (p *parser) sees(token string) bool { return p.match(p.i, token) >= 0 }

func (p *parser) accept(token string) bool {
	end := p.match(p.i, token)
	if end >= 0 {
		p.moveTo(end)
	}
	return end >= 0
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.expected(strconv.Quote(token))
	}
}

func (p *parser) expectEnd() {
	if !p.atEnd() {
		p.expected("the end of the statement")
	}
}

// nameEnd returns the offset after the name at i, which is i if there is none.
func (p *parser) nameEnd(i int) int {
	if isLetter(p.byteAt(i)) {
		for isNameByte(p.byteAt(i)) {
			i++
		}
	}
	return i
}

func (p *parser) digitsEnd(i int) int {
	for isDigit(p.byteAt(i)) {
		i++
	}
	return i
}

// groupEnd returns the offset after the brackets that open at i.
func (p *parser) groupEnd(i int) int {
	for depth := 0; i < len(p.code); i++ {
		switch p.code[i] {
		case '(', '[':
			depth++
		case ')', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return i
}

// find returns the offset of the first c from i on that is in no further
// brackets and within the present ones, or -1.
func (p *parser) find(i int, c byte) int {
	for i < len(p.code) && p.code[i] != ')' && p.code[i] != ']' {
		switch p.code[i] {
		case c:
			return i
		case '(', '[':
			i = p.groupEnd(i)
		default:
			i++
		}
	}
	return -1
}

// seesNameThen reports whether a name comes next, and then token.
func (p *parser) seesNameThen(token string) bool {
	end := p.nameEnd(p.i)
	return end > p.i && p.match(p.skip(end), token) >= 0
}

// seesKeyword reports whether "name =" comes next.
func (p *parser) seesKeyword() bool {
	return p.seesNameThen("=") && !p.seesNameThen("==") && !p.seesNameThen("=>")
}

func (p *parser) name() *Name {
	end := p.nameEnd(p.i)
	if end == p.i {
		p.expected("a name")
	}
	name := &Name{p.at(), p.code[p.i:end], p.text[p.i:end]}
	p.moveTo(end)
	return name
}

func (p *parser) optionalName() *Name {
	if !isLetter(p.peek()) {
		return nil
	}
	return p.name()
}

func (p *parser) digits() string {
	digits := p.code[p.i:p.digitsEnd(p.i)]
	if digits == "" {
		p.expected("a number")
	}
	p.moveTo(p.i + len(digits))
	return digits
}

func (p *parser) label() *LabelRef {
	const maxLabel = 99999
	at, start := p.at(), p.i
	if !isDigit(p.peek()) {
		p.expected("a label")
	}
	n, err := strconv.Atoi(p.digits())
	if err != nil || n == 0 || n > maxLabel {
		p.failAt(start, "a label is a number from 1 to %d", maxLabel)
	}
	return &LabelRef{at, Label(n)}
}

// list = item { "," item }
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// group = "(" list ")"
func group[T any](p *parser, item func() T) []T {
	p.expect("(")
	items := list(p, item)
	if !p.accept(")") {
		p.expected(`"," or ")"`)
	}
	return items
}

// inParens = "(" item ")"
func inParens[T any](p *parser, item func() T) T {
	p.expect("(")
	x := item()
	p.expect(")")
	return x
}
