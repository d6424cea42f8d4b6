package acc_test

import (
	"path/filepath"
	"strings"
	"testing"

	"swsim/internal/acc"
	"swsim/internal/diag"
)

// planOf returns the plans of a program, with single spaces between words.
func planOf(t *testing.T, name, text string) string {
	var diags diag.List
	_, regions := lower(t, []string{save(t, name, text)}, acc.Options{}, &diags)
	if diags.HasErrors() {
		t.Fatal(describe(diags.Findings))
	}
	var plan strings.Builder
	for _, r := range regions {
		r.WritePlan(&plan)
	}
	return strings.Join(strings.Fields(plan.String()), " ")
}

func requireAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("missing %q in\n%s", want, text)
		}
	}
}

// The sizes are those in the object file that swacc made from such a product.
func TestPlanOfMatrixProduct(t *testing.T) {
	requireAll(t, planOf(t, "a.c", `long a[1024][1024], b[1024][1024], d[1024][1024];
int main(void) {
    int i, j, k;
#pragma acc parallel loop copyin(a) copyout(d) swapin(b(dimension order:1,2))
    for (i = 0; i < 1024; i++)
#pragma acc loop tile(2) annotate(tilemask(d))
        for (j = 0; j < 1024; j++) {
            d[i][j] = 0;
            for (k = 0; k < 1024; k++) d[i][j] += a[i][k] * b[k][j];
        }
}`), "line 5, i: 1024 iterations, dealt cyclically to 64 CPEs in tiles of 1", "k private a loop index",
		"a 8192 bytes", "d 8192 bytes", "b 16384 bytes", "total 32768 of 65536 bytes",
		"get a before each tile of the loop at line 5", "put d after each tile of the loop at line 5", "get b before each tile of the loop at line 7")
}

func TestOnlyProvedLoopsOfKernelsAreSpread(t *testing.T) {
	requireAll(t, planOf(t, "a.f90", `program p
integer :: a(100), b(100)
a = 1
!$acc kernels
do i = 1, 100
  t = a(i)
  b(i) = t * t
end do
do j = 2, 100
  b(j) = b(j-1)
end do
!$acc end kernels
!$acc parallel loop auto
do k = 1, 50
  a(2*k) = a(2*k-1)
end do
print *, a, b
end`), "i: 100 iterations, dealt cyclically", "j: 99 iterations, in order on CPE 0, because", "k: 50 iterations, dealt cyclically")
}

// TestFixes checks the advice for the faulty test programs, and the repairs
// that are offered as certain.
func TestFixes(t *testing.T) {
	for name, want := range map[string]struct{ fix, from, to string }{
		"race_missing_reduction.f90": {"add reduction(+:total)", "", "reduction"},
		"race_copied_scalar.f90":     {"write reduction(+:total) in place of copy(total)", "copy", "reduction"},
		"race_scratch_array.f90":     {"add local(row)", "", "local"},
		"race_histogram.c":           {fix: "put atomic before the update of counts"},
		"race_saved_in_callee.f90":   {fix: "make square a plain local variable"},
		"race_work_argument.f90":     {"add local(work)", "", "local"},
		"race_aliased_arguments.f90": {fix: "separate storage"},
		"race_write_back.f90":        {"take b out of copy", "copy", ""},
		"ghost_cells.f":              {"which here is dux(1:8,*,1:4)", "copyout", "copy"},
		"unfetched_accumulate.f90":   {"write copy(y) in place of copyout(y)", "copyout", "copy"},
		"unfetched_input.c":          {"write copyin(a) in place of copyout(a)", "copyout", "copyin"},
		"discarded_result.f90":       {"write copy(a) in place of copyin(a)", "copyin", "copy"},
		"overflow_tile.f90":          {fix: "tile(j:7) would fit, in 57344 bytes"},
		"overflow_indirect.c":        {fix: "cache(table)"},
		"unset_private.f90":          {fix: "firstprivate(limit)"},
	} {
		_, findings := runFile(t, filepath.Join("../../testprogs/acc", name), acc.Options{})
		if len(findings) == 0 {
			t.Errorf("%s: no finding", name)
			continue
		}
		var repair diag.Repair
		if findings[0].Repair != nil {
			repair = *findings[0].Repair
		}
		if !strings.Contains(findings[0].Fix, want.fix) || repair.From != want.from || repair.To != want.to {
			t.Errorf("%s: fix %q, repair from %q to %q; want %+v", name, findings[0].Fix, repair.From, repair.To, want)
		}
	}
}
