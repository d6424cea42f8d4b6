// The buffer of a put is read until its reply arrives.
#include <slave.h>
extern double out[64][32];
__thread_local double half[16];
__thread_local volatile int reply;

void kernel(void) {
    reply = 0;
    for (int h = 0; h < 2; h++) {
        for (int j = 0; j < 16; j++)
            half[j] = h;
        athread_put(PE_MODE, half, &out[_MYID][16 * h], sizeof half, &reply, 0, 0);
        while (reply != h + 1);
    }
    while (reply != 2);
}
