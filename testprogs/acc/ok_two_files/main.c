#include <stdio.h>
#include <stdlib.h>
#define N (1 << 20)

void scale(int n, float *a, float *b);

int main(void) {
    float *A = malloc(N * sizeof *A), *B = malloc(N * sizeof *B);
    double sum = 0;
#pragma acc data copy(A[0:N], B[0:N])
    {
#pragma acc parallel loop
        for (int i = 0; i < N; i++) A[i] = i % 100;
    }
    scale(N, A, B);
    for (int i = 0; i < N; i++) sum += B[i];
    printf("%.1f\n", sum);
    return 0;
}
