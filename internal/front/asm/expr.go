package asm

import (
	"strconv"
	"strings"

	"swsim/internal/front/fold"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// A value is what an expression comes to: a number, perhaps added to the address of a symbol.
type value struct {
	symbol string
	number int64
}

// maxNesting bounds parentheses and signs, and macros that use macros.
const maxNesting = 100

var tokenPattern = lazy.Regexp(`[\w.$]+|<<|>>|[<>=!]=|\S`)

// levels holds the binary operators of the GNU assembler, from the loosest to the tightest.
var levels = []map[string]ir.Op{
	{"==": ir.Eq, "!=": ir.Ne, "<": ir.Lt, "<=": ir.Le, ">": ir.Gt, ">=": ir.Ge},
	{"+": ir.Add, "-": ir.Sub},
	{"|": ir.Or, "&": ir.And, "^": ir.Xor},
	{"*": ir.Mul, "/": ir.Div, "%": ir.Rem, "<<": ir.Shl, ">>": ir.Shr},
}

type evaluator struct {
	statement *statement
	text      string
	constants map[string]int64
	tokens    []string
	depth     int
}

// evaluate computes an expression in s. constants holds the names that .equ has defined.
func (s *statement) evaluate(text string, constants map[string]int64) value {
	e := &evaluator{statement: s, text: text, constants: constants, tokens: tokenPattern().FindAllString(text, -1)}
	result := e.binary(0)
	if len(e.tokens) > 0 {
		panic(e.malformed())
	}
	return result
}

// number is evaluate for an expression that may not hold an address.
func (s *statement) number(text string, constants map[string]int64) int64 {
	v := s.evaluate(text, constants)
	if v.symbol != "" {
		panic(s.errorf("'%s' is not a register or a number, in '%s'", text, s.text))
	}
	return v.number
}

func (e *evaluator) malformed() *Error {
	return e.statement.errorf("cannot evaluate '%s', in '%s'", e.text, e.statement.text)
}

func (e *evaluator) next() string {
	if len(e.tokens) == 0 {
		panic(e.malformed())
	}
	token := e.tokens[0]
	e.tokens = e.tokens[1:]
	return token
}

func (e *evaluator) binary(level int) value {
	if level == len(levels) {
		return e.operand()
	}
	x := e.binary(level + 1)
	for len(e.tokens) > 0 {
		op, isOperator := levels[level][e.tokens[0]]
		if !isOperator {
			break
		}
		e.next()
		x = e.apply(op, x, e.binary(level+1))
	}
	return x
}

func (e *evaluator) apply(op ir.Op, x, y value) value {
	if op == ir.Add && x.symbol == "" {
		x, y = y, x
	}
	result := fold.Binary(op, ir.Int64(x.number), ir.Int64(y.number))
	if result == nil || y.symbol != "" || x.symbol != "" && op != ir.Add && op != ir.Sub {
		panic(e.malformed())
	}
	number := int64(result.Bits)
	if op.IsComparison() {
		number = -number // true is all ones
	}
	return value{x.symbol, number}
}

func (e *evaluator) operand() value {
	e.depth++
	defer func() { e.depth-- }()
	if e.depth > maxNesting {
		panic(e.statement.errorf("an expression is nested more than %d deep", maxNesting))
	}
	switch token := e.next(); {
	case token == "+":
		return e.operand()
	case token == "-":
		return e.apply(ir.Sub, value{}, e.operand())
	case token == "~":
		return e.apply(ir.Xor, e.operand(), value{number: -1})
	case token == "(":
		inner := e.binary(0)
		if e.next() != ")" {
			panic(e.malformed())
		}
		return inner
	case token[0] >= '0' && token[0] <= '9':
		number, err := strconv.ParseUint(token, 0, 64)
		if err != nil {
			panic(e.malformed())
		}
		return value{number: int64(number)}
	case namePattern().FindString(strings.ReplaceAll(token, "$", "_")) == "":
		panic(e.malformed())
	default:
		if number, isConstant := e.constants[token]; isConstant {
			return value{number: number}
		}
		return value{symbol: token}
	}
}
