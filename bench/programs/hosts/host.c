/* Runs the kernel that its argument names. It is built as simulated C, and as C++ through host.cpp. */
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "rows.h"

void smooth_(int *n, const double *old, double *fresh);
void SLAVE_FUN(sweep)(struct rows *), SLAVE_FUN(gather)(struct rows *);

int main(int argc, char **argv)
{
    int n = WIDTH, *order = (int *)malloc(n * sizeof *order);
    double *grids[2], sum = 0;
    for (int g = 0; g < 2; g++) {
        grids[g] = (double *)malloc(n * n * sizeof(double));
        for (int i = 0; i < n * n; i++)
            grids[g][i] = i % 11;
    }
    for (int i = 0; i < n; i++)
        order[i] = i * 37 % n;
    athread_init();
    for (int step = atoi(argv[argc - 1]); step > 0; step--) {
        struct rows rows = {grids[step % 2], grids[1 - step % 2], order};
        if (strcmp(argv[1], "smooth") == 0) {
            smooth_(&n, rows.old, rows.fresh);
            continue;
        }
        if (strcmp(argv[1], "sweep") == 0)
            athread_spawn(sweep, &rows);
        else
            athread_spawn(gather, &rows);
        athread_join();
    }
    for (int i = 0; i < n * n; i += 7)
        sum += grids[0][i];
    printf("%.8e\n", sum);
    return 0;
}
