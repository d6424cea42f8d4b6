#include <slave.h>
__thread_local volatile int go, done;
__thread_local int result;
extern int input;

void kernel(void) {
    while (!go);
    result = input + _MYID; // want: error race "the MPE reads"
    done = 1;
}
