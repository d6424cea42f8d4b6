// A five-point stencil. Each CPE streams its rows through two buffers, and a barrier parts the steps.
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

struct grid {
    double *from, *to;
    int rows;
    int steps;
    double weight;
};

enum { ROWS = 258, WIDTH = 32 };

extern void SLAVE_FUN(relax)(struct grid *);

int main(void) {
    struct grid g;
    g.from = malloc(ROWS * WIDTH * sizeof(double));
    g.to = calloc(ROWS * WIDTH, sizeof(double));
    g.rows = ROWS;
    g.steps = 2;
    g.weight = 0.25;
    for (int i = 0; i < ROWS * WIDTH; i++)
        g.from[i] = i % 7;
    athread_init();
    athread_spawn(relax, &g);
    athread_join();
    double sum = 0;
    for (int i = 0; i < ROWS * WIDTH; i++)
        sum += g.from[i];
    free(g.from);
    free(g.to);
    printf("%.4f\n", sum);
    return 0;
}
