// On the Pro the block size comes before the stride, which is the gap between blocks.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double column[32];
    CRTS_dma_get_stride(column, &in[0][CRTS_tid % 32], sizeof column, 8, 31 * 8 - 2); // want: error dma-descriptor "stride"
    CRTS_dma_put(out[CRTS_tid], column, sizeof column);
}
