// A matrix times a vector, in tiles. Registers carry the vector down the columns, and the sums along the rows.
// flags: --chip sw26010
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

extern void SLAVE_FUN(multiply)(void);
double matrix[32][32];
double vector[32];
double *product;

int main(void) {
    product = malloc(32 * sizeof(double));
    for (int i = 0; i < 32; i++) {
        vector[i] = i % 5;
        for (int j = 0; j < 32; j++)
            matrix[i][j] = i - 2 * j;
    }
    athread_init();
    athread_spawn(multiply, 0);
    athread_join();
    double sum = 0;
    for (int i = 0; i < 32; i++)
        sum += (i + 1) * product[i];
    printf("%.0f\n", sum);
    return 0;
}
