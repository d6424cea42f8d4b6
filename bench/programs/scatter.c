/* Stores through a permutation of N elements, which only the data shows to be free of races. */
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int *to = malloc(N * sizeof *to);
    double *x = malloc(N * sizeof *x), *y = malloc(N * sizeof *y), sum = 0;
    for (int i = 0; i < N; i++) {
        to[i] = i * 7919L % N;
        x[i] = i % 13;
    }
    for (int step = 0; step < 20; step++) {
#pragma omp parallel for
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            y[to[i]] = x[i] * 0.5 + step;
        double *old = x;
        x = y;
        y = old;
    }
    for (int i = 0; i < N; i++)
        sum += x[i] * (i % 3);
    printf("%.8e\n", sum);
    return 0;
}
