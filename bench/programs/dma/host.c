/* A 5-point stencil on N rows, with the rows double-buffered through LDM. */
#include <athread.h>
#include <stdio.h>
#include "grid.h"

extern void SLAVE_FUN(sweep)(void *);
double grids[2][N + 2][WIDTH];

int main(void)
{
    double sum = 0;
    for (int i = 0; i < N + 2; i++)
        for (int j = 0; j < WIDTH; j++)
            grids[0][i][j] = grids[1][i][j] = (3 * i + j) % 11;
    athread_init();
    for (int step = 0; step < 40; step++) {
        athread_spawn(sweep, &step);
        athread_join();
    }
    for (int i = 0; i < N + 2; i++)
        for (int j = 0; j < WIDTH; j++)
            sum += grids[0][i][j];
    printf("%.8e\n", sum);
    return 0;
}
