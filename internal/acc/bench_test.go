package acc_test

import (
	"fmt"
	"strings"
	"testing"

	"swsim/internal/acc"
	"swsim/internal/diag"
)

// BenchmarkTransfers times pieces that are small or strided.
func BenchmarkTransfers(b *testing.B) {
	for name, program := range map[string]string{
		"elements": `double x[500000], y[500000];
int main(void) {
#pragma acc parallel loop copyin(x) copyout(y)
    for (int i = 0; i < 500000; i++) y[i] = x[i] + 1;
}`,
		"columns": `long a[300][300], b[300][300], c[300][300];
int main(void) {
#pragma acc parallel loop copyin(a) copyout(c) swapin(b(dimension order:1,2))
    for (int i = 0; i < 300; i++)
#pragma acc loop tile(2) annotate(tilemask(c))
        for (int j = 0; j < 300; j++) {
            c[i][j] = 0;
            for (int k = 0; k < 300; k++) c[i][j] += a[i][k] * b[k][j];
        }
}`} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, findings := runFile(b, save(b, "a.c", program), acc.Options{Faithful: true}); len(findings) > 0 {
					b.Fatal(describe(findings))
				}
			}
		})
	}
}

// BenchmarkLower times programs that grow in one way each. Four times the size should take four times as long.
func BenchmarkLower(b *testing.B) {
	const head = "common /c/ a(100,100), b(100,100), n, s\n"
	const loop = "do j = 2, n\nk = j - 1\ndo i = 1, n\nt = a(i,k) + s\nif (t > 0) b(i,j) = t\nend do\nend do\n"
	times := func(n int, text string) string {
		var parts []string
		for i := range n {
			parts = append(parts, strings.ReplaceAll(text, "#", fmt.Sprint(i)))
		}
		return strings.Join(parts, "")
	}
	inRegion := func(clauses, body string) string {
		return head + "!$acc parallel loop " + clauses + "\ndo j = 2, n\n" + body + "end do\nend\n"
	}
	for _, shape := range []struct {
		name    string
		program func(n int) string
	}{
		{"routines", func(n int) string {
			return "end\n" + times(n, "subroutine r#\n"+head+"!$acc parallel loop copyin(a) copy(b)\n"+loop+"end\n")
		}},
		{"regions", func(n int) string {
			return head + times(n, "!$acc parallel loop copyin(a) copy(b)\n"+loop+"print *, t\n") + "end\n"
		}},
		{"exits", func(n int) string {
			return head + times(n, "!$acc parallel loop\ndo j = 2, n\nif (a(1,j) > 0) cycle\ns = j\nb(1,j) = s\nend do\n") + "end\n"
		}},
		{"kernels", func(n int) string { return head + "!$acc kernels\n" + times(n, loop) + "!$acc end kernels\nend\n" }},
		{"loops", func(n int) string {
			return head + "!$acc parallel\n" + times(n, "!$acc loop private(t)\n"+loop) + "!$acc end parallel\nend\n"
		}},
		{"statements", func(n int) string {
			return inRegion("copyin(a) copy(b)", times(n, "t# = a(1,j)\nif (t# > 0) b(mod(#,100)+1,j) = t#\n"))
		}},
		{"labels", func(n int) string {
			return strings.Replace(inRegion("", times(n, "t# = a(1,j)\nif (t# < 0) goto 1#\nb(1,j) = t#\n1# continue\n")), "parallel", "kernels", 1)
		}},
		{"extrema", func(n int) string {
			return inRegion("reduction(max:s)", times(n, "if (a(1,j) + # > s) s = a(1,j) + #\n"))
		}},
		{"atomics", func(n int) string { return inRegion("", times(n, "!$acc atomic\nb(1,1) = b(1,1) + a(1,j)\n")) }},
		{"callees", func(n int) string {
			return inRegion("", times(n, "call r#(b(1,j), n)\n")) + times(n, "subroutine r#(x, n)\nreal x(n)\nx = #\nend\n")
		}},
	} {
		for _, n := range []int{250, 1000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				path := save(b, "a.f90", shape.program(n))
				for b.Loop() {
					var diags diag.List
					b.StopTimer()
					prog := compile(b, []string{path}, &diags)
					b.StartTimer()
					acc.Lower(prog, acc.Options{}, &diags)
				}
			})
		}
	}
}
