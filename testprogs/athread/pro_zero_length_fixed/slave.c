// With fewer rows than CPEs, some shares are empty.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double row[32];
    int bytes = CRTS_tid < 50 ? sizeof row : 0;
    if (bytes == 0)
        return;
    athread_dma_get(row, in[CRTS_tid], bytes);
    athread_dma_put(out[CRTS_tid], row, bytes);
}
