package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/lazy"
)

const (
	tabWidth = 8
	// excerptReach is how much of a long line is shown on each side of the caret.
	excerptReach = 160
)

// Select Graphic Rendition parameters.
const (
	bold  = "1"
	green = "1;32"
)

var severityColors = [...]string{diag.Error: "1;31", diag.Warning: "1;35", diag.Note: "1;36"}

// Printable returns s with nothing in it that could steer a terminal, and
// nothing that is not UTF-8.
func Printable(s string) string {
	return strings.Map(func(c rune) rune {
		switch {
		case c == '\t' || c == '\n':
			return ' '
		case unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c):
			return unicode.ReplacementChar
		}
		return c
	}, s)
}

type textWriter struct {
	*bufio.Writer
	color bool
	width int
}

// Wrap breaks text at spaces into lines of a width, unless that is 0. Each further line starts with indent.
func Wrap(text, indent string, width int) string {
	var out strings.Builder
	column := 0
	for i, word := range strings.Split(text, " ") {
		length := runewidth.StringWidth(graphicRendition().ReplaceAllString(word, ""))
		if i > 0 && width > 0 && column+1+length > width && column > len(indent) {
			out.WriteString("\n" + indent)
			column = len(indent)
		} else if i > 0 {
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += length
	}
	return out.String()
}

var graphicRendition = lazy.Regexp("\x1b\\[[0-9;]*m")

func (w textWriter) line(text string) {
	if w.width > 0 {
		text = Wrap(text, "    ", w.width)
	}
	fmt.Fprintln(w, text)
}

func (w textWriter) paint(color, s string) string {
	if !w.color {
		return s
	}
	return "\x1b[" + color + "m" + s + "\x1b[0m"
}

func (r *Report) writeText(out io.Writer, color bool) error {
	err := r.WriteFindings(out, color)
	if summary := r.Summary(); summary != "" && err == nil {
		_, err = fmt.Fprintf(out, "swsim: %s\n", summary)
	}
	return err
}

// WriteFindings writes the findings as Text does, without the summary.
func (r *Report) WriteFindings(out io.Writer, color bool) error {
	w := textWriter{bufio.NewWriter(out), color, r.Width}
	for _, f := range r.Findings {
		if f.Printed {
			continue
		}
		w.located(f.Pos, f.Severity, fmt.Sprintf("%s [%s]", f.Message, f.Code))
		for _, other := range f.Related {
			w.located(other.Pos, diag.Note, other.Message)
		}
		for _, line := range f.Notes() {
			w.line("  " + line)
		}
		fmt.Fprintln(w)
	}
	return w.Flush()
}

func (w textWriter) located(pos source.Pos, severity diag.Severity, message string) {
	place := pos.String()
	switch {
	case !pos.IsValid():
		place = "swsim"
	case pos.Line == 0:
		place = pos.Filename()
	}
	w.line(w.paint(bold, Printable(place)+":") + " " + w.paint(severityColors[severity], severity.String()+":") + " " + Printable(message))
	before, after := splitLine(pos)
	if strings.TrimSpace(before+after) == "" {
		return
	}
	before, column := expandTabs(before, 0)
	after, _ = expandTabs(after, column)
	if column > excerptReach {
		before = runewidth.TruncateLeft(before, column-excerptReach, "...")
	}
	after = runewidth.Truncate(after, excerptReach, "...")
	number := fmt.Sprintf("%5d", pos.Line)
	fmt.Fprintf(w, "%s | %s%s\n", number, before, after)
	fmt.Fprintf(w, "%*s | %*s%s\n", len(number), "", runewidth.StringWidth(before), "", w.paint(green, "^"))
}

// splitLine cuts the line of pos at its column.
func splitLine(pos source.Pos) (before, after string) {
	if !pos.IsValid() {
		return "", ""
	}
	line := pos.File.Line(int(pos.Line))
	cut := min(max(int(pos.Col)-1, 0), len(line))
	return line[:cut], line[cut:]
}

// expandTabs returns s as it shows from a column, and the column after it.
func expandTabs(s string, column int) (string, int) {
	var shown strings.Builder
	for i, part := range strings.Split(s, "\t") {
		part = Printable(part)
		if i > 0 {
			part = strings.Repeat(" ", tabWidth-column%tabWidth) + part
		}
		shown.WriteString(part)
		column += runewidth.StringWidth(part)
	}
	return shown.String(), column
}

// Notes returns the lines that follow the places of f.
func (f Finding) Notes() []string {
	var lines []string
	for _, detail := range f.Details {
		lines = append(lines, strings.Split(detail, "\n")...)
	}
	var cores []string
	if f.CPEs != 0 {
		cores = append(cores, numbered("CPE", cpeNumbers(f.CPEs)))
	}
	if f.Groups != 0 {
		cores = append(cores, numbered("group", cpeNumbers(uint64(f.Groups))))
	}
	if len(f.Ranks) > 0 {
		cores = append(cores, numbered("rank", f.Ranks))
	}
	if len(cores) > 0 {
		lines = append(lines, "on "+strings.Join(cores, " of "))
	}
	if f.Fix != "" {
		lines = append(lines, "fix: "+f.Fix)
	}
	if len(f.Witness) > 0 {
		lines = append(lines, "reproduce with: "+ShellWords(f.Witness...))
	}
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return lines
}

// numbered writes sorted numbers as "CPEs 0-7, 9".
func numbered(noun string, numbers []int) string {
	var runs []string
	for first := 0; first < len(numbers); {
		last := first
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		if last-first < 2 {
			last = first
			runs = append(runs, fmt.Sprint(numbers[first]))
		} else {
			runs = append(runs, fmt.Sprintf("%d-%d", numbers[first], numbers[last]))
		}
		first = last + 1
	}
	return plural(noun, len(numbers)) + " " + strings.Join(runs, ", ")
}

func plural(noun string, n int) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string { return fmt.Sprint(n, " ", plural(noun, n)) }

// Summary counts the findings, or is "" if there is none.
func (r *Report) Summary() string {
	var counts [diag.Note + 1]int
	for _, f := range r.Findings {
		counts[f.Severity]++
	}
	var parts []string
	add := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", what))
		}
	}
	for severity, n := range counts {
		add(n, plural(diag.Severity(severity).String(), n))
	}
	add(r.Dropped, fmt.Sprintf("more past the limit of %d findings", diag.MaxFindings))
	add(r.Silenced, "silenced by comments")
	add(r.Accepted, "in the baseline")
	add(r.Unsure, "of them matched only by the statement: write the baseline again, so that it tells new accesses from known ones")
	return strings.Join(parts, ", ")
}

var plainWord = lazy.Regexp(`^[\pL\pN_%+,./:=@-]+$`)

// ShellWords joins words so that a shell splits them again as they were.
func ShellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord().MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
