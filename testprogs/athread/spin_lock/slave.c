// A lock that is taken with an atomic increment and released with a plain store.
#include <slave.h>
extern double out[64][32];
volatile long lock;

void kernel(void) {
    while (atomic_inc1_l(&lock) != 0);
    out[0][0] += _MYID;
    asm volatile("memb");
    lock = 0;
}
