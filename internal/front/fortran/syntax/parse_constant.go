package syntax

import (
	"strconv"
	"strings"
)

var bozBases = map[byte]int{'b': 2, 'o': 8, 'z': 16, 'x': 16}

func isQuote(c byte) bool { return c == '\'' || c == '"' }

// constant parses a literal other than a complex one, or returns nil.
func (p *parser) constant() Expr {
	at, c := p.at(), p.peek()
	switch {
	case isDigit(c) || c == '.' && isDigit(p.byteAt(p.i+1)):
		return p.number()
	case isQuote(c):
		return p.stringLit(at, nil)
	case p.accept(".true."):
		return &LogicalLit{at, true, p.kindSuffix()}
	case p.accept(".false."):
		return &LogicalLit{at, false, p.kindSuffix()}
	}
	end := p.nameEnd(p.i)
	switch {
	case end == p.i || !isQuote(p.byteAt(end)):
	case end == p.i+1 && bozBases[c] != 0:
		p.i++
		return p.boz(at, bozBases[c], p.quoted())
	case p.code[end-1] == '_':
		kind := &Name{at, p.code[p.i : end-1], p.text[p.i : end-1]}
		p.i = end
		return p.stringLit(at, kind)
	}
	return nil
}

// number = digits [ "." [ digits ] ] [ exponent ] [ "_" kind ] | digits "H" text | digits "_" string
func (p *parser) number() Expr {
	at, start := p.at(), p.i
	end := p.digitsEnd(start)
	digits := p.code[start:end]
	if p.byteAt(end) == 'h' && p.byteAt(end+1) == masked {
		return p.hollerith(digits)
	}
	if p.byteAt(end) == '_' && isQuote(p.byteAt(end+1)) {
		p.i = end + 1
		return p.stringLit(at, &IntLit{At: at, Digits: digits})
	}
	if p.byteAt(end) == '.' && p.dotted(end) == "" {
		end = p.digitsEnd(end + 1)
	}
	text, exponent := p.code[start:end], byte(0)
	if c := p.byteAt(end); c == 'e' || c == 'd' || c == 'q' {
		first := end + 1
		if sign := p.byteAt(first); sign == '+' || sign == '-' {
			first++
		}
		if last := p.digitsEnd(first); last > first {
			text, exponent, end = text+"e"+p.code[end+1:last], c, last
		}
	}
	if p.moveTo(end); text == digits {
		return &IntLit{at, digits, p.kindSuffix()}
	}
	return &RealLit{at, text, exponent, p.kindSuffix()}
}

func (p *parser) hollerith(count string) Expr {
	at, start := p.at(), p.i+len(count)+1
	n, _ := strconv.Atoi(count)
	if n > len(p.code)-start {
		p.failAt(p.i, "this Hollerith constant has fewer than %d characters", n)
	}
	p.moveTo(start + n)
	return &StringLit{At: at, Value: p.text[start : start+n], Hollerith: true}
}

func (p *parser) kindSuffix() Expr {
	if !p.accept("_") {
		return nil
	}
	if at := p.at(); isDigit(p.peek()) {
		return &IntLit{At: at, Digits: p.digits()}
	}
	return p.name()
}

// quoted returns the value of the string that comes next.
func (p *parser) quoted() string {
	quote, end := p.code[p.i:p.i+1], p.i
	for p.byteAt(end) == quote[0] {
		n := strings.Index(p.code[end+1:], quote)
		if n < 0 {
			p.failAt(p.i, "this string has no closing quote")
		}
		end += n + 2
	}
	value := strings.ReplaceAll(p.text[p.i+1:end-1], quote+quote, quote)
	p.moveTo(end)
	return value
}

// stringLit = string [ "(" subscript ")" ] | string base letter
func (p *parser) stringLit(at At, kind Expr) Expr {
	x := &StringLit{At: at, Value: p.quoted(), Kind: kind}
	if base := bozBases[p.peek()]; base != 0 && isQuote(p.code[p.i-1]) && p.nameEnd(p.i) == p.i+1 {
		p.moveTo(p.i + 1)
		return p.boz(at, base, x.Value)
	}
	if p.peek() == '(' {
		return &Apply{at, x, p.arguments()}
	}
	return x
}

func (p *parser) boz(at At, base int, digits string) Expr {
	digits = strings.ToLower(strings.ReplaceAll(digits, " ", ""))
	if digits == "" || strings.Trim(digits, "0123456789abcdef"[:base]) != "" {
		p.failAt(p.i-1, "%q is not a number in base %d", digits, base)
	}
	return &BOZLit{at, base, digits}
}
