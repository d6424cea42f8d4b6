#include <slave.h>

extern long far;

void kernel(void *unused) {
    int me = athread_get_id(-1);
    double *scratch = ldm_malloc(1000), table[16];
    int *p = (int *)far;
    table[0] = scratch[0] = me;
    if (me == 5 && far)
        scratch[1] = *p;
    if (me != 7)
        athread_syn(ARRAY_SCOPE, 0xffff);
    ldm_free(scratch, 1000);
}
