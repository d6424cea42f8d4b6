// A barrier follows the reset of the counter.
#include <slave.h>
extern int next, out[64];

void kernel(void) {
    if (_MYID == 0)
        next = 0;
    athread_syn(ARRAY_SCOPE, 0xffff);
    for (int task; (task = __sync_fetch_and_add(&next, 1)) < 100;)
        out[_MYID] += task;
}
