// Polls a flag on the heap by DMA.
#include <slave.h>
extern int result;

void kernel(int *go) {
    volatile int reply, seen = 0;
    while (!seen) {
        reply = 0;
        athread_get(PE_MODE, go, &seen, 4, &reply, 0, 0, 0);
        while (reply != 1);
    }
    result = seen;
}
