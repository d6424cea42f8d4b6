// Package expr parses and evaluates the debugger's expressions, in Fortran and in
// C, and formats their values.
//
// Both languages have numbers, strings, variables, arithmetic, comparisons, logic
// and the functions of functions.go. Operators apply to each element of an array.
//
//	Fortran  a(i,j)  a(1:n:2,:)  s(2:3)  t%x  x**2  .and. .or. .not. .eqv. .eq. /=
//	C        a[i][j]  a[start:length]  t.x  p->x  *p  &x  *p@count  (type)x  sizeof  ?:
//
// An expression never calls the program's functions, and never changes anything.
package expr

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// MaxLength and maxDepth limit an expression, in bytes and in nesting.
const (
	MaxLength = 4096
	maxDepth  = 100
)

// An Expr is a parsed expression.
type Expr struct {
	root     *node
	language ir.Language
}

type nodeKind uint8

const (
	literal   nodeKind = iota
	name               // text
	unary              // text is the operator
	binary             // likewise, spelt as in C, or "**" or "@"
	choice             // x ? y : z
	member             // text
	subscript          // the array, then its subscripts; in Fortran also a function
	call               // text, of C
	section            // low, high and step, which may be nil
	cast               // text names the type, with its stars
)

type node struct {
	kind     nodeKind
	text     string
	value    Value
	operands []*node
}

// A SyntaxError says where an expression goes wrong.
type SyntaxError struct {
	Text    string
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

const (
	namePattern   = `[A-Za-z_$][\w$]*`
	stringPattern = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
)

var tokens = map[ir.Language]func() *regexp.Regexp{
	ir.Fortran: lazy.Regexp(`^(?i:\.[a-z]+\.|0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:[ed][-+]?\d+)?(?:_\w+)?|` + namePattern +
		`|"(?:[^"]|"")*"|'(?:[^']|'')*'|\*\*|[<>=/!]=|&&|\|\||[-+*/<>(),:%&])`),
	ir.C: lazy.Regexp(`^(?i:0x[\da-f]+[ul]*|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?[ulf]*|` + namePattern + `|` + stringPattern +
		`|->|<<|>>|[<>=!]=|&&|\|\||[-+*/%<>()\[\],:?.&|^~!@])`),
}

// dottedAfterNumber matches the start of "1.eq.n", whose point is not the number's.
var dottedAfterNumber = lazy.Regexp(`^(\d+)\.[A-Za-z]{2,}\.`)

var fortranOperators = map[string]string{
	".or.": "||", ".and.": "&&", ".not.": "!", ".eqv.": "eqv", ".neqv.": "neqv",
	".eq.": "==", ".ne.": "!=", "/=": "!=", ".lt.": "<", ".le.": "<=", ".gt.": ">", ".ge.": ">=",
}

// precedences holds the binary operators of each language, loosest first.
var precedences = map[ir.Language][][]string{
	ir.Fortran: {{"eqv", "neqv"}, {"||"}, {"&&"}, {"==", "!=", "<", "<=", ">", ">="}, {"+", "-"}, {"*", "/"}, {"**"}},
	ir.C:       {{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"<<", ">>"}, {"@"}, {"+", "-"}, {"*", "/", "%"}},
}

type parser struct {
	language   ir.Language
	text       string
	token      string // "" at the end
	start, end int
	depth      int
}

// Parse reads an expression.
func Parse(text string, language ir.Language) (e *Expr, err error) {
	if len(text) > MaxLength {
		return nil, fmt.Errorf("the expression is longer than the limit of %d bytes", MaxLength)
	}
	defer catch(&err)
	p := &parser{language: language, text: text}
	p.next()
	root := p.expression()
	if p.token != "" {
		p.fail("expected an operator or the end, not %q", p.token)
	}
	return &Expr{root, language}, nil
}

// A failure unwinds parsing or evaluation to catch.
type failure struct{ error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case failure:
		*err = cause.error
	default:
		panic(cause)
	}
}

func (p *parser) fail(format string, args ...any) {
	panic(failure{&SyntaxError{p.text, p.start, fmt.Sprintf(format, args...)}})
}

