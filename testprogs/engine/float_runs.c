// Assignments in a row share one test for results that are not finite, which must still name the right line.
#include <stdio.h>

double in[100], out[100];

int main(void) {
    for (int i = 0; i < 100; i++)
        in[i] = 1 + i;
#pragma acc parallel loop
    for (int i = 0; i < 100; i++) {
        double a = in[i] * 2;
        double b = 1 / (a - 80); // want: warning fp-exception
        double c = a + 1;
        double d = b > 5 ? c : 1 / c;
        out[i] = d;
    }
    printf("%g\n", out[39]);
    return 0;
}
