package cpp

import (
	"cmp"
	"strconv"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// An evaluator works out the C expression of an #if.
type evaluator struct {
	*Reader
	text    string // the unread part
	depth   int
	skipped int // inside this many operands that are not evaluated
	problem string
}

func (r *Reader) evaluate(text string, pos source.Pos) bool {
	e := &evaluator{Reader: r, text: r.expandText(text, pos)}
	value := e.choice()
	if rest := strings.TrimSpace(e.text); rest != "" {
		e.fail("unexpected " + strconv.Quote(rest))
	}
	if e.problem != "" && !r.stopped {
		r.diags.Errorf(diag.Compile, pos, "cannot evaluate this condition: %s", e.problem)
	}
	return value != 0 && e.problem == ""
}

func (e *evaluator) fail(problem string) {
	e.problem, e.text = cmp.Or(e.problem, problem), ""
}

func (e *evaluator) accept(token string) (found bool) {
	e.text, found = strings.CutPrefix(strings.TrimLeft(e.text, " \t"), token)
	return found
}

func (e *evaluator) expect(token string) {
	if !e.accept(token) {
		e.fail("expected " + token)
	}
}

// nested evaluates a part of the expression. Dividing by zero is no error in one that is skipped.
func (e *evaluator) nested(skip bool, part func() int64) int64 {
	if e.depth >= MaxMacroDepth {
		e.fail("it nests deeper than the limit of " + strconv.Itoa(MaxMacroDepth))
		return 0
	}
	e.depth++
	e.skipped += int(truth(skip))
	value := part()
	e.skipped -= int(truth(skip))
	e.depth--
	return value
}

// choice = binary [ "?" choice ":" choice ]
func (e *evaluator) choice() int64 {
	test := e.binary(1)
	if !e.accept("?") {
		return test
	}
	yes := e.nested(test == 0, e.choice)
	e.expect(":")
	if no := e.nested(test != 0, e.choice); test == 0 {
		return no
	}
	return yes
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

type operator struct {
	token      string
	precedence int
	apply      func(x, y int64) int64
}

// operators has each token before those that are a prefix of it.
var operators = []operator{
	{"||", 1, func(x, y int64) int64 { return truth(x != 0 || y != 0) }},
	{"&&", 2, func(x, y int64) int64 { return truth(x != 0 && y != 0) }},
	{"|", 3, func(x, y int64) int64 { return x | y }},
	{"^", 4, func(x, y int64) int64 { return x ^ y }},
	{"&", 5, func(x, y int64) int64 { return x & y }},
	{"==", 6, func(x, y int64) int64 { return truth(x == y) }},
	{"!=", 6, func(x, y int64) int64 { return truth(x != y) }},
	{"<<", 8, func(x, y int64) int64 { return x << uint64(y) }},
	{">>", 8, func(x, y int64) int64 { return x >> uint64(y) }},
	{"<=", 7, func(x, y int64) int64 { return truth(x <= y) }},
	{">=", 7, func(x, y int64) int64 { return truth(x >= y) }},
	{"<", 7, func(x, y int64) int64 { return truth(x < y) }},
	{">", 7, func(x, y int64) int64 { return truth(x > y) }},
	{"+", 9, func(x, y int64) int64 { return x + y }},
	{"-", 9, func(x, y int64) int64 { return x - y }},
	{"*", 10, func(x, y int64) int64 { return x * y }},
	{"/", 10, func(x, y int64) int64 { return x / y }},
	{"%", 10, func(x, y int64) int64 { return x % y }},
}

func (e *evaluator) peekOperator() operator {
	e.text = strings.TrimLeft(e.text, " \t")
	for _, op := range operators {
		if strings.HasPrefix(e.text, op.token) {
			return op
		}
	}
	return operator{}
}

// binary = unary { operator unary }
func (e *evaluator) binary(lowest int) int64 {
	x := e.unary()
	for op := e.peekOperator(); op.precedence >= lowest; op = e.peekOperator() {
		e.accept(op.token)
		decided := op.token == "||" && x != 0 || op.token == "&&" && x == 0
		y := e.nested(decided, func() int64 { return e.binary(op.precedence + 1) })
		if y != 0 || op.token != "/" && op.token != "%" {
			x = op.apply(x, y)
		} else if e.skipped == 0 {
			e.fail("division by zero")
		}
	}
	return x
}

// unary = ( "!" | "~" | "-" | "+" ) unary | "(" choice ")" | operand
func (e *evaluator) unary() int64 {
	switch {
	case e.accept("!"):
		return truth(e.nested(false, e.unary) == 0)
	case e.accept("~"):
		return ^e.nested(false, e.unary)
	case e.accept("-"):
		return -e.nested(false, e.unary)
	case e.accept("+"):
		return e.nested(false, e.unary)
	case e.accept("("):
		defer e.expect(")")
		return e.nested(false, e.choice)
	}
	return e.operand()
}

func (e *evaluator) word() string {
	e.text = strings.TrimLeft(e.text, " \t")
	n := 0
	for n < len(e.text) && (isNameStart(e.text[n]) || isDigit(e.text[n])) {
		n++
	}
	word := e.text[:n]
	if e.text = e.text[n:]; n == 0 {
		e.fail("expected a number or a name")
	}
	return word
}

// operand = number | name | "defined" name | "defined" "(" name ")"
func (e *evaluator) operand() int64 {
	word := e.word()
	if word == "defined" {
		if e.accept("(") {
			defer e.expect(")")
		}
		return truth(e.isDefined(e.word()))
	}
	if word == "" || !isDigit(word[0]) {
		return 0
	}
	value, err := strconv.ParseUint(strings.TrimRight(word, "uUlL"), 0, 64)
	if err != nil {
		e.fail(word + " is not an integer")
	}
	return int64(value)
}
