package acc_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swsim/internal/acc"
	"swsim/internal/diag"
)

// compareWithFaithful fails if the shortcuts change what a program prints or what
// is found in it. Which iterations a race is first seen between may differ.
func compareWithFaithful(t *testing.T, path string) {
	var outputs [2]string
	var summaries [2][]string
	for i, opts := range []acc.Options{{Faithful: true}, {}} {
		var findings []*diag.Finding
		outputs[i], findings = runFile(t, path, opts)
		for _, f := range findings {
			summary := fmt.Sprintf("line %d: %s %s on %s", f.Pos.Line, f.Severity, f.Code, f.Variable)
			if f.Code != diag.Race {
				summary += fmt.Sprintf(", CPEs %#x", f.CPEs)
			}
			summaries[i] = append(summaries[i], summary)
		}
	}
	if outputs[0] != outputs[1] {
		t.Errorf("the faithful run prints\n%s\nand the direct one\n%s", outputs[0], outputs[1])
	}
	if !slices.Equal(summaries[0], summaries[1]) {
		t.Errorf("the faithful run finds\n%s\nand the direct one\n%s", strings.Join(summaries[0], "\n"), strings.Join(summaries[1], "\n"))
	}
}

func TestShortcutsChangeNoProgram(t *testing.T) {
	paths, _ := filepath.Glob("../../testprogs/acc/*.[cf]*")
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { compareWithFaithful(t, path) })
	}
}

// TestShortcutsHideNoWrongClause gives right and wrong clauses to loops that
// cover an array, or nearly do.
func TestShortcutsHideNoWrongClause(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	mostly := func(usual string, others ...string) string {
		if random.IntN(4) > 0 {
			return usual
		}
		return others[random.IntN(len(others))]
	}
	program := "program nests\ninteger :: a(0:7,80), b(0:7,80)\n"
	routines := ""
	for k := range 80 {
		// What was left in LDM is huge, and differs between builds.
		program += fmt.Sprintf("a = 3; b = 5; call nest%d(7, 80, a, b); print *, sum(b, mask=b < 1000)\n", k)
		routines += fmt.Sprintf(`subroutine nest%d(m, n, a, b)
integer :: a(0:m,n), b(0:m,n)
!$acc parallel loop %s %s %s
do j = %s
  do i = %s
    %s b(i,j) = %s
  end do
  %s
end do
end
`, k, mostly("copyin(a)", "copyin(a(:,2:n))", "copyin(a(1:m,:))", "copyin(a(0:m,1:n))", "copyout(a)"), mostly("copyout(b)", "copy(b)", "copyin(b)", "copyout(b(:,1:n-1))"),
			mostly("", "tile(3)", "tile(i:3)", "tile(1100)"), mostly("1, n", "2, n, 2", "n, 1, -1"), mostly("0, m", "1, m", "m, 0, -1", "0, m, 2", "0, m - 1"),
			mostly("", "if (i /= 3)", "if (j /= 70)"), mostly("a(i,j) + j", "b(i,j) + 1", "b(0,j)"), mostly("", "b(0,j) = b(m,j)"))
	}
	compareWithFaithful(t, save(t, "nests.f90", program+"end\n"+routines))
}

// TestSumsRoundAsOnTheCPEs uses terms whose sum depends on how they are grouped.
func TestSumsRoundAsOnTheCPEs(t *testing.T) {
	var partials [64]float32
	for i := range 1000 {
		partials[i%64] += 1 / float32(i+1)
	}
	want := float32(0.5)
	for _, partial := range partials {
		want += partial
	}
	got, findings := run(t, "sum.c", `#include <stdio.h>
int main(void) {
    float sum = 0.5f;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < 1000; i++) sum += 1.0f / (i + 1);
    printf("%.9g", sum);
}`)
	if got != fmt.Sprintf("%.9g", want) || len(findings) > 0 {
		t.Errorf("got %s, want %.9g\n%s", got, want, describe(findings))
	}
}
