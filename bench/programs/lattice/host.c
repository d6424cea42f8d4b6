/* Lattice Boltzmann flow (D2Q9) past obstacles, on N periodic rows. */
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

#include "lattice.h"

extern void SLAVE_FUN(stream_and_collide)(void *);

int main(void)
{
    static const float weight[3] = {1.0f / 6, 2.0f / 3, 1.0f / 6};
    struct step s = {malloc(N * sizeof(row)), malloc(N * sizeof(row)), malloc(N * sizeof *s.solid), N, 1.2f};
    double sum = 0;
    for (int y = 0; y < N; y++)
        for (int x = 0; x < WIDTH; x++) {
            s.solid[y][x] = x % 64 < 6 && y % 32 < 6;
            for (int d = 0; d < Q; d++)
                s.from[y][x][d] = weight[d / 3] * weight[d % 3] * (1 + 0.15f * (d % 3 - 1));
        }
    athread_init();
    for (int step = 0; step < 20; step++) {
        athread_spawn(stream_and_collide, &s);
        athread_join();
        row *old = s.from;
        s.from = s.to;
        s.to = old;
    }
    for (int y = 0; y < N; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int d = 0; d < Q; d++)
                sum += s.from[y][x][d] * (d % 3 - 1);
    printf("%.10e\n", sum);
    return 0;
}
