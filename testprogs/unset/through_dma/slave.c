#include <slave.h>
#include "job.h"
__thread_local double total;
void work(struct job *arg) {
    struct job j;
    volatile int reply = 0;
    athread_get(PE_MODE, arg, &j, sizeof j, (void *)&reply, 0, 0, 0);
    while (reply != 1);
    for (int i = j.first; i < j.count; i++) // want: error uninitialized "from j decides the bounds of a loop"
        total += j.scale;
}
