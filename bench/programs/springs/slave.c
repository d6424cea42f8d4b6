#include <math.h>
#include <slave.h>
#include <string.h>

#include "chain.h"

__thread_local Molecule own;
__thread_local double forces[BEADS][3];

static void pull(const Bond *bond, const Bead *beads)
{
    double d[3], square = 0;
    for (int a = 0; a < 3; a++) {
        d[a] = beads[bond->to].x[a] - beads[bond->from].x[a];
        square += d[a] * d[a];
    }
    double tension = 1 - bond->length / sqrt(square);
    for (int a = 0; a < 3; a++) {
        forces[bond->from][a] += tension * d[a];
        forces[bond->to][a] -= tension * d[a];
    }
}

void slave_advance(void *all)
{
    for (Molecule *m = (Molecule *)all + athread_get_id(-1); m < (Molecule *)all + N; m += 64) {
        volatile int reply = 0;
        athread_get(PE_MODE, m, &own, sizeof own, (void *)&reply, 0, 0, 0);
        while (reply != 1)
            ;
        for (int step = 0; step < 5; step++) {
            memset(forces, 0, sizeof forces);
            for (int b = 0; b < own.bond_count; b++)
                pull(&own.bonds[b], own.beads);
            for (int b = 0; b < BEADS; b++)
                for (int a = 0; a < 3; a++) {
                    own.beads[b].v[a] += 0.05 * forces[b][a];
                    own.beads[b].x[a] += 0.05 * own.beads[b].v[a];
                }
        }
        athread_put(PE_MODE, own.beads, m->beads, sizeof own.beads, (void *)&reply, 0, 0);
        while (reply != 2)
            ;
    }
}
