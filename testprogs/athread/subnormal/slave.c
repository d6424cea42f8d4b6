// The wave of CPE 43 is 2^-129, which the MPE traps on.
#include <slave.h>
extern float wave[64];

void decay(void) {
    float height = 1;
    for (int i = 0; i < _MYID; i++)
        height /= 8;
    wave[_MYID] = height;
}
