// The transfer is longer than its LDM buffer.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local float row[32];
__thread_local volatile int reply;

void kernel(void) {
    reply = 0;
    athread_get(PE_MODE, in[_MYID], row, 32 * sizeof(double), &reply, 0, 0, 0); // want: error out-of-bounds "row"
    while (reply != 1);
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = row[j];
}
