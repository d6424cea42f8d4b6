// A plain global pointer is shared, but here every CPE stores the same LDM address in it.
#include <slave.h>
extern double in[64][32], out[64][32];
double *row;

void kernel(void) {
    row = ldm_malloc(256); // want: warning race "row"
    for (int j = 0; j < 32; j++)
        row[j] = in[_MYID][j];
    athread_syn(ROW_SCOPE, 0xff);
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = row[j];
    ldm_free(row, 256);
}
