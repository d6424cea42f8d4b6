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
func size(n int64) string  { return scaled(float64(n), 1024, " B", " KB", " MB", " GB", " TB", " PB") }

func percent(part, whole int64) string {
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(whole, 1)))
}

func (p *Profile) time(cycles int64) string { return Time(p.Chip, cycles) }

// Time writes some cycles of a chip in seconds, or a fraction of one.
func Time(chip cpe.Chip, cycles int64) string {
	return scaled(float64(cycles)/chip.Hz*1e9, 1000, " ns", " µs", " ms", " s")
}

// Caveat ends a sentence which says that the figures for a chip are estimates.
func Caveat(chip cpe.Chip) string {
	if chip.Pro {
		return "and are uncalibrated for this chip"
	}
	return "not measurements"
}

func where(pos source.Pos) string { return report.Printable(pos.FileLine()) }

// Write prints the profile: each kernel, slowest first, and then the advice.
func (p *Profile) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "Profile for the %s. The figures are estimates from a model, %s.\n", p.Chip.Name, Caveat(p.Chip))
	if len(p.Kernels) == 0 {
		fmt.Fprintf(out, "The run takes %s, and starts no CPE.\n", p.time(p.Cycles))
		return out.Flush()
	}
	fmt.Fprintf(out, "The run takes %s, of which CPE code takes %s.\n", p.time(p.Cycles), percent(min(p.kernelCycles(), p.Cycles), p.Cycles))
	kernels := slices.SortedStableFunc(slices.Values(p.Kernels), func(a, b *Kernel) int { return cmp.Compare(b.Elapsed(), a.Elapsed()) })
	for i, k := range kernels {
		if i <= maxKernels {
			fmt.Fprintln(out)
		}
		if p.writeHeading(out, k); i < maxKernels {
			p.writeKernel(out, k)
		}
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

func (p *Profile) writeHeading(out io.Writer, k *Kernel) {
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
	fmt.Fprintf(out, "%s: %s %s: %s cycles (%s) in %s %s\n", where(k.Pos), what, report.Printable(k.Name), count(k.Elapsed()), p.time(k.Elapsed()), count(k.Launches), launches)
}

func (p *Profile) writeKernel(out io.Writer, k *Kernel) {
	total, all := k.Total(), k.Elapsed()*k.width()
	idle := max(0, k.Cycles*k.width()-total.Cycles()) + total.CoreWait
	fmt.Fprintf(out, "  time: computing %s, direct main memory %s, waiting for data %s, waiting for other CPEs %s, launching %s\n",
		percent(total.Compute, all), percent(total.Stalls(), all), percent(total.DataWait, all), percent(idle, all), percent(k.launchCycles(), k.Elapsed()))
	fmt.Fprintf(out, "  traffic: %s transfers of %s; %s direct loads, %s direct stores\n", count(total.Transfers), size(total.Bytes), count(total.Loads), count(total.Stores))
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
		var text []rune
		if l.Pos.IsValid() {
			text = []rune(strings.Join(strings.Fields(l.Pos.File.Line(int(l.Pos.Line))), " "))
		}
		if limit := 50; len(text) > limit {
			text = append(text[:limit-1], '…')
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t  %s  %s\n", percent(l.Cycles(), total), count(l.Cycles()/k.width()), percent(l.DataWait+l.CoreWait, l.Cycles()),
			count(l.Loads), count(l.Stores), count(l.Transfers), size(l.Bytes), where(l.Pos), report.Printable(string(text)))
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
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t  %s  %s\n", count(f.Count), size(f.Bytes), size(f.Bytes/f.Count), size(f.Bytes/f.Blocks), count(f.Cycles/k.width()),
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
