// Reads through an address that is in no segment.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double *row = (double *)(long)in[CRTS_tid];
    for (int j = 0; j < 32; j++)
        out[CRTS_tid][j] = row[j];
}
