// Forces between all pairs of bodies. The blocks travel round a ring of CPEs by RMA.
// flags: --chip sw26010-pro
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

struct bodies {
    double *place, *force;
    int each;
    float scale;
};

extern void SLAVE_FUN(interact)(struct bodies *);
double energy;

int main(void) {
    struct bodies b;
    b.each = 4;
    b.scale = 2;
    b.place = malloc(256 * sizeof(double));
    b.force = malloc(256 * sizeof(double));
    for (int i = 0; i < 256; i++)
        b.place[i] = i % 9;
    CRTS_init();
    athread_spawn(interact, &b);
    athread_join();
    free(b.place);
    double moment = 0;
    for (int i = 0; i < 256; i++)
        moment += i * b.force[i];
    printf("%.0f %.0f\n", moment, energy);
    return 0;
}
