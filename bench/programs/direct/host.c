/* Sparse products of N rows, as a first port has them: the CPEs read main memory directly. */
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

#include "matrix.h"

extern void SLAVE_FUN(multiply)(void *);

int main(void)
{
    Product p = {N, malloc((N + 1) * sizeof(int)), malloc(16 * N * sizeof(int)), malloc(16 * N * sizeof(double)), malloc(N * sizeof(double)), malloc(N * sizeof(double))};
    int count = 0;
    double sum = 0;
    for (int r = 0; r < N; r++) {
        p.starts[r] = count;
        p.x[r] = r % 7;
        for (int e = 0; e < 8 + r % 8; e++, count++) {
            p.columns[count] = (r + e * e * 13) % N;
            p.values[count] = 1. / (8 + r % 8);
        }
    }
    p.starts[N] = count;
    athread_init();
    for (int step = 0; step < 30; step++) {
        athread_spawn(multiply, &p);
        athread_join();
        double *old = p.x;
        p.x = p.y;
        p.y = old;
    }
    for (int r = 0; r < N; r++)
        sum += p.x[r] * (r % 3);
    printf("%.10e\n", sum);
    return 0;
}
