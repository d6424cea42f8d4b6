package check

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"swsim/internal/diag/report"
)

const (
	// maxBroken is how many files with errors the summary names.
	maxBroken = 10
)

// WriteSummary prints the verdicts of a report as a table, with their totals.
func (result *Result) WriteSummary(w io.Writer, r *report.Report) error {
	table := bufio.NewWriter(w)
	if len(r.Findings)+r.Silenced+r.Accepted > 0 {
		fmt.Fprintln(table)
	}
	isLoop := map[report.Region]bool{}
	for _, loop := range result.Loops {
		isLoop[loop] = true
	}
	var regions, loops []report.Region
	for _, region := range r.Regions {
		if isLoop[region] {
			loops = append(loops, region)
		} else {
			regions = append(regions, region)
		}
	}
	if len(regions) > 0 || len(loops) == 0 {
		writeTable(table, "region", regions, false)
	}
	if len(loops) > 0 {
		fmt.Fprintln(table)
		writeTable(table, "loop", loops, true)
	}
	if n := len(result.Broken); n > 0 {
		fmt.Fprintf(table, "\n%s did not compile in full, which costs only the regions that are unchecked:\n", report.Count(n, "file"))
		for _, reason := range result.Broken[:min(n, maxBroken)] {
			fmt.Fprintf(table, "  %s\n", report.Printable(reason))
		}
		if n > maxBroken {
			fmt.Fprintf(table, "  and %d more\n", n-maxBroken)
		}
	}
	return table.Flush()
}

func writeTable(w io.Writer, noun string, rows []report.Region, areLoops bool) {
	var cells [][3]string
	counts := map[report.Verdict]int{}
	if len(rows) > 0 {
		cells = append(cells, [3]string{noun, "routine", "verdict"})
	}
	for _, row := range rows {
		counts[row.Verdict]++
		reason := row.Reason
		if len(rows) > 1 || areLoops { // the note on a loop has the rest
			reason = cmp.Or(row.Brief, reason)
		}
		verdict := string(row.Verdict)
		if reason != "" {
			verdict += ": " + reason
		}
		cells = append(cells, [3]string{report.Printable(row.Pos.FileLine()), report.Printable(row.Routine), report.Printable(verdict)})
	}
	writeColumns(w, cells)
	var totals []string
	for _, verdict := range []report.Verdict{report.Proved, report.Clean, report.Accepted, report.HasFindings, report.Unchecked} {
		if n := counts[verdict]; n > 0 {
			totals = append(totals, fmt.Sprint(n, " ", strings.Replace(string(verdict), "findings", "with findings", 1)))
		}
	}
	fmt.Fprintln(w, strings.TrimSuffix(fmt.Sprintf("swsim: %s: %s", report.Count(len(rows), noun), strings.Join(totals, ", ")), ": "))
}

// writeColumns pads by the width on a screen, which text/tabwriter does not know.
func writeColumns(w io.Writer, rows [][3]string) {
	var first, second int
	for _, row := range rows {
		first, second = max(first, runewidth.StringWidth(row[0])), max(second, runewidth.StringWidth(row[1]))
	}
	for _, row := range rows {
		fmt.Fprintf(w, "%s  %s  %s\n", runewidth.FillRight(row[0], first), runewidth.FillRight(row[1], second), row[2])
	}
}
