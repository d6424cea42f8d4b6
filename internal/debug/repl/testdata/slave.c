#include <slave.h>
#include <simd.h>

struct job { double factor; int count; char name[8]; double *out; };
extern double a[];
__thread_local double buf[4];
__thread_local volatile int reply;

static double times(double x, double factor) {
    double y = x * factor;
    return y;
}

void scale(struct job *job) {
    int me = athread_get_id(-1);
    doublev4 v = me;
    reply = 0;
    athread_get(PE_MODE, &a[4 * me], buf, 32, &reply, 0, 0, 0);
    while (reply != 1);
    for (int k = 0; k < job->count; k++)
        buf[k] = times(buf[k], job->factor);
    athread_syn(ARRAY_SCOPE, 0xffff);
    athread_put(PE_MODE, buf, &job->out[4 * me], 32, &reply, 0, 0);
    while (reply != 2);
}
