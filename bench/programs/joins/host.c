/* Joins N partitions of two tables, through a chained hash table in LDM. */
#include <athread.h>
#include <stdio.h>

#include "rows.h"

Row small[N][BUILT], large[N][PROBED];
long totals[64];
extern void SLAVE_FUN(match)(void *);

int main(void)
{
    unsigned state = 1;
    long sum = 0;
    for (int p = 0; p < N; p++)
        for (int i = 0; i < PROBED; i++) {
            state = state * 1664525 + 1013904223;
            large[p][i] = (Row){state >> 21, i};
            small[p][i % BUILT] = (Row){state >> 9 & 2047, p % 7};
        }
    athread_init();
    for (int query = 0; query < 5; query++) {
        athread_spawn(match, 0);
        athread_join();
    }
    for (int id = 0; id < 64; id++)
        sum += totals[id];
    printf("%ld\n", sum);
    return 0;
}
