// CPEs without work must still come to the barrier.
#include <slave.h>
extern double out[64][32];

void kernel(void) {
    athread_syn(ARRAY_SCOPE, 0xffff);
    if (_MYID >= 60)
        return;
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = 1;
}
