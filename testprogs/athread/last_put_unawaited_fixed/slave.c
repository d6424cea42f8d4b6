// A join is not known to wait for transfers.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double row[32];
__thread_local volatile int reply;

void kernel(void) {
    for (int j = 0; j < 32; j++)
        row[j] = in[_MYID][j];
    reply = 0;
    athread_put(PE_MODE, row, out[_MYID], sizeof row, &reply, 0, 0);
    while (reply != 1);
}
