// Package format is Fortran's FORMAT language: it parses a format, walks it
// descriptor by descriptor, and converts single values to and from their fields.
// It knows nothing of units and records. Where the standard leaves a choice, it
// makes gfortran's.
package format

import (
	"fmt"
	"strings"
)

// Limits, well above real use.
const (
	MaxNesting = 100
	MaxNumber  = 1 << 24 // of a width or a count of digits
)

// A Kind is the letters of an edit descriptor, in capitals.
type Kind string

// The kinds that have no letters of their own.
const (
	Literal Kind = "'"
	group   Kind = "("
)

// Absent stands for a number that a descriptor leaves out.
const Absent = -1

// A Descriptor is one edit descriptor.
type Descriptor struct {
	Kind    Kind
	W, D, E int    // W is also the number of X, T, TL, TR and P
	Text    string // of a Literal or DT
	Values  []int  // of DT
	IsData  bool

	repeat int
	items  []Descriptor // of a group
}

// A Format is a parsed format.
type Format struct {
	items     []Descriptor
	reversion int // the item that a further record starts with
}

// An Error is a fault in a format, worded as iomsg= gets it.
type Error string

func (e Error) Error() string { return string(e) }

// unlimited is the repeat count of *( ).
const unlimited = 1<<31 - 1

type parser struct {
	text string
	i    int
	err  error
}

// Parse parses a format. What follows its closing parenthesis is ignored.
func Parse(text string) (*Format, error) {
	p := &parser{text: text}
	if !p.accept('(') {
		p.fail("Missing initial left parenthesis in format")
	}
	f := &Format{items: p.list(1)}
	if p.err != nil {
		return nil, p.err
	}
	for i, d := range f.items {
		if d.Kind == group {
			f.reversion = i
		}
	}
	return f, nil
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = Error(fmt.Sprintf(format, args...))
	}
	p.i = len(p.text)
}

// peek returns the next byte that is no blank, in capitals, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.i < len(p.text); p.i++ {
		if c := p.text[p.i]; c != ' ' && c != '\t' {
			return upper(c)
		}
	}
	return 0
}