func (p *parser) next() {
	rest := strings.TrimLeft(p.text[p.end:], " \t")
	p.start, p.token = len(p.text)-len(rest), tokens[p.language]().FindString(rest)
	if number := dottedAfterNumber().FindStringSubmatch(rest); number != nil && p.language == ir.Fortran {
		p.token = number[1]
	}
	p.end = p.start + len(p.token)
	if operator := fortranOperators[strings.ToLower(p.token)]; operator != "" && p.language == ir.Fortran {
		p.token = operator
	}
	if p.token != "" || rest == "" {
		return
	}
	switch c, _ := utf8.DecodeRuneInString(rest); {
	case c == '=':
		p.fail("compare with ==, and assign with the command set")
	case c == '"' || c == '\'':
		p.fail("this string does not end")
	case c == '[' || c == '.':
		p.fail("this frame is Fortran: write a(i,j) and t%%x")
	case c >= 0xff01 && c <= 0xff5e:
		p.fail("%c is a full-width character: type %c", c, c-0xfee0)
	default:
		p.fail("%q cannot be part of an expression", c)
	}
}

func (p *parser) take(token string) bool {
	if p.token != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token string) {
	if !p.take(token) {
		p.fail("expected %q", token)
	}
}

// expression = binary [ "?" expression ":" expression ]
func (p *parser) expression() *node {
	x := p.binary(0)
	if !p.take("?") {
		return x
	}
	yes := p.nested(p.expression)
	p.expect(":")
	return &node{kind: choice, operands: []*node{x, yes, p.nested(p.expression)}}
}

func (p *parser) nested(parse func() *node) *node {
	if p.depth++; p.depth > maxDepth {
		p.fail("the expression nests more than %d deep", maxDepth)
	}
	defer func() { p.depth-- }()
	return parse()
}

func (p *parser) level(operator string) int {
	return slices.IndexFunc(precedences[p.language], func(level []string) bool { return slices.Contains(level, operator) })
}

// binary = unary { operator unary }, with operators of at least a level.
func (p *parser) binary(least int) *node {
	x := p.nested(p.unary)
	for p.level(p.token) >= least {
		operator, level := p.token, p.level(p.token)
		if p.next(); operator != "**" {
			level++
		}
		x = &node{kind: binary, text: operator, operands: []*node{x, p.nested(func() *node { return p.binary(level) })}}
	}
	return x
}

// unary = operator unary | "(" type ")" unary | postfix
func (p *parser) unary() *node {
	operator, operand := p.token, func() *node { return p.nested(p.unary) }
	switch {
	case p.language == ir.Fortran && operator == "!":
		operand = func() *node { return p.binary(p.level("==")) }
	case p.language == ir.Fortran && (operator == "-" || operator == "+"):
		operand = func() *node { return p.binary(p.level("**")) }
	case p.language == ir.Fortran && operator != "&":
		return p.postfix(p.primary())
	case operator == "sizeof":
		p.next()
		if typeName, ok := p.typeName(); ok {
			return &node{kind: call, text: operator, operands: []*node{{kind: cast, text: typeName}}}
		}
		return &node{kind: call, text: operator, operands: []*node{operand()}}
	case !slices.Contains([]string{"-", "+", "!", "~", "*", "&"}, operator):
		if typeName, ok := p.typeName(); ok {
			return &node{kind: cast, text: typeName, operands: []*node{operand()}}
		}
		return p.postfix(p.primary())
	}
	p.next()
	return &node{kind: unary, text: operator, operands: []*node{operand()}}
}

var castPattern = lazy.Regexp(`^\(\s*((?:(?:struct|union|enum)\s+\w+|(?:(?:unsigned|signed|char|short|int|long|float|double|void)\b\s*)+)[\s*]*|[A-Za-z_]\w*\s*\*[\s*]*)\)`)

// typeName reads a type in parentheses. A typedef's name counts only with a star.
func (p *parser) typeName() (string, bool) {
	match := castPattern().FindStringSubmatch(p.text[p.start:])
	if match == nil {
		return "", false
	}
	p.end = p.start + len(match[0])
	p.next()
	words := strings.Fields(strings.ReplaceAll(match[1], "*", " "))
	return strings.Join(words, " ") + strings.Repeat("*", strings.Count(match[1], "*")), true
}

func isName(token string) bool {
	return token != "" && (token[0] == '_' || token[0] == '$' || token[0]|0x20 >= 'a' && token[0]|0x20 <= 'z')
}

