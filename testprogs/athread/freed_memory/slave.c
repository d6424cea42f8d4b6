#include <slave.h>
extern int result;
__thread_local int value;

void kernel(int *input) {
    volatile int reply = 0;
    athread_get(PE_MODE, input, &value, 4, &reply, 0, 0, 0); // want: error use-after-free
    while (reply != 1);
    result = 2 * value;
}
