/* N molecules of beads on springs, each of which takes several steps in LDM. */
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

#include "chain.h"

extern void SLAVE_FUN(advance)(void *);

int main(void)
{
    Molecule *molecules = calloc(N, sizeof *molecules);
    double sum = 0;
    for (int m = 0; m < N; m++) {
        Molecule *one = &molecules[m];
        for (int b = 0; b < BEADS; b++) {
            one->beads[b] = (Bead){{b, (b * b + m) % 7 * 0.2, b % 3 * 0.3}};
            for (int reach = 1; reach < 4 && reach <= b; reach += 2)
                one->bonds[one->bond_count++] = (Bond){b - reach, b, 1.1f * reach};
        }
    }
    athread_init();
    for (int step = 0; step < 4; step++) {
        athread_spawn(advance, molecules);
        athread_join();
    }
    for (int m = 0; m < N; m++)
        sum += molecules[m].beads[m % BEADS].x[1];
    printf("%.10e\n", sum);
    return 0;
}
