package page

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"swsim/cpe"
	"swsim/dma"
	"swsim/internal/diag/profile"
	"swsim/internal/diag/source"
	"swsim/internal/memory"
)

// The most kernels that get a card, and the most lines that it marks.
const maxKernels, maxMarks = 8, 8

// AddProfile adds where the time of a run goes.
func (p *Page) AddProfile(run *profile.Profile) {
	overview := Section{Heading: "Time", Text: []string{run.Heading(), run.Summary()}}
	for _, a := range run.Advice() {
		overview.Text = append(overview.Text, a.Pos.FileLine()+": "+a.Text+".")
	}
	kernels := run.Kernels[:min(len(run.Kernels), maxKernels)]
	if len(kernels) > 0 {
		overview.Figures = []Figure{roofline(run.Chip, kernels), launches(run, kernels)}
	}
	if rows := run.MPERows(); len(rows) > 0 {
		overview.Table = &Table{Columns: []string{"share", "time", "the MPE's routines and their loops", "place"}}
		for _, row := range rows {
			if row.IsNest {
				row.Text = "    " + row.Text
			}
			overview.Table.Rows = append(overview.Table.Rows, []string{row.Share, row.Time, row.Text, row.Pos.FileLine()})
		}
	}
	p.Sections = append(p.Sections, overview)
	if len(kernels) == 0 {
		return
	}
	section := Section{Heading: "Kernels"}
	for i, k := range kernels {
		section.Cards = append(section.Cards, kernelCard(run, k, i+1))
	}
	if rest := run.Kernels[len(kernels):]; len(rest) > 0 {
		section.Text = []string{fmt.Sprintf("These are the %d slowest of %d.", len(kernels), len(run.Kernels))}
	}
	p.Sections = append(p.Sections, section)
}

func kernelCard(run *profile.Profile, k *profile.Kernel, number int) Card {
	var parts []string
	for _, part := range k.Parts() {
		if part.Share >= 0.005 {
			parts = append(parts, fmt.Sprintf("%s %.0f%%", part.Name, 100*part.Share))
		}
	}
	card := Card{Tone: Work, Label: fmt.Sprint("kernel ", number), Place: run.Title(k), Title: k.Verdict(run.Chip), Lists: []List{{Items: parts}},
		Figures: []Figure{balance(k), ldmOf(run.Chip, k)}, Excerpts: Annotate(lineMarks(k)), Wide: []Figure{timeline(run.Chip, k)}}
	if k.Overflows {
		card.Tone = Bad
	}
	return card
}

func lineMarks(k *profile.Kernel) (marks []Mark) {
	lines := slices.SortedFunc(maps.Values(k.Lines), func(a, b *profile.Line) int {
		return cmp.Or(cmp.Compare(b.Cycles(), a.Cycles()), source.Compare(a.Pos, b.Pos))
	})
	total := k.Total()
	for _, l := range lines[:min(len(lines), maxMarks)] {
		share := 100 * float64(l.Cycles()) / float64(max(total.Cycles(), 1))
		mark := Mark{l.Pos, Work, fmt.Sprintf("%.0f%% of the time", share)}
		switch {
		case share < 2:
			continue
		case l.Stalls() > l.Cycles()/2:
			mark.Tone, mark.Text = Bad, mark.Text+", mostly in direct accesses to main memory"
		case l.DataWait > l.Cycles()/2:
			mark.Tone, mark.Text = Doubt, mark.Text+", mostly waiting for data"
		}
		marks = append(marks, mark)
	}
	return marks
}

func balance(k *profile.Kernel) Figure {
	most := float64(max(slices.Max(k.Work[:]), 1))
	return cluster("The work of each CPE, in percent of the busiest's", 26, func(id int) cell {
		share := float64(k.Work[id]) / most
		if share <= 0 {
			return cell{tone: Unknown, tip: " is idle"}
		}
		return cell{Work, round(0.1 + 0.5*share), fmt.Sprintf("%.0f", 100*share), ""}
	})
}

