// The lock of a row does not keep other rows out.
#include <slave.h>
extern double out[64][32];

void kernel(void) {
    CRTS_smutex_lock_row();
    out[0][0] += CRTS_tid; // want: error race "out"
    CRTS_smutex_unlock_row();
}
