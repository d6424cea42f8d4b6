package fio

import (
	"bytes"
	"errors"
	"strconv"

	"swsim/internal/rt/fortranrt/format"
)

const (
	// maxIdleSteps bounds the descriptors between two items, which repeat counts can make endless.
	maxIdleSteps   = 1 << 22
	maxKeptFormats = 1024
)

// A formatted transfer is driven by a format.
type formatted struct {
	*record
	cursor  *format.Cursor
	stay    bool               // the record goes on in the next statement
	pending *format.Descriptor // a data descriptor that has been reached and not used
	dollar  bool               // a $ has been met, so the format reverts within the record
}

func (s *Statement) startFormatted() transfer {
	formats := s.system.formats
	f := formats[s.Format]
	if f == nil {
		var err error
		if f, err = format.Parse(s.Format); err != nil {
			fail(badFormat, "%v", err)
		}
		if len(formats) >= maxKeptFormats {
			clear(formats)
		}
		formats[s.Format] = f
	}
	return &formatted{record: s.firstRecord(), cursor: f.Start(), stay: s.Options["advance"] == "NO" || s.Parent != nil}
}

// nextData obeys the format up to its next data descriptor. When no item is
// left, it stops early at a colon or at the end.
func (t *formatted) nextData(hasItem bool) *format.Descriptor {
	if d := t.pending; d != nil {
		t.pending = nil
		return d
	}
	reverted := false
	for range maxIdleSteps {
		switch d := t.cursor.Next(); {
		case !hasItem && (d == nil || d.Kind == ":"):
			return nil
		case d == nil && reverted:
			fail(badFormat, "Insufficient data descriptors in format after reversion")
		case d == nil:
			reverted = true
			if t.cursor.Revert(); !t.dollar {
				t.advance()
			}
		case d.IsData:
			return d
		default:
			t.control(d)
		}
	}
	fail(badFormat, "More than the limit of %d descriptors between two items in format", maxIdleSteps)
	return nil
}

func (t *formatted) control(d *format.Descriptor) {
	switch d.Kind {
	case format.Literal:
		if !t.writing {
			fail(badFormat, "Constant string in input format")
		}
		t.putString(d.Text)
	case "TR":
		t.column += d.W
	case "TL":
		t.column = max(t.margin, t.childStart, t.column-d.W)
	case "T":
		t.column = max(t.margin, t.childStart) + d.W - 1
	case "/":
		t.advance()
	case "$":
		t.stay, t.dollar = t.stay || t.writing, t.writing
	default:
		t.modes.Apply(d)
	}
}

func (t *formatted) end() {
	t.nextData(false)
	if t.stay && t.Parent == nil && t.writing && t.column > len(t.text) {
		t.put(nil)
	}
	t.finish(t.stay)
}

func (t *formatted) item(it Item) {
	if it.Type == Complex {
		re, im := it.parts()
		t.item(re)
		t.item(im)
		return
	}
	d := *t.nextData(true)
	if d.Kind == "G" && it.Type != Real {
		d.Kind, d.D = map[Type]format.Kind{Integer: "I", Logical: "L", Character: "A"}[it.Type], format.Absent
	}
	switch {
	case d.Kind == "DT":
		fail(badFormat, "Expected CLASS or DERIVED for item %d in formatted transfer, got %v", t.items, it.Type)
	case d.Kind == "I":
		t.require(Integer, it)
	case d.IsReal():
		t.require(Real, it)
	case d.Kind == "L" && it.Type != Integer:
		t.require(Logical, it)
	}
	if d.W == format.Absent && (d.Kind == "I" || d.Base() != 0) {
		d.W = integerWidth(len(it.Data)) + 1
	}
	if t.writing {
		t.write(it, &d)
	} else {
		t.read(it, &d)
	}
}

func (t *formatted) require(want Type, it Item) {
	if it.Type != want {
		fail(badFormat, "Expected %v for item %d in formatted transfer, got %v", want, t.items, it.Type)
	}
}

func (t *formatted) write(it Item, d *format.Descriptor) {
	switch {
	case d.Kind == "A":
		t.putLines(format.Character(it.Data, d.W))
	case d.Kind == "I":
		t.put(t.modes.Integer(it.Int(), d.W, d.D))
	case d.Kind == "L":
		if d.W == format.Absent {
			d.W = 2
		}
		t.put(format.Logical(it.bits() != 0, d.W))
	case d.IsReal():
		field, err := t.modes.Real(it.real(), *d)
		if err != nil {
			fail(badFormat, "%v", err)
		}
		t.put(field)
	default:
		t.put(format.Bits(it.Data, d))
	}
}

// putLines writes a string. In a stream file each newline in it starts a record, from which tabs then count.
func (t *formatted) putLines(text []byte) {
	for t.unit != nil && t.unit.isStream() {
		line, rest, found := bytes.Cut(text, []byte("\n"))
		if !found {
			break
		}
		t.put(line)
		t.advance()
		text = rest
	}
	t.put(text)
}

func (t *formatted) read(it Item, d *format.Descriptor) {
	if d.Kind == "A" && d.W == format.Absent {
		d.W = len(it.Data)
	} else if d.W <= 0 {
		fail(badFormat, "Positive width required in format")
	}
	field, short := t.field(d)
	if short && t.option("pad") == "NO" {
		fail(EndOfRecord, "End of record")
	}
	switch {
	case d.Kind == "A":
		Assign(it.Data, field[min(max(d.W-len(it.Data), 0), len(field)):])
	case short && t.stay && len(field) == 0:
	case d.Kind == "L":
		value, ok := format.ReadLogical(field)
		if !ok {
			fail(badValue, "Bad logical value")
		}
		it.SetInteger(Truth(value))
	case d.IsReal():
		if !it.readReal(t.modes, field, d.D) {
			fail(badValue, "Bad value during floating point read")
		}
	default:
		t.readInteger(it, field, d)
	}
	if short && t.stay {
		fail(EndOfRecord, "End of record")
	}
}

func (t *formatted) readInteger(it Item, field []byte, d *format.Descriptor) {
	base := 10
	if d.Kind != "I" {
		base = d.Base()
	}
	n, err := t.modes.ReadInteger(field, base, min(len(it.Data), 8))
	if errors.Is(err, strconv.ErrRange) {
		fail(overflow, "Value overflowed during integer read")
	} else if err != nil {
		fail(badValue, "Bad value during integer read")
	}
	clear(it.Data)
	it.SetInteger(n)
}

// field takes the next input field, which a comma can end early unless it is a
// string. It reports whether the record ended first.
func (t *formatted) field(d *format.Descriptor) (field []byte, short bool) {
	rest := t.rest()
	field = rest[:min(d.W, len(rest))]
	if comma := bytes.IndexByte(field, t.modes.Separator()); comma >= 0 && d.Kind != "A" {
		t.column += comma + 1
		return field[:comma], false
	}
	t.column += d.W
	t.transferred += int64(len(field))
	return field, len(field) < d.W
}
