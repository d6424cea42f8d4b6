// Waits for more replies than there are transfers.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double row[32];
__thread_local volatile int reply;

void kernel(void) {
    reply = 0;
    athread_get(PE_MODE, in[_MYID], row, sizeof row, &reply, 0, 0, 0);
    while (reply != 2); // want: error deadlock
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = row[j];
}
