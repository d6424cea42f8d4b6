// Uses a block of the LDM heap after giving it back.
#include <slave.h>
extern double in[64][32], out[64][32];

void kernel(void) {
    double *row = ldm_malloc(256);
    for (int j = 0; j < 32; j++)
        row[j] = in[_MYID][j];
    ldm_free(row, 256);
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = row[j]; // want: error ldm-access "freed"
}