func upper(c byte) byte {
	if 'a' <= c && c <= 'z' {
		return c - 'a' + 'A'
	}
	return c
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (p *parser) accept(c byte) bool {
	found := p.peek() == c
	if found {
		p.i++
	}
	return found
}

func (p *parser) number(limit int) int {
	if !isDigit(p.peek()) {
		return Absent
	}
	n := 0
	for isDigit(p.peek()) {
		n = n*10 + int(p.text[p.i]-'0')
		if p.i++; n > limit {
			p.fail("Number above the limit of %d in format", limit)
		}
	}
	return n
}

// list = { item | "," } ")"
func (p *parser) list(depth int) (items []Descriptor) {
	if depth > MaxNesting {
		p.fail("Parentheses nest deeper than the limit of %d in format", MaxNesting)
	}
	for p.err == nil && !p.accept(')') {
		if !p.accept(',') {
			items = append(items, p.item(depth))
		}
	}
	return items
}

// item = [ count ] ( "(" list | descriptor ) | [ sign ] number "P" | count "H" text | string
func (p *parser) item(depth int) Descriptor {
	d := Descriptor{W: Absent, D: Absent, E: Absent, repeat: 1}
	negative := p.accept('-')
	signed := negative || p.accept('+')
	count := p.number(unlimited)
	if count == Absent && p.accept('*') {
		count = unlimited
	}
	switch c := p.peek(); {
	case c == 'P' && count != Absent && count <= MaxNumber:
		p.i++
		if d.Kind, d.W = "P", count; negative {
			d.W = -count
		}
	case signed:
		p.fail("Expected P edit descriptor in format")
	case c == 'X':
		p.i++
		if d.Kind, d.W = "TR", count; count == Absent {
			d.W = 1
		}
	case count == 0:
		p.fail("Zero repeat count in format")
	case c == 'H' && count != Absent && count < len(p.text)-p.i:
		d.Kind, d.Text = Literal, p.text[p.i+1:p.i+1+count]
		p.i += 1 + count
	case c == '(':
		p.i++
		d.Kind, d.repeat, d.items = group, max(count, 1), p.list(depth+1)
	case c == '\'' || c == '"':
		d.Kind, d.repeat, d.Text = Literal, max(count, 1), p.quoted()
	default:
		d.repeat = max(count, 1)
		p.descriptor(&d)
	}
	return d
}

func (p *parser) quoted() string {
	quote, start := p.text[p.i:p.i+1], p.i
	for strings.HasPrefix(p.text[p.i:], quote) {
		n := strings.Index(p.text[p.i+1:], quote)
		if n < 0 {
			p.fail("Unterminated character constant in format")
			return ""
		}
		p.i += n + 2
	}
	return strings.ReplaceAll(p.text[start+1:p.i-1], quote+quote, quote)
}

// kinds has each kind before those that are a prefix of it.
var kinds = strings.Fields("BN BZ DC DP DT EN ES RC RD RN RP RU RZ SP SS TL TR A B D E F G I L O S T Z / : $")

func (p *parser) kind() Kind {
	start := p.i
	for _, k := range kinds {
		if p.i = start; p.accept(k[0]) && (len(k) == 1 || p.accept(k[1])) {
			return Kind(k)
		}
	}
	if p.i = start; p.i == len(p.text) {
		p.fail("Unexpected end of format string")
	} else {
		p.fail("Unexpected element %q in format", p.text[p.i])
	}
	return ""
}

// descriptor = kind [ width [ "." digits [ "E" digits ] ] ]
func (p *parser) descriptor(d *Descriptor) {
	switch d.Kind = p.kind(); d.Kind {
	case "T", "TL", "TR":
		if d.W = p.number(MaxNumber); d.W == Absent || d.W == 0 && d.Kind == "T" {
			p.fail("Positive width required with T descriptor")
		}
	case "DT":
		p.definedType(d)
	case "A", "L":
		d.IsData, d.W = true, p.number(MaxNumber)
	case "I", "B", "O", "Z", "F", "D", "E", "EN", "ES", "G":
		d.IsData, d.W = true, p.number(MaxNumber)
		if d.W != Absent && p.accept('.') {
			if d.D = p.number(MaxNumber); d.D == Absent {
				p.fail("Nonnegative width required in format")
			}
		}
		if d.D == Absent && d.W != Absent && d.IsReal() && (d.Kind != "G" || d.W != 0) {
			p.fail("Period required in format specifier")
		}
		if (d.Kind[0] == 'E' || d.Kind == "G") && d.D != Absent && p.accept('E') {
			if d.E = p.number(MaxNumber); d.E == Absent {
				p.fail("Positive exponent width required in format")
			}
		}
	}
}

// definedType = [ string ] [ "(" [ sign ] number { "," [ sign ] number } ")" ]
func (p *parser) definedType(d *Descriptor) {
	d.IsData = true
	if c := p.peek(); c == '\'' || c == '"' {
		d.Text = p.quoted()
	}
	if !p.accept('(') {
		return
	}
	for more := true; more; more = p.accept(',') {
		sign := 1
		if !p.accept('+') && p.accept('-') {
			sign = -1
		}
		n := p.number(unlimited)
		if n == Absent {
			p.fail("Integer required in DT(v_list)")
		}
		d.Values = append(d.Values, sign*n)
	}
	if !p.accept(')') {
		p.fail("Expected right parenthesis after DT(v_list)")
	}
}

// IsReal reports whether d can edit a real number.
func (d *Descriptor) IsReal() bool {
	return d.IsData && d.Kind != "DT" && strings.IndexByte("FDEG", d.Kind[0]) >= 0
}

// Base returns the base in which d edits the bits of a value, or 0 if it does not.
func (d *Descriptor) Base() int {
	switch d.Kind {
	case "B":
		return 2
	case "O":
		return 8
	case "Z":
		return 16
	}
	return 0
}
