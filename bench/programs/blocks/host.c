/* Diffusion on N by N floats, in square blocks that strided DMA moves with their halos. */
#include <athread.h>
#include <stdio.h>
#include "field.h"

extern void SLAVE_FUN(diffuse)(void *);
float field[2][N + 2][N + 2];

int main(void)
{
    double sum = 0;
    for (int i = 1; i <= N; i++)
        for (int j = 1; j <= N; j++)
            field[0][i][j] = (i * j) % 9;
    athread_init();
    athread_spawn(diffuse, 0);
    athread_join();
    for (int i = 1; i <= N; i++)
        for (int j = 1; j <= N; j++)
            sum += field[0][i][j];
    printf("%.8e\n", sum);
    return 0;
}
