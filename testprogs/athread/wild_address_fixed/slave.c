// Adds the base of the private segment to an address that is complete already.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    long address = (long)in[_MYID];
    double row[32];
    volatile int reply = 0;
    athread_get(PE_MODE, (void *)address, row, sizeof row, &reply, 0, 0, 0);
    while (reply != 1);
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = row[j];
}
