package profile

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/mattn/go-runewidth"

	"swsim/cpe"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
)

// The most kernels that are shown in full, and the most rows of each table.
const maxKernels, maxRows = 8, 10

// scaled writes n with three figures and a prefix.
func scaled(n, base float64, units ...string) string {
	for ; n >= 999.5 && len(units) > 1; n /= base {
		units = units[1:]
	}
	return fmt.Sprintf("%.3g%s", n, units[0])
}

func count(n int64) string { return scaled(float64(n), 1000, "", "k", "M", "G", "T", "P") }

// Size writes some bytes.
func Size(n int64) string { return scaled(float64(n), 1024, " B", " KB", " MB", " GB", " TB", " PB") }

func percent(part, whole int64) string {
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(whole, 1)))
}

func (p *Profile) time(cycles int64) string { return Time(p.Chip, cycles) }

// Time writes some cycles of a chip in seconds, or a fraction of one.
func Time(chip cpe.Chip, cycles int64) string {
	return duration(float64(cycles) / chip.Hz)
}

func duration(seconds float64) string { return scaled(seconds*1e9, 1000, " ns", " µs", " ms", " s") }

// Caveat ends a sentence which says that the figures for a chip are estimates.
func Caveat(chip cpe.Chip) string {
	if chip.Pro {
		return "and are uncalibrated for this chip"
	}
	return "not measurements"
}

func where(pos source.Pos) string { return report.Printable(pos.FileLine()) }

// Heading says what the figures are.
func (p *Profile) Heading() string {
	return fmt.Sprintf("Profile for the %s. The figures are estimates from a model, %s.", p.Chip.Name, Caveat(p.Chip))
}

// Summary gives the time of the run.
func (p *Profile) Summary() string {
	if p.KernelsOnly {
		return fmt.Sprintf("The regions take %s on the inputs that were made up or set.", p.time(p.kernelCycles()))
	}
	text := fmt.Sprintf("The run takes %s, of which CPE code takes %s and the MPE's own code %s.",
		p.time(p.Cycles), percent(min(p.kernelCycles(), p.Cycles), p.Cycles), percent(p.MPECycles(), p.Cycles))
	if len(p.Kernels) == 0 {
		text = fmt.Sprintf("The run takes %s, and starts no CPE.", p.time(p.Cycles))
	}
	if p.Ranks > 1 {
		text += fmt.Sprintf(" Of its %d ranks, each figure is that of the slowest.", p.Ranks)
	}
	return text
}

// Write prints the profile: each kernel, slowest first, the MPE's code, and then the advice.
func (p *Profile) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s\n%s\n", p.Heading(), p.Summary())
	for i, k := range p.Kernels {
		if i <= maxKernels {
			fmt.Fprintln(out)
		}
		fmt.Fprintln(out, p.Title(k))
		if i < maxKernels {
			p.writeKernel(out, k)
		}
	}
	p.writeRoutines(out)
	if len(p.Kernels) == 0 {
		return out.Flush()
	}
	advice := p.Advice()
	if len(advice) == 0 {
		fmt.Fprintln(out, "\nThe model sees no change that would gain much.")
	} else {
		fmt.Fprintln(out, "\nWhat would gain most, with the estimated share of the CPE code's time:")
	}
	for _, a := range advice {
		fmt.Fprintf(out, "  %4s  %s: %s\n", percent(a.Cycles, p.kernelCycles()), where(a.Pos), report.Printable(a.Text))
	}
	return out.Flush()
}

// Title names a kernel, with its time.
func (p *Profile) Title(k *Kernel) string {
	what, launches := "kernel", "launches"
	if k.IsRegion {
		what = "region in"
	}
	if k.Launches == 1 {
		launches = "launch"
	}
	if k.Groups != 0 {
		launches += " on " + cpe.GroupList(k.Groups)
	}
	if p.Ranks > 1 {
		launches += fmt.Sprint(" on rank ", k.Rank)
	}
	return fmt.Sprintf("%s: %s %s: %s cycles (%s) in %s %s", where(k.Pos), what, report.Printable(k.Name), count(k.Elapsed()), p.time(k.Elapsed()), count(k.Launches), launches)
}

func (p *Profile) writeKernel(out io.Writer, k *Kernel) {
	total := k.Total()
	var parts []string
	for _, part := range k.Parts() {
		parts = append(parts, fmt.Sprintf("%s %.0f%%", part.Name, 100*part.Share))
	}
	fmt.Fprintf(out, "  %s\n  time: %s\n", k.Verdict(p.Chip), strings.Join(parts, ", "))
	fmt.Fprintf(out, "  traffic: %s transfers of %s; %s direct loads, %s direct stores\n", count(total.Transfers), Size(total.Bytes), count(total.Loads), count(total.Stores))
	fmt.Fprintf(out, "  peak LDM: %d of %d bytes\n", k.PeakLDM, p.Chip.LDMSize)
	writeLines(out, k, total.Cycles())
	writeFlows(out, k)
	writeBalance(out, k)
}

