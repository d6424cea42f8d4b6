package port

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"swsim/internal/diag/profile"
	"swsim/internal/diag/report"
)

// Share returns the row's share of the time before the port, or "-" if it has not been timed.
func (r *Result) Share(row Row) string {
	if row.Before == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*row.Before/r.Before)
}

// Gain returns how many times as fast the row's directive makes it, or "" if it has none.
func (r Row) Gain() string {
	if r.Directive == "" {
		return ""
	}
	return fmt.Sprintf("%.1fx", r.Before/r.After)
}

// Details returns the sentences that follow a row's directive or reason.
func (r Row) Details() (list []string) {
	if r.Directive != "" && r.Limit == "" {
		list = append(list, fmt.Sprintf("takes %d KB of LDM, and fits at every size", (r.LDM+1023)>>10))
	}
	if r.Limit != "" {
		list = append(list, fmt.Sprintf("takes %d KB of LDM, and fits while %s", (r.LDM+1023)>>10, r.Limit))
	}
	if len(r.Conditions) > 0 {
		list = append(list, "provided that "+strings.Join(r.Conditions, ", and "))
	}
	if len(r.Assumed) > 0 {
		list = append(list, "estimated for "+strings.Join(r.Assumed, ", "))
	}
	if r.Outcome == Withheld {
		list = append(list, "not written, since "+r.Reason)
	}
	if r.Outcome == Improved && r.Reason == "" {
		list = append(list, "replaces the directives of its region")
	}
	if r.Outcome == Improved && r.Reason != "" {
		list = append(list, "replaces directives that have a finding, so the gain is over the MPE: "+r.Reason)
	}
	if r.Remedy != "" {
		list = append(list, "fix: "+r.Remedy)
	}
	return list
}

// Heading returns the sentence that says what the figures are.
func (r *Result) Heading() string {
	return fmt.Sprintf("Times on the %s, %s. They are estimates from a model, %s.", r.Chip.Name, r.Basis, profile.Caveat(r.Chip))
}

// Summary returns the totals as one line.
func (r *Result) Summary() string {
	counts := map[Outcome]int{}
	for _, row := range r.Rows {
		counts[row.Outcome]++
	}
	var totals []string
	for _, outcome := range []Outcome{Ported, Improved, Withheld, Kept, Short, Blocked, Unreached} {
		if counts[outcome] > 0 {
			totals = append(totals, fmt.Sprint(counts[outcome], " ", outcome))
		}
	}
	text := strings.TrimSuffix(report.Count(len(r.Rows), "loop")+": "+strings.Join(totals, ", "), ": ")
	if r.After < r.Before {
		text += fmt.Sprintf("; the estimated time falls from %s to %s, which is %.1f times as fast",
			profile.Time(r.Chip, int64(r.Before)), profile.Time(r.Chip, int64(r.After)), r.Before/r.After)
	}
	return text
}

// Offered returns the rows that have a directive.
func (r *Result) Offered() []Row {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row.Directive == "" })
}

// LeftAlone returns the other rows, without the minor ones.
func (r *Result) LeftAlone() []Row {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row.Directive != "" || row.IsMinor })
}

// WriteText prints the tables.
func (r *Result) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, r.Heading())
	for _, remark := range r.Remarks {
		fmt.Fprintln(out, "note:", report.Printable(remark))
	}
	r.writeTable(out, "estimated gain and directive", r.Offered())
	r.writeTable(out, "why it is left alone", r.LeftAlone())
	fmt.Fprintf(out, "\nswsim: %s\n", r.Summary())
	return out.Flush()
}

func (r *Result) writeTable(out io.Writer, last string, rows []Row) {
	if len(rows) == 0 {
		return
	}
	place := func(row Row) string { return report.Printable(row.Pos.FileLine() + " in " + row.Routine) }
	width := 0
	for _, row := range rows {
		width = max(width, runewidth.StringWidth(place(row)))
	}
	fmt.Fprintf(out, "\n%6s  %s  %s\n", "share", runewidth.FillRight("loop", width), last)
	for _, row := range rows {
		text := row.Reason
		if row.Directive != "" {
			text = fmt.Sprintf("%-6s %s", row.Gain(), row.Directive)
		}
		fmt.Fprintf(out, "%6s  %s  %s\n", r.Share(row), runewidth.FillRight(place(row), width), report.Printable(text))
		for _, detail := range row.Details() {
			fmt.Fprintf(out, "%10s%s\n", "", report.Printable(detail))
		}
	}
}

type jsonLoop struct {
	File       string   `json:"file"`
	Line       int32    `json:"line"`
	Routine    string   `json:"routine"`
	Outcome    Outcome  `json:"outcome"`
	Before     int64    `json:"estimatedCyclesBefore"`
	After      int64    `json:"estimatedCyclesAfter"`
	Directive  string   `json:"directive,omitempty"`
	LDM        int64    `json:"ldmBytes,omitempty"`
	Limit      string   `json:"fitsWhile,omitempty"`
	Conditions []string `json:"conditions,omitempty"`
	Assumed    []string `json:"assumedSizes,omitempty"`
	Reason     string   `json:"reason,omitempty"`
	Remedy     string   `json:"fix,omitempty"`
}

// WriteJSON prints all the rows, with the diff of the Edits.
func (r *Result) WriteJSON(w io.Writer, diff string) error {
	loops := []jsonLoop{}
	for _, row := range r.Rows {
		loops = append(loops, jsonLoop{row.Pos.Filename(), row.Pos.Line, row.Routine, row.Outcome, int64(row.Before), int64(row.After),
			row.Directive, row.LDM, row.Limit, row.Conditions, row.Assumed, row.Reason, row.Remedy})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Version int        `json:"version"`
		Chip    string     `json:"chip"`
		Basis   string     `json:"basis"`
		Notes   []string   `json:"notes"`
		Before  int64      `json:"estimatedCyclesBefore"`
		After   int64      `json:"estimatedCyclesAfter"`
		Loops   []jsonLoop `json:"loops"`
		Diff    string     `json:"diff"`
	}{1, r.Chip.Name, r.Basis, append([]string{}, r.Remarks...), int64(r.Before), int64(r.After), loops, diff})
}
