// A lock made of two atomic counters guards a shared sum.
#include <slave.h>
extern double out[64][32];
volatile int next_ticket, serving;

void kernel(void) {
    int ticket = atomic_inc1_w(&next_ticket);
    while (serving != ticket);
    out[0][0] += _MYID;
    atomic_inc1_w(&serving);
}
