/* Scales each row of a table by the largest of all its values, which the CPEs find together. */
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

#define ROWS 192
#define WIDTH 24

struct table {
    double *values;
    double *peaks;
    int rows;
    int width;
};

extern void SLAVE_FUN(normalize)(void *);

int main(void) {
    struct table t;
    t.rows = ROWS;
    t.width = WIDTH;
    t.values = malloc(ROWS * WIDTH * sizeof(double));
    t.peaks = malloc(64 * sizeof(double));
    for (int i = 0; i < ROWS * WIDTH; i++)
        t.values[i] = i % 97 + 1;
    athread_init();
    athread_spawn(normalize, &t);
    athread_join();
    double sum = 0;
    for (int i = 0; i < ROWS * WIDTH; i++)
        sum += t.values[i];
    printf("%.4f\n", sum);
    free(t.values);
    free(t.peaks);
    return 0;
}
