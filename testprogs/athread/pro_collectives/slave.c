// Reductions, broadcasts and an all-to-all.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double id = CRTS_tid, mine = in[CRTS_tid][0], got[7], scratch[64], each[64];
    CRTS_scoll_redurt(&id, &got[0], 1, CRTS_double, OP_add, scratch, 64);
    CRTS_scoll_redurt(&id, &got[1], 1, CRTS_double, OP_max, scratch, 64);
    CRTS_rma_bcast_coll(&got[2], &mine, 8, 3);
    CRTS_rma_row_bcast_coll(&got[3], &mine, 8, 2);
    CRTS_rma_col_bcast_coll(&got[4], &mine, 8, 5);
    CRTS_dma_bcast_coll(&got[5], &in[0][7], 8);
    for (int k = 0; k < 64; k++)
        scratch[k] = mine + k;
    CRTS_scoll_alltoall(scratch, each, 8);
    got[6] = each[9];
    CRTS_dma_put(out[CRTS_tid], got, sizeof got);
}
