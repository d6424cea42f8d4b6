package fio

import (
	"bytes"
	"cmp"
	"iter"
	"strconv"
	"strings"

	"swsim/internal/rt/fortranrt/format"
)

// A Member is a variable of a namelist group, or a component of one.
type Member struct {
	Name string // in lower case: "cfg%n", "points(2)%x"
	Type Type
	Dims []Dim
	// Element returns the memory of the element that lies offset bytes from the first.
	Element func(offset int64) []byte
}

// A Dim is one dimension of a Member. Stride is in bytes.
type Dim struct{ Lower, Extent, Stride int64 }

// offsets yields where each element of an array lies, in array element order.
func offsets(base int64, dims []Dim) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		count := int64(1)
		for _, d := range dims {
			count *= d.Extent
		}
		for n := range count {
			offset := base
			for _, d := range dims {
				offset += n % d.Extent * d.Stride
				n /= d.Extent
			}
			if !yield(offset) {
				return
			}
		}
	}
}

// A namelistOutput is a namelist WRITE.
type namelistOutput struct {
	*record
	quote []byte // nil under delim='none'
}

func (s *Statement) writeNamelist() {
	t := namelistOutput{s.firstRecord(), delimiters[cmp.Or(s.option("delim"), "QUOTE")]}
	t.putString("&" + strings.ToUpper(s.Group))
	for _, m := range s.Members {
		t.member(m)
	}
	t.newLine()
	t.putString("/")
	t.advance()
}

// newLine starts a line with its blank. An internal file of one record takes the whole group on it.
func (t namelistOutput) newLine() {
	if t.Internal != nil && t.Internal.Records <= 1 {
		t.putString(" ")
	} else {
		t.advance()
	}
	t.putString(" ")
}

// member lays the values out as gfortran does: six to a line, where the name counts as one.
func (t namelistOutput) member(m *Member) {
	const perLine = 6
	t.newLine()
	t.putString(strings.ToUpper(m.Name) + "=")
	separator, onLine := []byte{t.modes.Separator()}, 1
	for it, count := range m.runs() {
		t.value(it, count)
		if it.Type != Character || t.quote != nil {
			t.put(separator)
		}
		if onLine++; it.Type == Complex {
			onLine++
		}
		if onLine >= perLine {
			if onLine = 0; t.quote == nil {
				t.put(separator)
			}
			t.newLine()
		}
	}
}

func (t namelistOutput) value(it Item, count int) {
	field := listField(t.modes, it, t.quote)
	if it.Type == Integer || it.Type == Complex || it.Type == Real && count > 1 {
		width := len(field)
		if field = bytes.TrimLeft(field, " "); it.Type != Complex {
			field = append(field, format.Blanks(width-len(field))...)
		}
	}
	if count > 1 {
		t.putString(" " + strconv.Itoa(count) + "*")
	}
	t.put(field)
}

// runs yields each run of equal elements, with its length.
func (m *Member) runs() iter.Seq2[Item, int] {
	return func(yield func(Item, int) bool) {
		var last []byte
		count := 0
		for offset := range offsets(0, m.Dims) {
			data := m.Element(offset)
			if count > 0 && !bytes.Equal(data, last) {
				if !yield(Item{m.Type, last}, count) {
					return
				}
				count = 0
			}
			last, count = data, count+1
		}
		if count > 0 {
			yield(Item{m.Type, last}, count)
		}
	}
}
