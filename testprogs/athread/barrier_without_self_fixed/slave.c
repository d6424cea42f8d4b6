// A barrier's mask must include the caller.
#include <slave.h>
extern double out[64][32];

void kernel(void) {
    athread_syn(ROW_SCOPE, _COL < 4 ? 0x0f : 0xf0);
    out[_MYID][0] = 1;
}
