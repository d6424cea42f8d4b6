// One CPE fetches for all. The others may read only once they know that it has arrived.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double row[32];
__thread_local volatile int reply;

void kernel(void) {
    if (_MYID == 0) {
        reply = 0;
        athread_get(BCAST_MODE, in[5], row, sizeof row, &reply, 0xff, 0, 0);
        while (reply != 1);
    }
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = row[j]; // want: error race "row"
}
