#include <math.h>
#include <slave.h>

#include "shield.h"

struct neutron {
    double x, cosine, energy;
    int cell, alive;
    unsigned long long seed;
};
__thread_local struct shield local;
__thread_local double tally[CELLS];

static double uniform(struct neutron *n)
{
    n->seed = n->seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return ((n->seed >> 12) + 0.5) / 4503599627370496.0;
}

static struct section look_up(int material, double energy)
{
    int low = 0, high = ENERGIES - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (local.energy[middle] > energy)
            high = middle;
        else
            low = middle;
    }
    const struct section *s = &local.sections[material][low];
    double f = (energy - local.energy[low]) / (local.energy[high] - local.energy[low]);
    return (struct section){s[0].total + f * (s[1].total - s[0].total), s[0].absorption + f * (s[1].absorption - s[0].absorption)};
}

static void fly(struct neutron *n)
{
    int material = local.material[n->cell], forward = n->cosine > 0;
    struct section s = look_up(material, n->energy);
    double to_collision = -log(uniform(n)) / s.total;
    double to_wall = (n->cell + forward - n->x) / n->cosine;
    if (to_wall < to_collision) {
        tally[n->cell] += to_wall;
        n->x = n->cell + forward;
        n->cell += forward ? 1 : -1;
        n->alive = n->cell >= 0 && n->cell < CELLS;
        return;
    }
    tally[n->cell] += to_collision;
    n->x += to_collision * n->cosine;
    double a = local.mass[material], turn = 2 * uniform(n) - 1;
    n->energy *= (a * a + 2 * a * turn + 1) / ((a + 1) * (a + 1));
    n->cosine = 2 * uniform(n) - 1;
    n->alive = uniform(n) * s.total > s.absorption && n->energy > local.energy[0];
}

void slave_transport(void *unused)
{
    int id = athread_get_id(-1);
    volatile int reply = 0;
    athread_get(PE_MODE, &shield, &local, sizeof local, (void *)&reply, 0, 0, 0);
    for (int c = 0; c < CELLS; c++)
        tally[c] = 0;
    while (reply != 1)
        ;
    for (int history = id; history < N; history += 64) {
        struct neutron n = {CELLS / 2, 1, 2e6, CELLS / 2, 1, history * 0x9e3779b97f4a7c15ULL};
        while (n.alive)
            fly(&n);
    }
    athread_put(PE_MODE, tally, flux[id], sizeof tally, (void *)&reply, 0, 0);
    while (reply != 2)
        ;
}
