// An atomic counter deals the rows.
#include <slave.h>
extern double in[64][32], out[64][32];
int next_row;

void kernel(void) {
    for (int i; (i = atomic_inc1_w(&next_row)) < 64;)
        for (int j = 0; j < 32; j++)
            out[i][j] = 2 * in[i][j];
}
