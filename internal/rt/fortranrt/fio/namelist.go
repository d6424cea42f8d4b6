package fio

import (
	"bytes"
	"iter"
	"strconv"
	"strings"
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

func (s *Statement) writeNamelist() {
	r := s.firstRecord()
	// An internal file with one record takes the whole group on it.
	newLine := func() {
		if s.Internal == nil || s.Internal.Records > 1 {
			r.advance()
		}
	}
	quote := delimiters[s.option("delim")]
	if s.option("delim") == "" {
		quote = delimiters["QUOTE"]
	}
	r.putString("&" + strings.ToUpper(s.Group))
	for _, m := range s.Members {
		newLine()
		r.putString(" " + strings.ToUpper(m.Name) + "=")
		for it, count := range m.runs() {
			field := listField(s.modes, it, quote)
			if it.Type == Integer || it.Type == Complex || it.Type == Real && count > 1 {
				width := len(field)
				if field = bytes.TrimLeft(field, " "); it.Type != Complex {
					field = append(field, bytes.Repeat([]byte(" "), width-len(field))...)
				}
			}
			if count > 1 {
				r.putString(" " + strconv.Itoa(count) + "*")
			}
			r.put(field)
			if it.Type != Character || quote != nil { // a bare string would seem to hold it
				r.put([]byte{s.modes.Separator()})
			}
		}
	}
	newLine()
	r.putString(" /")
	r.advance()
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
