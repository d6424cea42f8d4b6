// RANK_MODE deals pieces of 4 numbers to the 8 CPEs of a row in turn.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double share[32];
__thread_local volatile int reply;

void kernel(void) {
    if (_COL == 0) {
        reply = 0;
        athread_get(RANK_MODE, in[_MYID], share, 8 * sizeof share, &reply, 0, 0, 4 * 8);
        while (reply != 1);
    }
    athread_syn(ROW_SCOPE, 0xff);
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = share[j];
}
