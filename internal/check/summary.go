package check

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"swsim/internal/report"
)

const (
	// maxBroken is how many files with errors the summary names.
	maxBroken = 10
	// maxConditions is how many conditions a row shows, in a table of several.
	maxConditions = 3
)

// WriteSummary prints the verdicts of a report as a table, with their totals.
func (result *Result) WriteSummary(w io.Writer, r *report.Report) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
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
		writeTable(table, "region", regions)
	}
	if len(loops) > 0 {
		fmt.Fprintln(table)
		writeTable(table, "loop", loops)
	}
	if n := len(result.Broken); n > 0 {
		fmt.Fprintf(table, "\n%s did not compile in full, which costs only the regions that are unchecked:\n", count(n, "file"))
		for _, reason := range result.Broken[:min(n, maxBroken)] {
			fmt.Fprintf(table, "  %s\n", report.Printable(reason))
		}
		if n > maxBroken {
			fmt.Fprintf(table, "  and %d more\n", n-maxBroken)
		}
	}
	return table.Flush()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func writeTable(w io.Writer, noun string, rows []report.Region) {
	counts := map[report.Verdict]int{}
	if len(rows) > 0 {
		fmt.Fprintf(w, "%s\troutine\tverdict\n", noun)
	}
	for _, row := range rows {
		counts[row.Verdict]++
		verdict := strings.TrimSuffix(string(row.Verdict)+": "+row.Reason, ": ")
		if parts := strings.Split(verdict, ", "); row.Verdict == report.Clean && len(parts) > maxConditions && !strings.Contains(verdict, ";") && len(rows) > 1 {
			verdict = strings.Join(parts[:maxConditions], ", ") + ", ..."
		}
		if noun == "loop" && row.Verdict != report.Unchecked {
			verdict = string(row.Verdict) + ": " + strings.Split(strings.Split(row.Reason, ":")[0], ",")[0] // its note has the rest
		}
		fmt.Fprintf(w, "%s\t%s\t%s\n", report.Printable(row.Pos.FileLine()), report.Printable(row.Routine), report.Printable(verdict))
	}
	var totals []string
	for _, verdict := range []report.Verdict{report.Proved, report.Clean, report.Accepted, report.HasFindings, report.Unchecked} {
		if n := counts[verdict]; n > 0 {
			totals = append(totals, fmt.Sprint(n, " ", strings.Replace(string(verdict), "findings", "with findings", 1)))
		}
	}
	fmt.Fprintln(w, strings.TrimSuffix(fmt.Sprintf("swsim: %s: %s", count(len(rows), noun), strings.Join(totals, ", ")), ": "))
}
