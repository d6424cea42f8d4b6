// The stack grows down into the static variables, which the hardware does not notice.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double table[4096];

void kernel(void) { // want: error ldm-overflow
    double work[4096];
    for (int j = 0; j < 32; j++) {
        table[j] = in[_MYID][j];
        work[j] = table[j];
        out[_MYID][j] = work[j];
    }
}
