#include <slave.h>

enum { DEPTH = 256, STRIP = 8 };
extern double heat[DEPTH][N], conduction[DEPTH][N];
__thread_local double t[DEPTH][STRIP], c[DEPTH][STRIP], upper[DEPTH][STRIP];

void slave_solve(void *unused)
{
    const int piece = sizeof t[0], gap = sizeof heat[0] - piece;
    for (int first = athread_get_id(-1) * STRIP; first < N; first += 64 * STRIP) {
        volatile int reply = 0;
        athread_get(PE_MODE, &heat[0][first], t, sizeof t, (void *)&reply, 0, gap, piece);
        athread_get(PE_MODE, &conduction[0][first], c, sizeof c, (void *)&reply, 0, gap, piece);
        while (reply != 2)
            ;
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < STRIP; i++) {
                double below = k > 0 ? c[k - 1][i] : 0, above = k < DEPTH - 1 ? c[k][i] : 0;
                double pivot = 1 + below + above - (k > 0 ? below * upper[k - 1][i] : 0);
                upper[k][i] = above / pivot;
                t[k][i] = (t[k][i] + (k > 0 ? below * t[k - 1][i] : 0)) / pivot;
            }
        for (int k = DEPTH - 2; k >= 0; k--)
            for (int i = 0; i < STRIP; i++)
                t[k][i] += upper[k][i] * t[k + 1][i];
        athread_put(PE_MODE, t, &heat[0][first], sizeof t, (void *)&reply, gap, piece);
        while (reply != 3)
            ;
    }
}
