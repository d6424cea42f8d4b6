/* Transposing an N x N matrix of floats to and fro, in collapsed tiles. */
#include <stdio.h>

float a[N][N], b[N][N];

static void transpose(float (*from)[N], float (*to)[N])
{
#pragma omp parallel for
#pragma acc parallel loop collapse(2) tile(16, 16)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            to[i][j] = from[j][i] + 1;
}

int main(void)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[i][j] = (i + 3 * j) % 7;
    for (int step = 0; step < 15; step++) {
        transpose(a, b);
        transpose(b, a);
    }
    for (int i = 0; i < N; i++)
        sum += a[i][i / 2];
    printf("%.8e\n", sum);
    return 0;
}
