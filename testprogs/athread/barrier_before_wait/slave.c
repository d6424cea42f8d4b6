// A barrier does not end a transfer.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double id = _MYID;
    volatile int reply = 0;
    athread_put(PE_MODE, &id, &in[_MYID][1], 8, &reply, 0, 0); // want: error race "in"
    athread_syn(ARRAY_SCOPE, 0xffff);
    out[_MYID][0] = in[(_MYID + 1) % 64][1];
    athread_syn(ARRAY_SCOPE, 0xffff);
    while (reply != 1);
}
