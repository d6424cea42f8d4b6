/* Monte Carlo histories of N neutrons in a layered shield, with tabulated cross sections. */
#include <athread.h>
#include <stdio.h>

#include "shield.h"

extern void SLAVE_FUN(transport)(void *);
struct shield shield = {.mass = {2, 12, 56}};
double flux[64][CELLS];

int main(void)
{
    double sum = 0, energy = 1e-3;
    for (int e = 0; e < ENERGIES; e++) {
        shield.energy[e] = energy;
        energy *= 1.09;
        for (int m = 0; m < MATERIALS; m++) {
            shield.sections[m][e].total = 0.8 + 0.3 * m + 0.05 * ((e * (m + 3)) % 11);
            shield.sections[m][e].absorption = 0.01 * (m + 1) + 0.5 / (e + 2);
        }
    }
    for (int c = 0; c < CELLS; c++)
        shield.material[c] = c / 4 % MATERIALS;
    athread_init();
    athread_spawn(transport, 0);
    athread_join();
    for (int id = 0; id < 64; id++)
        for (int c = 0; c < CELLS; c++)
            sum += flux[id][c] * (c + 1);
    printf("%.10e\n", sum / N);
    return 0;
}
