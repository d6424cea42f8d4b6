#include <slave.h>

struct grid {
    double *from, *to;
    int rows;
    int steps;
    double weight;
};

enum { WIDTH = 32 };

__thread_local double in[2][3 * WIDTH];
__thread_local double out[2][WIDTH];
__thread_local volatile int got[2];
__thread_local volatile int stored[2];

static void fetch(double *field, int row, int side) {
    got[side] = 0;
    athread_get(PE_MODE, field + (row - 1) * WIDTH, in[side], 3 * WIDTH * sizeof(double), &got[side], 0, 0, 0);
}

void relax(struct grid *shared) {
    struct grid g;
    volatile int reply = 0;
    athread_get(PE_MODE, shared, &g, sizeof g, &reply, 0, 0, 0);
    while (reply != 1);
    int share = (g.rows - 2) / 64;
    int first = 1 + _MYID * share;
    for (int step = 0; step < g.steps; step++) {
        double *from = step % 2 ? g.to : g.from;
        double *to = step % 2 ? g.from : g.to;
        fetch(from, first, 0);
        for (int k = 0; k < share; k++) {
            int side = k % 2;
            if (k + 1 < share)
                fetch(from, first + k + 1, 1 - side);
            while (got[side] != 1);
            if (k >= 2)
                while (stored[side] != 1);
            double *mid = in[side] + WIDTH;
            for (int j = 0; j < WIDTH; j++)
                out[side][j] = g.weight * (mid[j - WIDTH] + mid[j + WIDTH] + mid[(j + 1) % WIDTH] + mid[(j + WIDTH - 1) % WIDTH]);
            stored[side] = 0;
            athread_put(PE_MODE, out[side], to + (first + k) * WIDTH, WIDTH * sizeof(double), &stored[side], 0, 0);
        }
        while (stored[0] != 1);
        while (stored[1] != 1);
        athread_syn(ARRAY_SCOPE, 0xffff);
    }
}
