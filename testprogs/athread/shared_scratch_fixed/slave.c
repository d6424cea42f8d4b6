// A static array is one array for all 64 CPEs.
#include <slave.h>
extern double in[64][32], out[64][32];
static __thread_local double scratch[32];

void kernel(void) {
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = 2 * (scratch[j] = in[_MYID][j]);
}
