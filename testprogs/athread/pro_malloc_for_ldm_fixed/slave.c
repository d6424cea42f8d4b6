// malloc gives main memory, also on a CPE.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double *row = ldm_malloc(256);
    CRTS_dma_get(row, in[_MYID], 256);
    CRTS_dma_put(out[_MYID], row, 256);
    ldm_free(row, 256);
}