func ldmOf(chip cpe.Chip, k *profile.Kernel) Figure {
	var pieces []Piece
	for _, b := range k.LDM {
		tone := Data
		switch b.Kind {
		case memory.StaticObject:
			tone = Work
		case memory.StackObject:
			tone = Good
		}
		pieces = append(pieces, Piece{b.Name, tone, b.Addr, b.Size})
	}
	f := LDMMap(chip.LDMSize, pieces)
	f.Caption += ", at its peak of " + profile.Size(k.PeakLDM)
	f.Keys = []key{{Work, "static"}, {Data, "heap and buffers"}, {Good, "stack"}, {Unknown, "free"}}
	return f
}

// roofline places each kernel under the limits of computing and of main memory, on logarithmic scales.
func roofline(chip cpe.Chip, kernels []*profile.Kernel) Figure {
	const left, top, width, height = 44.0, 8.0, halfWidth - 60, 190.0
	const leastX, mostX, leastY, mostY = -2, 3, 7, 12 // powers of ten
	place := func(intensity, rate float64) point {
		x := min(max(math.Log10(intensity), leastX), mostX)
		y := min(max(math.Log10(rate), leastY), mostY)
		return at(left+width*(x-leastX)/(mostX-leastX), top+height*(mostY-y)/(mostY-leastY))
	}
	f := Figure{Caption: "Roofline: billions of operations in a second, by operations for each byte of main memory", Width: halfWidth, Height: top + height + 20}
	for power := leastX; power <= mostX; power++ {
		x := math.Pow10(power)
		foot := place(x, 0)
		f.Strokes = append(f.Strokes, stroke{foot, place(x, math.Inf(1)), Unknown})
		f.Labels = append(f.Labels, label{at(foot.X, foot.Y+14), middle, fmt.Sprint(x)})
	}
	for power := leastY; power <= mostY; power++ {
		y := math.Pow10(power)
		side := place(0, y)
		f.Strokes = append(f.Strokes, stroke{side, place(math.Inf(1), y), Unknown})
		f.Labels = append(f.Labels, label{at(side.X-6, side.Y+4), end, fmt.Sprint(y / 1e9)})
	}
	peak, bandwidth := cpe.CPEs*chip.Hz, dma.PeakRate(chip)
	ridge, lowest := place(peak/bandwidth, peak), math.Pow10(leastX)
	f.Strokes = append(f.Strokes, stroke{place(lowest, lowest*bandwidth), ridge, Data}, stroke{ridge, place(math.Inf(1), peak), Work},
		stroke{place(0, chip.Hz), place(math.Inf(1), chip.Hz), Plain})
	f.Keys = []key{{Data, "peak of DMA"}, {Work, "64 CPEs"}, {Plain, "the MPE alone"}, {Bad, "kernels, by number"}}
	for i, k := range kernels {
		operations := float64(max(k.Operations(), 1))
		spot := place(operations/float64(k.Traffic()), operations/k.Seconds(chip))
		f.Dots = append(f.Dots, box{point: spot, Tone: Bad, Tip: k.Pos.FileLine() + " " + k.Name})
		f.Labels = append(f.Labels, label{at(spot.X+7, spot.Y-4), start, fmt.Sprint(i + 1)})
	}
	return f
}

// A ruler maps cycles to the width of a timeline.
type ruler struct {
	left, width   float64
	first, cycles int64
}

func (r ruler) span(e profile.Event, y, height float64, tone Tone) box {
	scale := r.width / float64(max(r.cycles, 1))
	return box{point: at(r.left+scale*float64(e.Start-r.first), y), Width: round(max(scale*float64(e.Cycles), 0.4)), Height: height, Tone: tone}
}

func (r ruler) labels(chip cpe.Chip, y float64) []label {
	return []label{{at(r.left, y), start, "0"}, {at(r.left+r.width/2, y), middle, profile.Time(chip, r.cycles/2)}, {at(r.left+r.width, y), end, profile.Time(chip, r.cycles)}}
}

