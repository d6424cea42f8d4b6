// A barrier's mask must include the caller.
#include <slave.h>
extern double out[64][32];

void kernel(void) {
    athread_syn(ROW_SCOPE, 0x0f); // want: error deadlock "leaves out"
    out[_MYID][0] = 1;
}
