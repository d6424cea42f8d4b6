// LDM has 256 KB.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double table[20000];

void kernel(void) {
    double work[10000];
    CRTS_dma_get(table, in[CRTS_tid], 256);
    for (int j = 0; j < 32; j++)
        work[j] = table[j];
    CRTS_dma_put(out[CRTS_tid], work, 256);
}
