// CPE 0 divides by its own number.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double id = CRTS_tid;
    out[CRTS_tid][0] = in[CRTS_tid][0] / id; // want: warning fp-exception
}
