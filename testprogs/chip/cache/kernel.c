#include <slave.h>

#define LINE __attribute__((aligned(256)))
long counts[64] LINE, posted[32] LINE, flushed[32] LINE, rows[64][32] LINE, moved[32] LINE, sent[64] LINE;
__uncached long shared[64];

void kernel(void) {
    long me = CRTS_tid, sum = 0, got;
    counts[me] = me; // want: warning cache "CPE 1 writes counts.1., in a line of the cache that CPE 0 also writes"
    rows[me][0] = shared[me] = me;
    CRTS_dma_put(&sent[me], &me, sizeof me);
    if (me == 0) {
        flushed[0] = 5;
        flush_slave_cache();
        posted[0] = 6;
        moved[0] = 7;
        CRTS_dma_get(&got, moved, sizeof got); // want: warning cache "CPE 0 reads moved.0., and may get its value from before CPE 0 wrote it"
    }
    CRTS_ssync_array();
    sum += flushed[0] + shared[63] + sent[62];
    sum += posted[0]; // want: warning cache "CPE 1 reads posted.0."
    if (me == 1) printf("%ld\n", sum);
}
