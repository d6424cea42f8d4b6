#include <slave.h>

long values[64];

void kernel(void *forever) {
    while (forever);
    values[_MYID] = 100;
    athread_sigsend(0, SW3_SIGMAX - 1, (sigval_t){.sival_ptr = &values[_MYID]});
}
