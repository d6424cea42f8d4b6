package acc_test

import (
	"testing"

	"swsim/internal/acc"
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
