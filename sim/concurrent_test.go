package sim_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"swsim/internal/diag"
	"swsim/sim"
)

const independentWithFaults = `#include <stdio.h>
double a[640][300], b[640][300];
int main(void) {
  double sum = 0;
  for (int i = 0; i < 640; i++) for (int j = 0; j < 300; j++) a[i][j] = (i * 7 + j) % 1000 * 0.1;
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int i = 0; i < 640; i++)
      for (int j = 0; j < 300; j++)
        b[i][j] = a[i][j + (i % 200 == 199)] + (i > 300 ? 1 / (a[i][j] - 50) : 0);
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < 640; i++)
      for (int j = 0; j < 300; j++)
        sum += a[i][j] / 3;
  }
  printf("%.17g\n", sum);
}
`

func TestResultsDoNotDependOnHostCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var first string
	for _, cores := range []int{1, 2, 7, 2, 7} {
		runtime.GOMAXPROCS(cores)
		stdout, findings := run(t, independentWithFaults, sim.Config{})
		var all strings.Builder
		all.WriteString(stdout)
		for _, f := range findings {
			fmt.Fprintf(&all, "%d %s %s %#x\n", f.Pos.Line, f.Code, f.Message, f.CPEs)
			// Rows 199, 399 and 599 run past their end.
			if want := uint64(1<<(199%64) | 1<<(399%64) | 1<<(599%64)); f.Code == diag.OutOfBounds && f.CPEs != want {
				t.Errorf("the CPEs out of bounds are %#x, want %#x", f.CPEs, want)
			}
		}
		if len(findings) != 2 {
			t.Fatalf("want an out-of-bounds and an fp-exception, got\n%s", &all)
		}
		if first == "" {
			first = all.String()
		} else if all.String() != first {
			t.Errorf("on %d host cores:\n%son one:\n%s", cores, &all, first)
		}
	}
}
