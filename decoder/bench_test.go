//go:build linux

package decoder

import (
	"fmt"
	"io"
	"strings"
	"syscall"
	"testing"
	"time"
)

func usage(b *testing.B) (cpu time.Duration, peakMB float64) {
	var u syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &u); err != nil {
		b.Fatal(err)
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), float64(u.Maxrss) / 1e3
}

// BenchmarkGigabyte decodes 1 GB of program output with failures in it. It
// reports speed by CPU time, which holds on a busy machine, and the peak
// resident size of the whole process.
func BenchmarkGigabyte(b *testing.B) {
	output := func(format string, size int) string {
		var text strings.Builder
		for step := 0; text.Len() < size; step++ {
			fmt.Fprintf(&text, format, step, 1/float64(step+1))
		}
		for rank := range size / 25e3 {
			text.WriteString(catchsig(rank, rank/4, 0x4ff0460000))
		}
		return text.String() + printed(b, lonelyCrash(SDLB))
	}
	full := lonelyCrash(SDLB)
	full.Regs = new([NumCPEs]Registers)
	for _, log := range []struct{ name, piece string }{
		{"plain", output("step %6d: residual = %.8e, halo exchange done\n", 1e6)},
		{"crowded", output("step %6d: residual = %.8e, halo exchange done\n", 25e3)},
		{"coloured", output("\x1b[32m[INFO]\x1b[0m 迭代 %6d: residual = %.8e, halo exchange done\r\n", 1e6)},
		{"dumps", printed(b, full)},
	} {
		b.Run(log.name, func(b *testing.B) {
			repeats := 1e9/len(log.piece) + 1
			start, _ := usage(b)
			for b.Loop() {
				pieces := make([]io.Reader, repeats)
				for i := range pieces {
					pieces[i] = strings.NewReader(log.piece)
				}
				d := New(nil)
				if err := d.Read("log", io.MultiReader(pieces...)); err != nil {
					b.Fatal(err)
				}
				if events := d.Report().Events; events[len(events)-1].Count != repeats {
					b.Fatalf("found %d of %d dumps", events[len(events)-1].Count, repeats)
				}
			}
			end, peak := usage(b)
			b.ReportMetric(float64(b.N*repeats*len(log.piece))/1e6/(end-start).Seconds(), "MB/cpu-s")
			b.ReportMetric(peak, "peak-MB")
		})
	}
}
