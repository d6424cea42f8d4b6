// Half of the buffer is stored without ever being set.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double row[32];
    CRTS_dma_get(row, in[_MYID], 16 * 8);
    double sum = 0;
    for (int j = 16; j < 32; j++)
        sum += row[j];
    if (sum == 0) // want: error uninitialized
        CRTS_dma_put(out[_MYID], row, 16 * 8);
}
