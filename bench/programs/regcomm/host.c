/* N products of matrices whose blocks travel along the rows and columns of the cluster. */
#include <athread.h>
#include <stdio.h>
#include "matrices.h"

extern void SLAVE_FUN(multiply)(void *);
double a[SIZE][SIZE], b[SIZE][SIZE], c[SIZE][SIZE];

int main(void)
{
    double sum = 0;
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < SIZE; j++) {
            a[i][j] = (i + 2 * j) % 7 - 3;
            b[i][j] = (3 * i + j) % 5 * 0.5;
        }
    athread_init();
    for (int step = 0; step < N; step++) {
        athread_spawn(multiply, 0);
        athread_join();
    }
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < SIZE; j++)
            sum += c[i][j] * c[i][j];
    printf("%.8e\n", sum);
    return 0;
}
