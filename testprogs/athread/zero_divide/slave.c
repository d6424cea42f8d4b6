// CPE 0 divides by its own number.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double id = _MYID;
    out[_MYID][0] = in[_MYID][0] / id; // want: warning fp-exception
}
