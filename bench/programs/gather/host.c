/* Power iteration on a sparse matrix of N compressed rows. The vector stays in main memory. */
#include <athread.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "matrix.h"

extern void SLAVE_FUN(multiply)(void *);

int main(void)
{
    struct product p = {.rows = N};
    unsigned seed = 3;
    int entries = 0;
    double norm = 0;
    p.start = malloc((N + 1) * sizeof(int));
    p.column = malloc(N * LONGEST_ROW * sizeof(int));
    p.value = malloc(N * LONGEST_ROW * sizeof(double));
    p.x = malloc(N * sizeof(double));
    p.y = malloc(N * sizeof(double));
    for (int i = 0; i < N; i++) {
        p.start[i] = entries;
        p.x[i] = 1;
        for (int k = 0; k < 8 + i % 23; k++) {
            seed = seed * 1103515245u + 12345u;
            p.column[entries] = (i + 100 * k + (seed >> 16) % 100) % N;
            p.value[entries++] = 1.0 / (1 + k + i % 3);
        }
    }
    p.start[N] = entries;
    athread_init();
    for (int step = 0; step < 30; step++) {
        athread_spawn(multiply, &p);
        athread_join();
        norm = 0;
        for (int i = 0; i < N; i++)
            norm += p.y[i] * p.y[i];
        norm = sqrt(norm);
        for (int i = 0; i < N; i++)
            p.x[i] = p.y[i] / norm;
    }
    printf("%.10e\n", norm);
    return 0;
}
