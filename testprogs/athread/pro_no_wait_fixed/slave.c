// Stores a buffer that a get is still filling.
#include <slave.h>
extern double in[64][32], out[64][32];
__ldm double row[32];

void kernel(void) {
    athread_rply_t reply = 0;
    athread_dma_iget(row, in[_MYID], sizeof row, &reply);
    athread_dma_wait_value(&reply, 1);
    athread_dma_put(out[_MYID], row, sizeof row);
}
