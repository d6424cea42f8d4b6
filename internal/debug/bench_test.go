package debug

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const stencil = "../../bench/programs/stencil.F90"

// BenchmarkContinue runs the stencil past a breakpoint that is not hit.
// `go run ./bench --debug` sets that beside Archer.
func BenchmarkContinue(b *testing.B) {
	s, _ := open(b, "-DN=112 "+stencil)
	s.Break("stencil", Filter{Cores: AllCores})
	for b.Loop() {
		s.Restart()
		must(b)(s.Continue(b.Context()))
		if stop := must(b)(s.Continue(b.Context())); stop.Reason != Exited {
			b.Fatal(stop)
		}
	}
}

const hotLoop = `double a[1024];
int main(void) {
    for (long i = 0; i < TURNS; i++)
        a[i & 1023] += i;
    return 0;
}
`

// BenchmarkCondition times a false condition in a hot loop, here and in gdb.
func BenchmarkCondition(b *testing.B) {
	path := filepath.Join(b.TempDir(), "hot.c")
	if err := os.WriteFile(path, []byte(hotLoop), 0o666); err != nil {
		b.Fatal(err)
	}
	perHit := func(b *testing.B, turns int) {
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*turns), "ns/hit")
	}
	b.Run("swsim", func(b *testing.B) {
		const turns = 2_000_000
		s, _ := open(b, fmt.Sprint("-DTURNS=", turns, " ", path))
		s.Break("4", Filter{AllCores, "i == -1"})
		for b.Loop() {
			s.Restart()
			if stop := must(b)(s.Continue(b.Context())); stop.Reason != Exited {
				b.Fatal(stop)
			}
		}
		perHit(b, turns)
	})
	b.Run("gdb", func(b *testing.B) {
		const turns = 50_000
		if err := exec.Command("gcc", "-g", fmt.Sprint("-DTURNS=", turns), path, "-o", path+".exe").Run(); err != nil {
			b.Skip("gcc:", err)
		}
		for b.Loop() {
			if err := exec.Command("gdb", "-batch", "-nx", "-ex", "break 4 if i == -1", "-ex", "run", path+".exe").Run(); err != nil {
				b.Skip("gdb:", err)
			}
		}
		perHit(b, turns)
	})
}

// BenchmarkStep interrupts a long stencil after 10 s, and times steps from there.
// Each step back follows a continue, so it has to search.
func BenchmarkStep(b *testing.B) {
	path := filepath.Join(b.TempDir(), "endless.F90")
	text, err := os.ReadFile(stencil)
	if err == nil {
		err = os.WriteFile(path, bytes.Replace(text, []byte("do step = 1, "), []byte("do step = 1, 1000000 * "), 1), 0o666)
	}
	if err != nil {
		b.Fatal(err)
	}
	s, _ := open(b, "-DN=112 "+path)
	runFor := func(limit time.Duration) {
		ctx, cancel := context.WithTimeout(b.Context(), limit)
		defer cancel()
		if stop := must(b)(s.Continue(ctx)); stop.Reason != Interrupted {
			b.Fatal(stop)
		}
	}
	runFor(10 * time.Second)
	for _, c := range []struct {
		name string
		step func() (Stop, error)
	}{
		{"forwards", func() (Stop, error) { return s.Step(b.Context(), Line, 0) }},
		{"backwards", func() (Stop, error) { return s.ReverseStep(b.Context(), Line) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			var total, worst time.Duration
			for i := 0; b.Loop(); i++ {
				runFor(time.Duration(100+i*37%100) * time.Millisecond)
				start := time.Now()
				must(b)(c.step())
				total, worst = total+time.Since(start), max(worst, time.Since(start))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total.Seconds()*1000/float64(b.N), "ms/step")
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
		})
	}
}
