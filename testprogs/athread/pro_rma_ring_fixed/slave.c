// A blocking put waits for its own side only: the receiver has to wait too.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double mine[32], theirs[32];
__thread_local crts_rply_t arrived;

void kernel(void) {
    CRTS_dma_get(mine, in[CRTS_tid], sizeof mine);
    arrived = 0;
    CRTS_ssync_array();
    CRTS_rma_put(mine, sizeof mine, (CRTS_tid + 1) % 64, theirs, &arrived);
    CRTS_rma_wait_value(&arrived, 1);
    for (int j = 0; j < 32; j++)
        out[CRTS_tid][j] = theirs[j];
    CRTS_ssync_array();
}
