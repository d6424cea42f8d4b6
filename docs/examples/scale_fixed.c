#include <slave.h>

extern double rows[64][256];
__thread_local double row[256];

void scale(void *unused)
{
    volatile int reply = 0;
    athread_get(PE_MODE, rows[_MYID], row, sizeof row, (void *)&reply, 0, 0, 0);
    while (reply != 1)
        ;
    for (int i = 0; i < 256; i++)
        row[i] *= 2;
    athread_put(PE_MODE, row, rows[_MYID], sizeof row, (void *)&reply, 0, 0);
    while (reply != 2)
        ;
}
