#include <slave.h>

__thread_local int mine, theirs;
__thread_local athread_rply_t sent, received;

void pass(void *unused) {
    mine = 100 + _PEN;
    athread_ssync_array();
    athread_rma_iput(&mine, &sent, 4, (_PEN + 1) % 64, &theirs, &received);
    athread_rma_wait_value(&received, 1);
    athread_rma_wait_value(&sent, 1);
    athread_ssync_array();
}
