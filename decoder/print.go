package decoder

import (
	"fmt"
	"io"
	"math"
	"strings"
)

func printBanner(w io.Writer, title string) {
	const half = 39
	rule := "+" + strings.Repeat("-", 2*half) + "+"
	fmt.Fprintf(w, "%s\n|%*s%s%*s|\n%s\n", rule, half-len(title)/2, "", title, half-(len(title)+1)/2, "", rule)
}

func (d *spotContents) print(w io.Writer) {
	for s, present := range d.banners {
		if present {
			printBanner(w, sectionTitles[s])
			d.printSection(w, section(s))
		}
	}
	fmt.Fprint(w, "\n\n")
}

func (d *spotContents) printSection(w io.Writer, s section) {
	switch s {
	case exceptionSection:
		if d.dmaFault {
			fmt.Fprintln(w, dmaHappened)
		}
		if d.sdlbFault {
			fmt.Fprintln(w, sdlbHappened)
		}
		for _, f := range d.faults {
			fmt.Fprintf(w, "CPE=%d, PC=%#x: %s\n", f.cpe, f.pc, libspcNames(f.vector))
		}
	case spawnSection:
		fmt.Fprintf(w, "%s%x\n", spawnedLabel, d.spawned)
	case pcSection:
		printTable(w, func(cpe int) string { return fmt.Sprintf("%11x ", d.pcs[cpe]) })
	case commSection:
		printTable(w, func(cpe int) string { return fmt.Sprintf("%4s", commNames[d.comm[cpe]]) })
	case sdlbSection:
		fmt.Fprintf(w, "%s: %x\n", sdlbRawLabel, d.sdlb.raw[0])
		d.sdlb.printLines(w, sdlbFields)
	case dmaSection:
		for n, raw := range d.dma.raw[:3] {
			fmt.Fprintf(w, "%s%d: %x\n", dmaRawLabel, n, raw)
		}
		for _, bit := range setBits(uint64(d.dma.errors)) {
			fmt.Fprintf(w, "%s: %s\n", dmaErrLabel, dmaErrorTexts[bit].libspc)
		}
		d.dma.printLines(w, dmaFields)
	case registerSection:
		for cpe, registers := range d.registers {
			fmt.Fprintf(w, "CPE[%02d]:\n", cpe)
			registers.print(w)
		}
	}
}

func printTable(w io.Writer, cell func(cpe int) string) {
	for cpe := range NumCPEs {
		fmt.Fprintf(w, "%3d: %s", cpe, cell(cpe))
		if cpe%clusterSide == clusterSide-1 {
			fmt.Fprintln(w)
		}
	}
}

func (s *spot) printLines(w io.Writer, fields []*field) {
	for _, f := range fields {
		text := ""
		if value, ok := s.lines[f]; ok {
			text = f.text(value)
		}
		fmt.Fprintf(w, "%s: %s\n", f.label, text)
	}
}

var registerNames = strings.Fields(`v0 t0 t1 t2 t3 t4 t5 t6 t7 s0 s1 s2 s3 s4 s5 s6/fp
	a0 a1 a2 a3 a4 a5 t8 t9 t10 t11 ra t12/pv at gp sp zero`)

func (r *Registers) print(w io.Writer) {
	const nameWidth = 6
	row := func(label, text string) { fmt.Fprintf(w, "    %-14s: %s\n", label, text) }
	for n, lanes := range r {
		name := strings.Repeat(" ", (nameWidth-len(registerNames[n]))/2) + registerNames[n]
		fmt.Fprintf(w, "  %3s(%-*s):\n", fmt.Sprint("$", n), nameWidth, name)
		var doubles, longs, ints []string
		for _, lane := range lanes {
			doubles = append(doubles, strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%e", math.Float64frombits(lane)), "+")))
			longs = append(longs, fmt.Sprint(int64(lane)))
			ints = append(ints, fmt.Sprint(int32(lane)), fmt.Sprint(int32(lane>>32)))
		}
		row("hex", fmt.Sprintf("%016x%016x%016x%016x", lanes[3], lanes[2], lanes[1], lanes[0]))
		row("4B mark", fmt.Sprintf(strings.Repeat("%8d", 8), 7, 6, 5, 4, 3, 2, 1, 0))
		row("8B mark", fmt.Sprintf(strings.Repeat("%16d", 4), 3, 2, 1, 0))
		row("doublev4_value", strings.Join(doubles, ", "))
		row("longv4_value", strings.Join(longs, ", "))
		row("intv8_value", strings.Join(ints, ", "))
	}
}

func (r *proReport) print(w io.Writer) {
	fmt.Fprintf(w, "UNIT_%s exception: slave core(s), array=%d, core_map=%#x, on cpu %s.\n", r.unit, r.array, uint64(r.mask), nodeName(r.node))
	for _, c := range r.cores {
		fmt.Fprintf(w, "slave core %d: %s, vector=%#x, PC=%#x: %s.\n", c.cpe, c.unit, c.vector, c.pc, c.detail)
	}
	fmt.Fprintf(w, "Exception Vector=%#x.\n", r.vector)
}
