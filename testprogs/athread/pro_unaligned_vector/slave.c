// A 512-bit load needs an address that is a multiple of 64.
#include <simd.h>
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double row[32] __attribute__((aligned(64)));

void kernel(void) {
    doublev8 v;
    CRTS_dma_get(row, in[CRTS_tid], sizeof row);
    simd_load(v, &row[4]); // want: error unaligned
    simd_store(v, row);
    CRTS_dma_put(out[CRTS_tid], row, sizeof v);
}
