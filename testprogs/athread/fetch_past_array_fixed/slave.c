// A fixed-length get runs past the array at its end, which is harmless while the excess is unused.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double row[34];
__thread_local volatile int reply;

void kernel(void) {
    athread_get(PE_MODE, in[_MYID], row, _MYID < 63 ? sizeof row : sizeof in[0], &reply, 0, 0, 0);
    while (reply != 1);
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = row[j];
}
