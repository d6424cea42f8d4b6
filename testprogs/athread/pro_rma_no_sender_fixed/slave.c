// Everyone waits for a broadcast along the row, but only row 0 has a sender.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double mine[32], first[32];
    crts_rply_t sent = 0, arrived = 0;
    CRTS_dma_get(mine, in[CRTS_tid], sizeof mine);
    CRTS_ssync_array();
    if (CRTS_cid == 0) {
        CRTS_rma_row_ibcast(first, mine, sizeof mine, &sent, &arrived);
        CRTS_rma_wait_value(&sent, 1);
    }
    CRTS_rma_wait_value(&arrived, 1);
    CRTS_dma_put(out[CRTS_tid], first, sizeof first);
}
