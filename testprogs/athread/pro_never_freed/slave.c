// A block of the LDM heap outlives the kernel, so repeated spawns use LDM up.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double *row = CRTS_pldm_malloc(256); // want: note ldm-overflow "never freed"
    CRTS_dma_get(row, in[_MYID], 256);
    CRTS_dma_put(out[_MYID], row, 256);
}
