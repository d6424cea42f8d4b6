package c

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"swsim/internal/front/c/syntax"
	"swsim/internal/front/c/types"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

func (c *compiler) literal(e *syntax.Literal) operand {
	switch e.Kind {
	case syntax.StringLiteral:
		return c.stringLiteral(e)
	case syntax.CharLiteral:
		return c.charLiteral(e)
	}
	text := strings.ToLower(e.Text)
	if i := strings.IndexAny(text, "ij"); i >= 0 {
		x := c.number(text[:i]+text[i+1:], e)
		return operand{typ: types.ComplexOf(x.typ), lanes: []ir.Expr{ir.Zero(x.typ.Scalar()), x.expr()}}
	}
	return c.number(text, e)
}

func (c *compiler) number(text string, e *syntax.Literal) operand {
	if isHex := strings.HasPrefix(text, "0x"); strings.ContainsAny(text, ".p") || !isHex && strings.Contains(text, "e") {
		return c.floatLiteral(text, e)
	}
	digits := strings.TrimRight(text, "ul")
	suffix := text[len(digits):]
	n, err := strconv.ParseUint(digits, 0, 64)
	if errors.Is(err, strconv.ErrRange) {
		panic(c.errorf(e.Pos, "integer literal is too large for any integer type"))
	} else if err != nil || len(suffix) > 3 || strings.Contains(digits, "_") {
		panic(c.errorf(e.Pos, "invalid number '%s'", e.Text))
	}
	unsigned, longs := strings.Contains(suffix, "u"), strings.Count(suffix, "l")
	t := types.ULong
	switch {
	case longs == 0 && !unsigned && n <= math.MaxInt32:
		t = types.Int
	case longs == 0 && (unsigned || digits[0] == '0') && n <= math.MaxUint32:
		t = types.UInt
	case longs < 2 && !unsigned && n <= math.MaxInt64:
		t = types.Long
	case !unsigned && n <= math.MaxInt64:
		t = types.LongLong
	case longs == 2:
		t = types.ULongLong
	}
	return intConst(t, int64(n))
}

func (c *compiler) floatLiteral(text string, e *syntax.Literal) operand {
	t := types.Double
	switch last := len(text) - 1; text[last] {
	case 'f':
		t, text = types.Float, text[:last]
	case 'l':
		t, text = types.LongDouble, text[:last]
		c.noteLongDouble(e.Pos)
	case 'd':
		text = text[:last]
	}
	x, err := strconv.ParseFloat(text, int(8*t.Size()))
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		panic(c.errorf(e.Pos, "invalid number '%s'", e.Text))
	}
	return scalar(t, ir.Float(t.Scalar(), x))
}

var escape = lazy.Regexp(`^\\([0-7]{1,3}|x[[:xdigit:]]+|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)

// characters decodes a string or character constant to bytes, or if it is wide to code points.
func characters(e *syntax.Literal) (codes []uint32, wide bool) {
	open := strings.IndexAny(e.Text, `"'`)
	text, wide := e.Text[open+1:len(e.Text)-1], open == 1
	for text != "" {
		code, size := uint64(text[0]), 1
		if code != '\\' || len(text) == 1 {
			if wide {
				r, n := utf8.DecodeRuneInString(text)
				code, size = uint64(r), n
			}
		} else if m := escape().FindString(text); m == "" {
			code, size = uint64(text[1]), 2
			if i := strings.IndexByte("abefnrtv", text[1]); i >= 0 {
				code = uint64("\a\b\x1b\f\n\r\t\v"[i])
			}
		} else if size = len(m); m[1] <= '7' {
			code, _ = strconv.ParseUint(m[1:], 8, 32)
		} else if code, _ = strconv.ParseUint(m[2:], 16, 32); m[1] != 'x' && !wide {
			text = string(rune(code)) + text[size:]
			continue
		}
		codes, text = append(codes, uint32(code)), text[size:]
	}
	return codes, wide
}

func (c *compiler) charLiteral(e *syntax.Literal) operand {
	codes, wide := characters(e)
	switch {
	case len(codes) == 0:
		panic(c.errorf(e.Pos, "empty character constant"))
	case wide:
		return intConst(types.Int, int64(codes[len(codes)-1]))
	case len(codes) == 1:
		return intConst(types.Int, int64(int8(codes[0])))
	}
	var n int64
	for _, code := range codes {
		n = n<<8 | int64(byte(code))
	}
	return intConst(types.Int, n)
}

// stringData returns the type and bytes of a string, with its terminator.
func stringData(e *syntax.Literal) (t *types.Type, data []byte) {
	codes, wide := characters(e)
	elem := types.Char
	if wide {
		elem = types.Int
	}
	for _, code := range append(codes, 0) {
		data = append(data, littleEndian(uint64(code), elem.Size())...)
	}
	return types.ArrayOf(elem, ir.Int64(int64(len(codes)+1))), data
}

func (c *compiler) stringLiteral(e *syntax.Literal) operand {
	t, data := stringData(e)
	return c.constantData(t, data, e.At)
}

// constantData returns a read-only object that starts with data.
func (c *compiler) constantData(t *types.Type, data []byte, at syntax.At) operand {
	key := t.String() + string(data)
	e := c.strings[key]
	if e == nil {
		e = c.newUnnamed(t, at)
		e.global.ReadOnly, e.global.Init = true, []ir.Chunk{{Data: slices.Clip(data)}}
		c.strings[key] = e
	}
	return c.unnamedOperand(e, t, at)
}

// newUnnamed returns static storage that has no name in the source.
func (c *compiler) newUnnamed(t *types.Type, at syntax.At) *entity {
	e := c.newEntity(c.uniqueName(".literal"), ir.Internal)
	e.global = &ir.Global{Name: e.name, Pos: at.Pos, Size: t.Size(), Align: max(t.Align(), 8)}
	e.global.Members = []*ir.Var{{Role: ir.Constant, Pos: at.Pos, Storage: ir.Static, Global: e.global}}
	return e
}

func (c *compiler) unnamedOperand(e *entity, t *types.Type, at syntax.At) operand {
	v := e.global.Members[0]
	c.shape(v, t, 0)
	c.useStatic(&symbol{entity: e, v: v})
	return varPlace(v, t, at.Pos)
}
