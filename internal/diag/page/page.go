// Package page renders a report as one HTML file, with no script and nothing to fetch.
//
// A Page is plain data. Only the template writes markup, so text from a source or a log stays text.
package page

import (
	"bufio"
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mattn/go-runewidth"

	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
)

// A Page is a whole report.
type Page struct {
	Title    string
	Sections []Section
}

// A Section has any of its parts, in this order.
type Section struct {
	Heading string
	Text    []string
	Figures []Figure
	Table   *Table
	Cards   []Card
	Listing string
}

// A Table has a heading for each column.
type Table struct {
	Columns []string
	Rows    [][]string
}

// A Tone is a colour of the style sheet.
type Tone string

const (
	Plain   Tone = "plain"
	Bad     Tone = "bad"
	Doubt   Tone = "doubt"
	Good    Tone = "good"
	Work    Tone = "work"
	Data    Tone = "data"
	Unknown Tone = "unknown"
)

// A Card is one finding, kernel, loop or failure, beside the source that it concerns.
type Card struct {
	Tone     Tone
	Label    string
	Place    string
	Title    string
	Lists    []List
	Figures  []Figure
	Excerpts []Excerpt
	Wide     []Figure // below the rest
}

// A List is some sentences, with a heading or none.
type List struct {
	Heading string
	Items   []string
}

// A Mark is a remark on a source line.
type Mark struct {
	Pos  source.Pos
	Tone Tone
	Text string
}

// An Excerpt is some lines of a file.
type Excerpt struct {
	File  string
	Lines []Line
}

// A Line is one of those.
type Line struct {
	Number     int
	Text       string
	FollowsGap bool
	Tone       Tone
	Marks      []Mark
}

const (
	contextLines = 4
	maxLineWidth = 240
)

// Annotate returns the lines around some marks, file by file.
func Annotate(marks []Mark) (excerpts []Excerpt) {
	marks = slices.DeleteFunc(slices.Clone(marks), func(m Mark) bool { return !m.Pos.IsValid() || m.Pos.Line == 0 })
	for len(marks) > 0 {
		file := marks[0].Pos.File
		byLine := map[int][]Mark{}
		var rest []Mark
		for _, m := range marks {
			if m.Pos.Filename() == file.Name {
				byLine[int(m.Pos.Line)] = append(byLine[int(m.Pos.Line)], m)
			} else {
				rest = append(rest, m)
			}
		}
		excerpts = append(excerpts, excerptOf(file, byLine))
		marks = rest
	}
	return excerpts
}

func excerptOf(file *source.File, byLine map[int][]Mark) Excerpt {
	e := Excerpt{File: file.Name}
	last := 0
	for _, marked := range slices.Sorted(maps.Keys(byLine)) {
		end := max(min(marked+contextLines, len(file.Lines())), marked)
		for number := max(marked-contextLines, last+1); number <= end; number++ {
			text := runewidth.Truncate(strings.ReplaceAll(file.Line(number), "\t", "        "), maxLineWidth, "…")
			line := Line{Number: number, Text: text, FollowsGap: last > 0 && number > last+1, Marks: byLine[number]}
			if len(line.Marks) > 0 {
				line.Tone = line.Marks[0].Tone
			}
			e.Lines = append(e.Lines, line)
			last = number
		}
	}
	return e
}

//go:embed page.html
var pageText string

var pageTemplate = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"text": report.Printable, "lines": func(text string) []string { return strings.Split(text, "\n") }}
	return template.Must(template.New("page").Funcs(functions).Parse(pageText))
})

// Write renders the page.
func (p *Page) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	return cmp.Or(pageTemplate().Execute(out, p), out.Flush())
}
