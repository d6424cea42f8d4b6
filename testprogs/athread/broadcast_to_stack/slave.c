// Broadcasts twice into a stack buffer. Only the sender waits for the first; every CPE waits for the second.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double first[32], second[32];
    volatile int reply = 0;
    if (_MYID == 0) {
        athread_get(BCAST_MODE, in[5], first, sizeof first, &reply, 0xff, 0, 0);
        while (reply != 1);
    }
    athread_syn(ARRAY_SCOPE, 0xffff);
    reply = 0;
    athread_syn(ARRAY_SCOPE, 0xffff);
    if (_MYID == 63)
        athread_get(BCAST_MODE, in[6], second, sizeof second, &reply, 0xff, 0, 0);
    while (reply != 1);
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = first[j] + second[j];
}
