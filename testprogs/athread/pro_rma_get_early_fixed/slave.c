// Fetches a neighbour's value, which is there only after a barrier.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double mine, theirs;
__thread_local crts_rply_t taken;

void kernel(void) {
    mine = in[CRTS_tid][0];
    CRTS_ssync_peer(CRTS_tid ^ 1);
    CRTS_rma_get(&theirs, sizeof theirs, CRTS_tid ^ 1, &mine, &taken);
    CRTS_rma_wait_value(&taken, 1);
    out[CRTS_tid][0] = theirs;
}
