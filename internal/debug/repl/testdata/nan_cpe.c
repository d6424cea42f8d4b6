#include <slave.h>
extern double in[64][2], out[64][2];
__thread_local double row[2];
void invert(void) {
    volatile int reply = 0;
    athread_get(PE_MODE, in[_MYID], row, sizeof row, (void *)&reply, 0, 0, 0);
    while (reply != 1);
    for (int k = 0; k < 2; k++)
        row[k] = 1 / row[k];
    athread_put(PE_MODE, row, out[_MYID], sizeof row, (void *)&reply, 0, 0);
    while (reply != 2);
}
