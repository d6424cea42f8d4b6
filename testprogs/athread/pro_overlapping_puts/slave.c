// Each CPE stores one number too many, into its neighbour's row.
#include <slave.h>
extern double out[64][32];

void kernel(void) {
    double row[33];
    for (int j = 0; j < 33; j++)
        row[j] = CRTS_tid + 1;
    CRTS_dma_put(out[CRTS_tid], row, CRTS_tid < 63 ? 33 * 8 : 32 * 8); // want: error race "out"
}
