// A wave that is too small to matter is set to zero.
#include <slave.h>
extern float wave[64];

void decay(void) {
    float height = 1;
    for (int i = 0; i < _MYID; i++)
        height /= 8;
    wave[_MYID] = height < 1e-30f ? 0 : height;
}