// primary = name | number | string | "(" expression ")"
func (p *parser) primary() *node {
	token := p.token
	x := &node{kind: literal}
	switch lower := strings.ToLower(token); {
	case token == "":
		p.fail("the expression ends too soon")
	case p.take("("):
		if x = p.expression(); p.language == ir.Fortran && p.take(",") {
			x = &node{kind: call, text: "cmplx", operands: []*node{x, p.nested(p.expression)}}
		}
		p.expect(")")
		return x
	case lower == ".true." || lower == ".false.":
		x.value = truthValue(lower == ".true.", p.language)
	case token == "NULL" && p.language == ir.C:
		x.value = Integer(0)
	case isName(token):
		x.kind, x.text = name, token
	case token[0] == '"' || token[0] == '\'':
		x.value = p.stringValue(token)
	case strings.ContainsAny(token[:min(2, len(token))], "0123456789"):
		x.value = p.numberValue(lower)
	default:
		p.fail("expected a value, not %q", p.text[p.start:p.end])
	}
	p.next()
	return x
}

func (p *parser) stringValue(token string) Value {
	if quote := token[:1]; p.language == ir.Fortran {
		return textValue(strings.ReplaceAll(token[1:len(token)-1], quote+quote, quote))
	}
	text, err := strconv.Unquote(strings.Replace(token, `'\0'`, `'\x00'`, 1))
	switch {
	case err != nil || token == "''":
		p.fail("cannot read %s", token)
	case token[0] == '\'':
		return Integer(int64(text[0]))
	}
	return textValue(text)
}

func (p *parser) numberValue(token string) Value {
	token, kind, _ := strings.Cut(token, "_")
	digits, base := strings.TrimRight(token, "ul"), 0
	if p.language == ir.Fortran && !strings.HasPrefix(token, "0x") {
		base = 10
	}
	if n, err := strconv.ParseUint(digits, base, 64); err == nil {
		if value := Integer(int64(n)); !strings.Contains(token, "u") {
			return value
		}
		return Value{Type: builtinTypes["unsigned long"], bits: n}
	}
	t := realLiteral
	if p.language == ir.Fortran {
		if t = doubleType; kind == "4" || kind == "" && !strings.Contains(token, "d") {
			t = builtinTypes["float"]
		}
	}
	x, err := strconv.ParseFloat(strings.Replace(strings.TrimRight(token, "fl"), "d", "e", 1), 8*int(t.Size))
	if err != nil {
		p.fail("cannot read the number %s: %v", token, errors.Unwrap(err))
	}
	return realValue(x, t)
}

// postfix = primary { "(" subscripts ")" | "[" subscript "]" | ( "%" | "." | "->" ) name }
func (p *parser) postfix(x *node) *node {
	for {
		switch fortran := p.language == ir.Fortran; {
		case p.token == "(" && !fortran && x.kind != name:
			p.fail("this frame is C: write a[i][j]")
		case p.take("("):
			list := p.subscripts(")")
			if fortran {
				x = &node{kind: subscript, operands: append([]*node{x}, list...)}
			} else {
				x = &node{kind: call, text: x.text, operands: list}
			}
		case p.take("["):
			list := p.subscripts("]")
			if x.kind == subscript {
				x.operands = append(x.operands, list...)
			} else {
				x = &node{kind: subscript, operands: append([]*node{x}, list...)}
			}
		case fortran && p.take("%") || p.take(".") || p.take("->"):
			if !isName(p.token) {
				p.fail("expected the name of a component")
			}
			x = &node{kind: member, text: p.token, operands: []*node{x}}
			p.next()
		default:
			return x
		}
	}
}

// subscripts = subscript { "," subscript }, where subscript = expression | [ low ] ":" [ high ] [ ":" step ]
func (p *parser) subscripts(closing string) (list []*node) {
	optional := func() *node {
		if p.token == ":" || p.token == "," || p.token == closing {
			return nil
		}
		return p.nested(p.expression)
	}
	for more := true; more; more = p.take(",") {
		x := optional()
		if p.take(":") {
			if x = (&node{kind: section, operands: []*node{x, optional(), nil}}); p.take(":") {
				x.operands[2] = optional()
			}
		} else if x == nil {
			p.fail("expected a subscript")
		}
		list = append(list, x)
	}
	p.expect(closing)
	return list
}

// IsName reports whether the expression is one variable.
func (e *Expr) IsName() bool { return e.root.kind == name }

// Names returns the variables that the expression needs.
func (e *Expr) Names() (names []string) {
	var walk func(x *node)
	walk = func(x *node) {
		if x == nil {
			return
		}
		operands := x.operands
		if x.kind == name {
			names = append(names, x.text)
		} else if x.kind == subscript && e.language == ir.Fortran && functions[strings.ToLower(operands[0].text)] != nil {
			operands = operands[1:]
		}
		for _, operand := range operands {
			walk(operand)
		}
	}
	walk(e.root)
	return names
}
