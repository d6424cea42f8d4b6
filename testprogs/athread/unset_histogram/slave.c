// The counts never start at zero.
#include <slave.h>
extern int out[64];

void kernel(void) {
    int count[16];
    volatile int reply = 0;
    for (int i = 0; i < 160; i++)
        count[i * 7 % 16]++;
    athread_put(PE_MODE, count + 3, &out[_MYID], 4, (void *)&reply, 0, 0);
    while (reply != 1)
        ;
}
