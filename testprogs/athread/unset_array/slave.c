// Sums into a stack array that starts with whatever was in LDM.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double sum[32];
    volatile int reply = 0;
    for (int j = 0; j < 32; j++)
        sum[j] += in[_MYID][j];
    athread_put(PE_MODE, sum, out[_MYID], sizeof sum, &reply, 0, 0);
    while (reply != 1);
}
