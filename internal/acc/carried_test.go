package acc_test

import (
	"fmt"
	"slices"
	"testing"

	"swsim/internal/diag"
)

// In each loop k has a value from another iteration, so it only seems to follow i.
func TestCarriedIndexFoolsNoProof(t *testing.T) {
	for _, c := range []struct {
		name, region, loop, body string
		want                     diag.Code
	}{
		{"within a tile", "", "private(k) tile(2)", "if (mod(i,2) == 1) k = i\na(k) = i", diag.Race},
		{"within a CPE", "private(k)", "", "if (i <= 64) k = i\na(k) = i", diag.Race},
		{"through another scalar", "private(k)", "", "if (i <= 64) k = i\nm = k + 1\na(m) = i", diag.Race},
		{"past a jump", "private(k)", "", "if (i > 64) goto 1\nk = i\n1 a(k) = i", diag.Race},
		{"from a loop with no trips", "private(k)", "", "do j = i, 64\nk = i\nend do\na(k) = i", diag.Race},
		{"assigned after its use", "private(k)", "", "if (i > 64) a(k) = i\nk = i\na(k) = -i", diag.Race},
		{"counted on each CPE", "firstprivate(k)", "", "k = k + 2\na(i + 300 - k) = i", diag.Race},
		{"counted in a condition", "firstprivate(k)", "", "k = k + 1\na(i) = i\nif (k < i) a(i + 1) = 0", diag.Race},
		{"written back", "copy(a)", "private(k) tile(2)", "if (mod(i,2) == 1) k = i\na(k) = i", diag.Race},
		{"never assigned", "copyout(a)", "private(k) tile(2)", "if (mod(i,2) == 1) k = i\na(k) = i", diag.CopyUnwritten},
		{"outside its piece", "private(k) copyin(b)", "", "if (i <= 64) k = i\na(i) = b(k)", diag.CopyRange},
		{"assigned under the same condition", "copy(a)", "private(k)", "if (b(i) > 0) k = i\nif (b(i) > 0) a(k) = i", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := fmt.Sprintf("integer :: a(500), b(500)\na = 0; b = 1; k = 0\n!$acc parallel %s\n!$acc loop %s\ndo i = 1, 128\n%s\nend do\n!$acc end parallel\nend\n",
				c.region, c.loop, c.body)
			compareWithFaithful(t, save(t, "carried.f90", text))
			_, findings := run(t, "carried.f90", text)
			if !slices.ContainsFunc(findings, func(f *diag.Finding) bool { return f.Code == c.want }) && (c.want != "" || len(findings) > 0) {
				t.Errorf("want %q, got\n%s", c.want, describe(findings))
			}
		})
	}
}
