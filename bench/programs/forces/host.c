/* Lennard-Jones and Coulomb forces on N atoms, whose neighbours come through a software cache. N is a multiple of 400. */
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

#include "atoms.h"

#define SIDE 20
extern void SLAVE_FUN(pair_forces)(void *);

static void list_neighbours(int i, int *list)
{
    for (int z = -2; z <= 2; z++)
        for (int y = -2; y <= 2; y++)
            for (int x = -2; x <= 2; x++) {
                int square = x * x + y * y + z * z;
                if (square > 0 && square <= 6)
                    *list++ = (i + N + (z * SIDE + y) * SIDE + x) % N;
            }
}

int main(void)
{
    struct system s = {malloc(N * sizeof *s.atoms), malloc(N * sizeof *s.force), malloc(N * sizeof *s.neighbours), N, 2.6};
    double sum = 0;
    for (int i = 0; i < N; i++) {
        s.atoms[i].x = 1.1 * (i % SIDE) + 0.01 * (i % 7);
        s.atoms[i].y = 1.1 * (i / SIDE % SIDE) + 0.01 * (i % 11);
        s.atoms[i].z = 1.1 * (i / (SIDE * SIDE)) + 0.01 * (i % 13);
        s.atoms[i].charge = i % 2 ? 0.4 : -0.4;
        list_neighbours(i, s.neighbours[i]);
    }
    athread_init();
    for (int step = 0; step < 10; step++) {
        athread_spawn(pair_forces, &s);
        athread_join();
        for (int i = 0; i < N; i++) {
            s.atoms[i].x += 1e-4 * s.force[i][0];
            s.atoms[i].y += 1e-4 * s.force[i][1];
            s.atoms[i].z += 1e-4 * s.force[i][2];
        }
    }
    for (int i = 0; i < N; i++)
        for (int d = 0; d < 3; d++)
            sum += s.force[i][d] * s.force[i][d];
    printf("%.10e\n", sum);
    return 0;
}
