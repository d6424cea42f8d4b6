#include <crts.h>
#include <slave.h>

struct bodies {
    double *place, *force;
    int each;
    float scale;
};

extern double energy;
__thread_local double guests[2][4];
__thread_local crts_rply_t arrived;
__thread_local crts_rply_t sent;

void interact(struct bodies *shared) {
    struct bodies b;
    double force[4];
    CRTS_dma_get(&b, shared, sizeof b);
    int n = b.each;
    double *mine = CRTS_pldm_malloc(n * sizeof(double));
    crts_rply_t fetched = 0;
    CRTS_dma_iget(mine, b.place + CRTS_tid * n, n * sizeof(double), &fetched);
    for (int i = 0; i < n; i++)
        force[i] = 0;
    CRTS_dma_wait_value(&fetched, 1);
    for (int i = 0; i < n; i++)
        guests[0][i] = mine[i];
    double own = 0;
    for (int hop = 0; hop < 8; hop++) {
        int now = hop % 2;
        arrived = 0;
        sent = 0; // harmless: no-reset (the receiver waits too, and a barrier follows)
        CRTS_ssync_array();
        CRTS_rma_iput(guests[now], &sent, n * sizeof(double), (CRTS_tid + 1) % 64, guests[1 - now], &arrived);
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                double d = guests[now][j] - mine[i];
                force[i] += b.scale * d;
                own += d * d;
            }
        CRTS_rma_wait_value(&sent, 1);
        CRTS_rma_wait_value(&arrived, 1);
    }
    CRTS_pldm_free(mine, n * sizeof(double));
    CRTS_dma_put(b.force + CRTS_tid * n, force, n * sizeof(double));
    CRTS_smutex_lock_array();
    energy += own;
    CRTS_smutex_unlock_array();
}
