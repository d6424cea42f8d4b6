// A loop that polls several flags, and works in between, is a wait while it finds nothing to do.
#include <slave.h>
extern volatile int left, right;
__thread_local int served[2];
void kernel(void) {
    int did_left = 0, did_right = 0, side;
    while (!did_left || !did_right) { // want: error deadlock
        if (left && !did_left)
            side = 0, did_left = 1;
        else if (right && !did_right)
            side = 1, did_right = 1;
        else
            continue;
        served[side]++;
    }
}
