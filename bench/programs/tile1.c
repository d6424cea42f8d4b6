/* A 1-D smoother and a dot product on N elements, with one element to each transfer. */
#include <stdio.h>

double x[N], y[N];

int main(void)
{
    double total = 0;
    for (int i = 0; i < N; i++)
        x[i] = i % 17;
    for (int step = 0; step < 30; step++) {
        double dot = 0;
#pragma omp parallel for
#pragma acc parallel loop copyin(x) copyout(y)
        for (int i = 1; i < N - 1; i++)
            y[i] = 0.25 * (x[i - 1] + x[i + 1]) + 0.5 * x[i];
#pragma omp parallel for reduction(+:dot)
#pragma acc parallel loop copyin(y) copy(x) reduction(+:dot)
        for (int i = 1; i < N - 1; i++) {
            dot += x[i] * y[i];
            x[i] = y[i];
        }
        total += dot;
    }
    printf("%.8e\n", total);
    return 0;
}
