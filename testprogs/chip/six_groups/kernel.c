#include <slave.h>

extern long *numbers, totals[6], unordered[6], winner;
__thread_local long next[64];
__thread long own = 1000;

/* Each group sums what the next has written. */
void sum(void) {
    long mine = own + CRTS_cgn * 64 + CRTS_tid;
    CRTS_dma_put(&numbers[CRTS_node_trank], &mine, sizeof mine);
    CRTS_ssync_node();
    if (CRTS_tid == 0) {
        CRTS_dma_get(next, &numbers[(CRTS_cgn + 1) % 6 * 64], sizeof next);
        for (int i = 0; i < 64; i++) totals[CRTS_cgn] += next[i];
        unordered[CRTS_cgn] = 1; // want: error race "CPE 0 of group 1 writes unordered.1., which CPE 5 of group 0 reads"
    }
    CRTS_ssync_array(); /* not enough */
    if (CRTS_cgn == 0 && CRTS_tid == 5) own = unordered[1];
}

void mark(void) {
    if (CRTS_tid != 9) return;
    totals[CRTS_cgn] = -CRTS_cgn - 1;
    winner = CRTS_cgn; // want: error race "CPE 9 of group 5 writes winner, which CPE 9 of group 2 writes"
}
