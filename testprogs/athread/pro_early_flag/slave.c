// A flag that travels alongside its data may arrive first.
#include <slave.h>
extern double in[64][32], out[64][32];
volatile int ready;

void kernel(void) {
    double row[32];
    if (CRTS_tid == 0) {
        crts_rply_t reply = 0;
        int one = 1;
        for (int j = 0; j < 32; j++)
            row[j] = j + 1;
        CRTS_dma_iput(in[0], row, sizeof row, &reply); // want: error race "in"
        CRTS_dma_iput(&ready, &one, sizeof one, &reply);
        CRTS_dma_wait_value(&reply, 2);
    } else if (CRTS_tid == 1) {
        while (!ready);
        CRTS_dma_get(row, in[0], sizeof row);
        CRTS_dma_put(out[1], row, sizeof row);
    }
}
