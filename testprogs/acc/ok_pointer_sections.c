#include <stdio.h>
#include <stdlib.h>

static void axpy(int n, double a, const double *x, double *y) {
#pragma acc parallel loop copyin(x[0:n]) copy(y[:n]) tile(64)
    for (int i = 0; i < n; i++) y[i] += a * x[i];
}

int main(void) {
    int n = 20000;
    double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y), *window = malloc(3 * sizeof *window), sum = 0;
#pragma acc parallel loop copyout(x, y) annotate(dimension(x(n), y(n))) tile(100)
    for (int i = 0; i < n; i++) {
        x[i] = i;
        y[i] = 1;
    }
    axpy(n, 2, x, y);
#pragma acc parallel loop private(window[0:3]) reduction(+:sum)
    for (int i = 1; i < n - 1; i++) {
        for (int k = 0; k < 3; k++) window[k] = y[i + k - 1];
        sum += window[2] - window[0];
    }
    printf("%.1f %.1f\n", y[n - 1], sum);
    return 0;
}