// launches draws when the kernels run, with a row for each and one for the others.
func launches(run *profile.Profile, kernels []*profile.Kernel) Figure {
	const pitch = 20.0
	rows := min(len(run.Kernels), len(kernels)+1)
	r := ruler{left: 56, width: 560, cycles: run.Cycles}
	f := Figure{Caption: "When the kernels run", Width: r.left + r.width, Height: pitch*float64(rows) + 16}
	if len(run.Launches) == profile.MaxLaunches {
		last := run.Launches[len(run.Launches)-1]
		r.cycles = last.Start + last.Cycles
		f.Caption += fmt.Sprintf(": the first %d launches", len(run.Launches))
	}
	for row := range rows {
		name := fmt.Sprint("kernel ", row+1)
		if row == len(kernels) {
			name = "others"
		}
		f.Boxes = append(f.Boxes, box{point: at(r.left, pitch*float64(row)), Width: r.width, Height: pitch - 4, Tone: Unknown})
		f.Labels = append(f.Labels, label{at(0, pitch*float64(row)+12), start, name})
	}
	for _, e := range run.Launches {
		row := slices.IndexFunc(kernels, func(k *profile.Kernel) bool { return k.Pos == e.Pos })
		if row < 0 {
			row = len(kernels)
		}
		f.Boxes = append(f.Boxes, r.span(e, pitch*float64(row), pitch-4, Work))
	}
	f.Labels = append(f.Labels, r.labels(run.Chip, f.Height-4)...)
	return f
}

var eventTones = map[profile.EventKind]Tone{profile.Running: Work, profile.DataWait: Doubt, profile.CoreWait: Plain, profile.Transfer: Data}

// timeline draws the first launch of a kernel, with a row for each CPE and a thin one for its transfers.
func timeline(chip cpe.Chip, k *profile.Kernel) Figure {
	const pitch = 5.0
	f := Figure{Caption: "The first launch", Width: fullWidth, Height: pitch*cpe.CPEs + 16,
		Keys: []key{{Work, "computing or in main memory"}, {Doubt, "waiting for data"}, {Plain, "waiting for other CPEs"}, {Data, "a transfer"}}}
	events := slices.DeleteFunc(slices.Clone(k.FirstLaunch), func(e profile.Event) bool { return e.Group != k.FirstLaunch[0].Group })
	if len(events) == 0 {
		return f
	}
	slices.SortStableFunc(events, func(a, b profile.Event) int { return cmp.Compare(a.Kind, b.Kind) })
	r := ruler{left: 48, width: fullWidth - 48, first: events[0].Start}
	for _, e := range events {
		r.first = min(r.first, e.Start)
	}
	for _, e := range events {
		r.cycles = max(r.cycles, e.Start+e.Cycles-r.first)
	}
	if until := completeUntil(events); until < r.first+r.cycles {
		r.cycles = until - r.first
		f.Caption = "The start of the first launch"
	}
	for _, e := range events {
		y, height := pitch*float64(e.Core), 3.0
		if e.Kind == profile.Transfer {
			y, height = y+3, 1.4
		}
		if e.Start < r.first+r.cycles {
			f.Boxes = append(f.Boxes, r.span(e, y, height, eventTones[e.Kind]))
		}
	}
	for id := 0; id < cpe.CPEs; id += cpe.Side {
		f.Labels = append(f.Labels, label{at(0, pitch*float64(id)+9), start, fmt.Sprint("CPE ", id)})
	}
	f.Labels = append(f.Labels, r.labels(chip, f.Height-3)...)
	return f
}

// completeUntil returns the time up to which no event of any CPE has been left out.
func completeUntil(events []profile.Event) int64 {
	ends, counts := map[int]int64{}, map[int]int{}
	for _, e := range events {
		if e.Kind != profile.Running {
			ends[e.Core] = max(ends[e.Core], e.Start+e.Cycles)
			counts[e.Core]++
		}
	}
	until := int64(math.MaxInt64)
	for id, count := range counts {
		if count >= profile.SpansOfACPE {
			until = min(until, ends[id])
		}
	}
	return until
}
