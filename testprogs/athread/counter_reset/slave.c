// The others may take tasks before CPE 0 has reset the counter.
#include <slave.h>
extern int next, out[64];

void kernel(void) {
    if (_MYID == 0)
        next = 0;
    for (int task; (task = __sync_fetch_and_add(&next, 1)) < 100;) // want: error race "CPE 1 writes next, which CPE 0 writes"
        out[_MYID] += task;
}
