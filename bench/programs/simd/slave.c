#include <simd.h>
#include <slave.h>

#define TILE 1024
extern double x[N], y[N];
__thread_local double xs[TILE] __attribute__((aligned(32))), ys[TILE] __attribute__((aligned(32)));

void slave_relax(void *unused)
{
    doublev4 half = {0.5, 0.5, 0.5, 0.5}, third = {0.3, 0.3, 0.3, 0.3}, u, v;
    for (int at = athread_get_id(-1) * TILE; at < N; at += 64 * TILE) {
        volatile int reply = 0;
        athread_get(PE_MODE, x + at, xs, sizeof xs, (void *)&reply, 0, 0, 0);
        athread_get(PE_MODE, y + at, ys, sizeof ys, (void *)&reply, 0, 0, 0);
        while (reply != 2)
            ;
        for (int i = 0; i < TILE; i += 4) {
            simd_load(u, xs + i);
            simd_load(v, ys + i);
            v = half * v + u * (third + u * (half + u * third));
            simd_store(v, ys + i);
        }
        athread_put(PE_MODE, ys, y + at, sizeof ys, (void *)&reply, 0, 0);
        while (reply != 3)
            ;
    }
}
