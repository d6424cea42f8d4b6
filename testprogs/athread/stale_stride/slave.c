// A descriptor keeps its block size and stride until they are set again.
#include <dma.h>
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double column[64], border[16];
    volatile int reply = 0;
    dma_desc get;
    dma_descriptor_init(&get, &reply);
    dma_set_size(&get, sizeof column);
    dma_set_bsize(&get, 8);
    dma_set_stepsize(&get, 31 * 8);
    dma(get, (long)in, (long)column);
    dma_wait(&reply, 1);

    dma_set_size(&get, sizeof border);
    dma(get, in[63], border); // want: error out-of-bounds "in"
    dma_wait(&reply, 2);
    for (int j = 1; j < 16; j++)
        out[_MYID][j] = border[j];
    out[_MYID][0] = column[_MYID];
}
