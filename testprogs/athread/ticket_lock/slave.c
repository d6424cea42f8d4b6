// A lock made of two atomic counters guards a shared sum.
#include <slave.h>
extern double out[64][32];
volatile int next_ticket, serving;

void kernel(void) {
    out[0][0] += _MYID; // want: error race "out"
}
