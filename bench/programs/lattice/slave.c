#include <slave.h>

#include "lattice.h"

__thread_local row in[3], out;
__thread_local int solid[WIDTH];
__thread_local float weight[3] = {1.0f / 6, 2.0f / 3, 1.0f / 6};

static void collide(const float *f, float *next, float omega)
{
    float density = 0, u = 0, v = 0;
    for (int d = 0; d < Q; d++) {
        density += f[d];
        u += f[d] * (d % 3 - 1);
        v += f[d] * (d / 3 - 1);
    }
    u /= density;
    v /= density;
    for (int d = 0; d < Q; d++) {
        float along = u * (d % 3 - 1) + v * (d / 3 - 1);
        float equilibrium = weight[d / 3] * weight[d % 3] * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (u * u + v * v));
        next[d] = f[d] + omega * (equilibrium - f[d]);
    }
}

void slave_stream_and_collide(void *shared)
{
    struct step s;
    volatile int reply = 0;
    athread_get(PE_MODE, shared, &s, sizeof s, (void *)&reply, 0, 0, 0);
    while (reply != 1)
        ;
    for (int y = athread_get_id(-1); y < s.rows; y += 64) {
        reply = 0;
        for (int r = 0; r < 3; r++)
            athread_get(PE_MODE, s.from[(y + r - 1 + s.rows) % s.rows], in[r], sizeof(row), (void *)&reply, 0, 0, 0);
        athread_get(PE_MODE, s.solid[y], solid, sizeof solid, (void *)&reply, 0, 0, 0);
        while (reply != 4)
            ;
        for (int x = 0; x < WIDTH; x++) {
            float f[Q];
            for (int d = 0; d < Q; d++)
                f[d] = in[2 - d / 3][(x + WIDTH + 1 - d % 3) % WIDTH][d];
            if (solid[x])
                for (int d = 0; d < Q; d++)
                    out[x][d] = f[Q - 1 - d];
            else
                collide(f, out[x], s.omega);
        }
        athread_put(PE_MODE, out, s.to[y], sizeof out, (void *)&reply, 0, 0);
        while (reply != 5)
            ;
    }
}
