// Two transfers of one CPE are not ordered unless it waits in between.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double sent[32], back[32];
__thread_local volatile int reply;

void kernel(void) {
    for (int j = 0; j < 32; j++)
        sent[j] = 7;
    reply = 0;
    athread_put(PE_MODE, sent, in[_MYID], sizeof sent, &reply, 0, 0);
    athread_get(PE_MODE, in[_MYID], back, sizeof back, &reply, 0, 0, 0); // want: error race
    while (reply != 2);
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = back[j];
}
