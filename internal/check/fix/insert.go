package fix

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"swsim/internal/host/lazy"
)

// An Insertion is a new directive, without its sentinel, that stands before a line or after it.
type Insertion struct {
	Line    int
	IsAfter bool
	Text    string
}

// mostIndent leaves room for a directive beside a loop that stands far to the right.
const mostIndent = 60

var oldSentinelPattern = lazy.Regexp(`(?im)^c\$(acc|omp)`)

// Insert returns the text of a file with new directives, and without some lines.
func Insert(text []byte, written Form, insertions []Insertion, removed []int) []byte {
	e := newEditor(text, written)
	ending := e.lineEnding()
	var result []byte
	number := 0
	for line := range bytes.Lines(text) {
		number++
		indent := string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
		add := func(isAfter bool) {
			for _, insertion := range insertions {
				if insertion.Line == number && insertion.IsAfter == isAfter {
					result = append(result, strings.Join(e.wrap(insertion.Text, indent), ending)+ending...)
				}
			}
		}
		add(false)
		if !slices.Contains(removed, number) {
			result = append(result, line...)
		}
		add(true)
	}
	return result
}

// wrap returns the lines of a directive.
func (e *editor) wrap(text, indent string) (lines []string) {
	indent = indent[:min(len(indent), mostIndent)]
	start, next, mark := indent+"!$acc ", indent+"!$acc&", "&"
	switch {
	case e.form == pragma:
		start, next, mark = indent+"#pragma acc ", indent+"   ", `\`
	case e.form == fixed && oldSentinelPattern().Match(e.text):
		start, next, mark = "c$acc ", "c$acc&", ""
	case e.form == fixed:
		start, next, mark = "!$acc ", "!$acc&", ""
	}
	columns := cmp.Or(e.columns, freeColumns)
	for len(start)+len(text) > columns {
		room := columns - len(start) - len(mark)
		cut := breakIn(text[:room])
		switch {
		case cut > 0:
			lines = append(lines, strings.TrimRight(start+strings.TrimRight(text[:cut], " ")+" "+mark, " "))
			start, text = next+" ", strings.TrimLeft(text[cut:], " ")
		case e.form == pragma: // C has no limit
			return append(lines, start+text)
		default: // in the middle of a word
			lines = append(lines, start+text[:room]+mark)
			start, text = next, text[room:]
		}
	}
	return append(lines, start+text)
}

// breakIn returns the best place to end a line that has room for text: between
// clauses, or else between items, or else between subscripts. It returns 0 if there is none.
func breakIn(text string) int {
	if i := strings.LastIndex(text, ") "); i > len(text)/2 {
		return i + 1
	}
	if i := strings.LastIndex(text, " "); i > 0 {
		return i
	}
	return strings.LastIndex(text[:len(text)-1], ",") + 1
}
