// A wait that follows a transfer at once ends it only if it is the right wait.
#include <slave.h>
extern int in[64][16], out[64];
__thread_local volatile int reply, other;
__thread_local int a[16], b[16], c[16], d[16];

void kernel(void *unused) {
    int id = athread_get_id(-1), sum = 0;
    for (int step = 1; step <= 20; step++) {
        athread_get(PE_MODE, in[id], a, sizeof a, (void *)&reply, 0, 0, 0);
        while (reply != step);
        sum += a[step % 16];
    }
    out[id] = sum;

    other = 1;
    reply = 0;
    athread_get(PE_MODE, in[id], b, sizeof b, (void *)&reply, 0, 0, 0);
    while (other != 1);
    sum += b[0]; // want: error dma-hazard
    while (reply != 1);

    athread_get(PE_MODE, in[id], c, sizeof c, (void *)&reply, 0, 0, 0);
    while (reply < 1);
    sum += c[0]; // want: error dma-hazard
    while (reply != 2);

    other = 0;
    athread_get(PE_MODE, in[id], d, sizeof d, (void *)&other, 0, 0, 0);
    athread_get(PE_MODE, in[id], a, sizeof a, (void *)&reply, 0, 0, 0);
    while (reply != 3);
    sum += a[0];
    sum += d[0]; // want: error dma-hazard
    while (other != 1);
}
