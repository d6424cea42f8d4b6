#include <slave.h>

extern double ring[2][64 * 32];

void slave_diffuse(void *unused)
{
    int first = athread_get_id(-1) * 32;
    double cells[34];
    for (int step = 0; step < N; step++) {
        double *from = ring[step % 2], *to = ring[1 - step % 2];
        cells[0] = from[(first + 64 * 32 - 1) % (64 * 32)];
        cells[33] = from[(first + 32) % (64 * 32)];
        for (int i = 0; i < 32; i++)
            cells[i + 1] = from[first + i];
        for (int i = 0; i < 32; i++)
            to[first + i] = 0.98 * cells[i + 1] + 0.01 * (cells[i] + cells[i + 2]);
        athread_syn(ARRAY_SCOPE, 0xffff);
    }
}