func newTable(out io.Writer, heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "\n%s\n", heading)
	return table
}

func writeLines(out io.Writer, k *Kernel, total int64) {
	lines := slices.SortedFunc(maps.Values(k.Lines), func(a, b *Line) int {
		return cmp.Or(cmp.Compare(b.Cycles(), a.Cycles()), source.Compare(a.Pos, b.Pos))
	})
	table := newTable(out, "share\tcycles/CPE\twaiting\tloads\tstores\ttransfers\tbytes\t  line")
	for i, l := range lines[:min(len(lines), maxRows)] {
		if i > 0 && l.Cycles() < total/200 {
			break
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t  %s  %s\n", percent(l.Cycles(), total), count(l.Cycles()/k.width()), percent(l.DataWait+l.CoreWait, l.Cycles()),
			count(l.Loads), count(l.Stores), count(l.Transfers), Size(l.Bytes), where(l.Pos), excerpt(l.Pos))
	}
	table.Flush()
}

func writeFlows(out io.Writer, k *Kernel) {
	if len(k.Flows) == 0 {
		return
	}
	routes := slices.SortedFunc(maps.Keys(k.Flows), func(a, b Route) int {
		return cmp.Or(cmp.Compare(k.Flows[b].Cycles, k.Flows[a].Cycles), comparePlaces(a.Place, b.Place), cmp.Compare(a.Kind, b.Kind))
	})
	table := newTable(out, "transfers\tbytes\teach\tblock\tcycles/CPE\t  what")
	for _, route := range routes[:min(len(routes), maxRows)] {
		f := k.Flows[route]
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t  %s  %s\n", count(f.Count), Size(f.Bytes), Size(f.Bytes/f.Count), Size(f.Bytes/f.Blocks), count(f.Cycles/k.width()),
			where(route.Line), report.Printable(strings.TrimSpace(route.Kind+" "+route.Variable)))
	}
	table.Flush()
}

func writeBalance(out io.Writer, k *Kernel) {
	most := max(slices.Max(k.Work[:]), 1)
	fmt.Fprintln(out, "\n  work of each CPE, as a percentage of the busiest's:")
	for row := range slices.Chunk(k.Work[:], cpe.Side) {
		fmt.Fprint(out, "  ")
		for _, work := range row {
			fmt.Fprintf(out, " %3d", (100*work+most/2)/most)
		}
		fmt.Fprintln(out)
	}
}

// excerpt returns the start of a source line.
func excerpt(pos source.Pos) string {
	const width = 50
	if !pos.IsValid() {
		return ""
	}
	return runewidth.Truncate(report.Printable(strings.Join(strings.Fields(pos.File.Line(int(pos.Line))), " ")), width, "…")
}

// A Row is a line in the table of the MPE's code: a routine, or a nest of the last one.
type Row struct {
	Pos               source.Pos
	Share, Time, Text string
	IsNest            bool
}

// MPERows returns the routines and nests that matter.
func (p *Profile) MPERows() (rows []Row) {
	const maxNests = 4
	least := max(p.Cycles/200, 1)
	for _, routine := range p.Routines[:min(len(p.Routines), maxRows)] {
		if routine.Cycles >= least {
			rows = append(rows, Row{routine.Pos, percent(routine.Cycles, p.Cycles), p.time(routine.Cycles), report.Printable(routine.Name), false})
		}
		for _, nest := range routine.Nests[:min(len(routine.Nests), maxNests)] {
			if nest.Cycles >= least {
				rows = append(rows, Row{nest.Pos, percent(nest.Cycles, p.Cycles), p.time(nest.Cycles), excerpt(nest.Pos), true})
			}
		}
	}
	return rows
}

func (p *Profile) writeRoutines(out io.Writer) {
	rows := p.MPERows()
	if len(rows) == 0 {
		return
	}
	table := newTable(out, "share\ttime\t  the MPE's routines, without their callees, and their loops")
	for _, row := range rows {
		if row.IsNest {
			fmt.Fprintf(table, "%s\t%s\t    %s  %s\n", row.Share, row.Time, where(row.Pos), row.Text)
		} else {
			fmt.Fprintf(table, "%s\t%s\t  %s\n", row.Share, row.Time, row.Text)
		}
	}
	table.Flush()
	if slices.ContainsFunc(rows, func(row Row) bool { return row.IsNest }) && p.MPECycles() > p.kernelCycles()/4 {
		fmt.Fprintln(out, "  swsim port tries directives on these loops.")
	}
}
