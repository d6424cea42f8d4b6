package fio

import (
	"bytes"
	"slices"

	"swsim/internal/rt/fortranrt/format"
)

// A listOutput is a list-directed WRITE.
type listOutput struct {
	*record
	afterBareString bool
}

func integerWidth(size int) int {
	switch size {
	case 1:
		return len("-128")
	case 2:
		return len("-32768")
	case 4:
		return len("-2147483648")
	}
	return len("-9223372036854775808")
}

var delimiters = map[string][]byte{"APOSTROPHE": []byte("'"), "QUOTE": []byte(`"`)}

// listField returns a value as a list shows it. A string gets the given quote, which may be empty.
func listField(modes format.Modes, it Item, quote []byte) []byte {
	switch it.Type {
	case Integer:
		return modes.Integer(it.Int(), integerWidth(len(it.Data)), format.Absent)
	case Logical:
		return format.Logical(it.bits() != 0, 1)
	case Real:
		return modes.ListReal(it.real())
	case Complex:
		re, im := it.parts()
		text := modes.ListComplex(re.real(), im.real())
		return append(format.Blanks(2*format.DefaultReal(len(re.Data)).W+len("(,)")-len(text)), text...)
	}
	if quote == nil {
		return it.Data
	}
	return slices.Concat(quote, bytes.ReplaceAll(it.Data, quote, slices.Concat(quote, quote)), quote)
}

func (t *listOutput) item(it Item) {
	var quote []byte
	if it.Type == Character {
		quote = delimiters[t.option("delim")]
	}
	isBareString := it.Type == Character && quote == nil
	if !isBareString || !t.afterBareString {
		t.putString(" ")
	}
	t.afterBareString = isBareString
	t.put(listField(t.modes, it, quote))
}

func (t *listOutput) end() { t.finish(false) }
