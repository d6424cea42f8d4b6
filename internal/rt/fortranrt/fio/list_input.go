package fio

import (
	"bytes"
	"errors"
	"strconv"
	"strings"

	"swsim/internal/rt/fortranrt/format"
)

// A listInput reads the values of a list-directed or namelist READ.
type listInput struct {
	*record
	value      listValue
	repeats    int64 // further items that take value
	afterValue bool  // a comma now would only end the last value
	ended      bool  // by a slash
}

type listValue struct {
	text         []byte
	null, quoted bool
}

func (s *Statement) startListInput() *listInput {
	s.modes.BlankZero = false
	return &listInput{record: s.firstRecord()}
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

// peek moves over blanks, ends of records and a namelist's comments, and returns what follows.
func (t *listInput) peek() byte {
	for {
		switch rest := t.rest(); {
		case len(rest) == 0 || rest[0] == '!' && t.Editing == Namelist:
			t.load()
		case isSpace(rest[0]):
			t.column++
		default:
			return rest[0]
		}
	}
}

func (t *listInput) isSeparator(c byte) bool { return c == t.modes.Separator() || c == ';' }

func (t *listInput) endsValue(c byte) bool {
	return isSpace(c) || t.isSeparator(c) || c == '/' || t.Editing == Namelist && (c == '!' || c == '&' || c == '$')
}

// skipSeparator moves over the comma that ends the last value.
func (t *listInput) skipSeparator() {
	if t.isSeparator(t.peek()) && t.afterValue {
		t.column++
	}
	t.afterValue = false
}

// scan reads the next value, with its repeat count.
func (t *listInput) scan(want Type) {
	t.skipSeparator()
	t.value, t.repeats, t.afterValue = listValue{null: true}, 1, true
	if t.ended = t.peek() == '/'; t.ended {
		return
	}
	rest := t.rest()
	if after := bytes.TrimLeft(rest, "0123456789"); len(after) < len(rest) && bytes.HasPrefix(after, []byte("*")) {
		digits := rest[:len(rest)-len(after)]
		if t.repeats, _ = strconv.ParseInt(string(digits), 10, 32); t.repeats == 0 {
			fail(badValue, "Zero repeat count in item %d of list input", t.items)
		}
		t.column += len(digits) + 1
	}
	switch rest = t.rest(); {
	case len(rest) == 0 || t.endsValue(rest[0]):
	case rest[0] == '\'' || rest[0] == '"':
		t.value = listValue{text: t.quoted(), quoted: true}
		t.needSeparator("Invalid string input in item %d")
	case rest[0] == '(' && want == Complex:
		t.value = listValue{text: t.complexText()}
		t.needSeparator("Bad complex value in item %d of list input")
	default:
		n := 0
		for n < len(rest) && !t.endsValue(rest[n]) {
			n++
		}
		t.column += n
		t.value = listValue{text: rest[:n]}
	}
}

// needSeparator fails if more text clings to the value that has just been read.
func (t *listInput) needSeparator(message string) {
	if rest := t.rest(); len(rest) > 0 && !t.endsValue(rest[0]) {
		fail(badValue, message, t.items)
	}
}

// complexText reads a complex value, each of whose parts may be "nan(...)", and drops its last parenthesis.
func (t *listInput) complexText() []byte {
	text := t.upTo(')')
	for closed := 1; closed <= 2 && bytes.Count(text, []byte("(")) > closed; closed++ {
		text = append(append(text, ')'), t.upTo(')')...)
	}
	return text
}

// upTo reads through the next closer, over as many records as it takes, and returns what came before it.
func (t *listInput) upTo(closer byte) (text []byte) {
	for {
		before, _, found := bytes.Cut(t.rest(), []byte{closer})
		if text = append(text, before...); found {
			t.column += len(before) + 1
			return text
		}
		checkRecordSize(int64(len(text)))
		t.load()
	}
}

func (t *listInput) quoted() (text []byte) {
	quote := t.rest()[0]
	for {
		t.column++
		if text = append(text, t.upTo(quote)...); !bytes.HasPrefix(t.rest(), []byte{quote}) {
			return text
		}
		text = append(text, quote)
	}
}

func (t *listInput) item(it Item) {
	if t.repeats == 0 && !t.ended {
		t.scan(it.Type)
	}
	if t.repeats--; !t.ended && !t.value.null {
		t.store(it)
	}
}

func (t *listInput) store(it Item) {
	text, ok := t.value.text, !t.value.quoted
	switch it.Type {
	case Character:
		Assign(it.Data, text)
	case Integer:
		n, err := t.modes.ReadInteger(text, 10, len(it.Data))
		if errors.Is(err, strconv.ErrRange) {
			fail(badValue, "Integer overflow while reading item %d", t.items)
		} else if err != nil || !ok {
			fail(badValue, "Bad integer for item %d in list input", t.items)
		}
		it.SetInteger(n)
	case Logical:
		value, isLogical := format.ReadLogical(text)
		if !isLogical || !ok {
			fail(badValue, "Bad logical value while reading item %d", t.items)
		}
		it.SetInteger(Truth(value))
	case Real:
		if !ok || !t.storeReal(it, text) {
			fail(badValue, "Bad real number in item %d of list input", t.items)
		}
	case Complex:
		inner, open := bytes.CutPrefix(text, []byte("("))
		first, second, _ := bytes.Cut(inner, []byte{t.modes.Separator()})
		if re, im := it.parts(); !ok || !open || !t.storeReal(re, first) || !t.storeReal(im, second) {
			fail(badValue, "Bad complex value in item %d of list input", t.items)
		}
	}
}

func (t *listInput) storeReal(it Item, text []byte) bool {
	// A field of a format may lack its digits, and a value in a list may not.
	word := strings.ToUpper(strings.TrimLeft(string(text), " \t+-"))
	word = strings.TrimPrefix(word, string(t.modes.Point()))
	return word != "" && strings.ContainsAny(word[:1], "0123456789IN") && it.readReal(t.modes, text, 0)
}

// end lets a child statement take the separator after its last value, which may be the end of the record.
func (t *listInput) end() {
	if t.Parent == nil {
		return
	}
	rest := bytes.TrimLeft(t.rest(), " \t\r")
	t.isSpent = len(rest) == 0
	if len(rest) > 0 && t.isSeparator(rest[0]) {
		t.column = len(t.text) - len(rest) + 1
	}
}
