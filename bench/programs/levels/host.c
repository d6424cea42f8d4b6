/* Advection with a limiter along N columns of 64 levels, in tiles of eight columns. */
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

#include "levels.h"

extern void SLAVE_FUN(advect)(void *);

int main(void)
{
    struct field field = {malloc(N * sizeof(column)), malloc(N * sizeof(column)), N, 0.4};
    double sum = 0;
    for (int c = 0; c < N; c++)
        for (int k = 0; k < LEVELS; k++) {
            field.tracer[c][k] = (c + k * k) % 17;
            field.wind[c][k] = ((c + k) % 9 - 4) / 4.0;
        }
    athread_init();
    for (int step = 0; step < 10; step++) {
        athread_spawn(advect, &field);
        athread_join();
    }
    for (int c = 0; c < N; c++)
        for (int k = 0; k < LEVELS; k++)
            sum += field.tracer[c][k] * k;
    printf("%.10e\n", sum);
    return 0;
}
