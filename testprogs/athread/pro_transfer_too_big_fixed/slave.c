// Fetches far more than its buffer, and than all of LDM.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double row[32];
    CRTS_dma_get(row, in[_MYID], sizeof row);
    CRTS_dma_put(out[_MYID], row, sizeof row);
}
