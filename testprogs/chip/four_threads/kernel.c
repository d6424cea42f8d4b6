#include <slave.h>

struct job { int part, group; };
extern double out[4][64];

void fill(struct job *job) {
    volatile int reply = 0;
    double value = 100 * job->part + _MYID;
    athread_put(PE_MODE, &value, &out[job->part][_MYID], sizeof value, &reply, 0, 0);
    while (reply != 1);
    athread_syn(ARRAY_SCOPE, 0xffff);
    if (_MYID == 0) job->group = _CGN;
}
