/* Water soaks into N columns of soil: implicit steps, each iterated until it settles. */
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

#include "column.h"

extern void SLAVE_FUN(soak)(void *);

int main(void)
{
    struct field field = {malloc(N * sizeof(struct column)), N, 0.05};
    double total = 0;
    for (int c = 0; c < N; c++) {
        field.columns[c].rain = 0.01 * (c % 17);
        field.columns[c].conductivity = 0.5 + 0.1 * (c % 7);
        for (int k = 0; k < LAYERS; k++)
            field.columns[c].head[k] = -3 + 0.05 * k;
    }
    athread_init();
    for (int step = 0; step < 6; step++) {
        athread_spawn(soak, &field);
        athread_join();
    }
    for (int c = 0; c < N; c++)
        total += field.columns[c].head[0] + field.columns[c].head[LAYERS / 2];
    printf("%.10e\n", total);
    return 0;
}
