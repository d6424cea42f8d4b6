// Each CPE fetches the row that its neighbour has just stored.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double row[32];
__thread_local volatile int reply;

void kernel(void) {
    for (int j = 0; j < 32; j++)
        row[j] = 32 * _MYID + j + 1;
    reply = 0;
    athread_put(PE_MODE, row, in[_MYID], sizeof row, &reply, 0, 0); // want: error race "in"
    while (reply != 1);
    athread_get(PE_MODE, in[(_MYID + 1) % 64], row, sizeof row, &reply, 0, 0, 0);
    while (reply != 2);
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = row[j];
}
