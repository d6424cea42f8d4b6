#include <athread.h>
#include <stdio.h>

struct job {
    int rows;
    double *table;
};

extern void SLAVE_FUN(sum_row)(void *);
double table[64][128], sums[64];

int main(void)
{
    struct job job = {64, &table[0][0]};
    table[5][7] = 3;
    athread_init();
    athread_spawn(sum_row, &job);
    athread_join();
    printf("%g\n", sums[5]);
    return 0;
}
