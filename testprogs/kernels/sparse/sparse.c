// Products with a sparse matrix, and a count of the entries in each column.
#include <stdio.h>
#include <stdlib.h>

enum { N = 200, EACH = 3 };

int column[N][EACH];
double value[N][EACH];
int uses[N];

static double dot(const double *a, const double *b, int n) {
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[k] * b[k];
    return sum;
}

int main(void) {
    double *x = malloc(N * sizeof(double));
    double *y = calloc(N, sizeof(double));
    double gathered[EACH];
    double norm;
    for (int i = 0; i < N; i++)
        x[i] = i % 3;
#pragma acc parallel loop copyout(column, value)
    for (int i = 0; i < N; i++)
        for (int k = 0; k < EACH; k++) {
            column[i][k] = (i * i + 7 * k) % N;
            value[i][k] = k + 1;
        }
#pragma acc parallel loop copyin(column, value) copy(y[0:N]) local(gathered) annotate(readonly(x))
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < EACH; k++)
            gathered[k] = x[column[i][k]];
        y[i] += dot(&value[i][0], gathered, EACH);
    }
#pragma acc parallel loop copyin(column) cache(uses)
    for (int i = 0; i < N; i++)
        for (int k = 0; k < EACH; k++) {
#pragma acc atomic update
            uses[column[i][k]]++;
        }
    norm = 0;
#pragma acc parallel loop copyin(y[0:N], uses) tile(8) reduction(+:norm)
    for (int i = 0; i < N; i++)
        norm += y[i] * uses[i];
    free(x);
    printf("%.0f\n", norm);
    return 0;
}
