/* Kirchhoff migration of N seismic traces: each point of the image sums its neighbours along a hyperbola. */
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

#include "survey.h"

extern void SLAVE_FUN(migrate)(void *);

int main(void)
{
    static struct survey s;
    double energy = 0;
    s.count = N;
    s.traces = malloc(N * sizeof *s.traces);
    s.image = malloc(N * sizeof *s.image);
    for (int z = 0; z < DEPTHS; z++)
        s.slowness[z] = 2.1f - z / 2048.0f;
    for (int x = 0; x < N; x++)
        for (int t = 0; t < SAMPLES; t++)
            s.traces[x][t] = (t + x / 3) % 41 - 20;
    athread_init();
    athread_spawn(migrate, &s);
    athread_join();
    for (int x = 0; x < N; x++)
        for (int z = 0; z < DEPTHS; z++)
            energy += s.image[x][z] * s.image[x][z];
    printf("%.6e\n", energy);
    return 0;
}
