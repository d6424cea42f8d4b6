// Reads main memory directly while a put to it is in flight.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double five = 5;
    volatile int reply = 0;
    athread_put(PE_MODE, &five, in[_MYID], 8, &reply, 0, 0);
    while (reply != 1);
    out[_MYID][0] = in[_MYID][0];
}
