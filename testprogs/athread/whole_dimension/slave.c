// A buffer sized by the whole matrix does not fit in LDM.
#include <slave.h>
extern double in[64][32], out[64][32];
enum { ROWS = 512 };

void kernel(void) {
    volatile int reply = 0;
    double *rows = ldm_malloc(ROWS * 32 * sizeof(double)); // want: note ldm-overflow
    athread_get(PE_MODE, in[_MYID], rows, 32 * 8, &reply, 0, 0, 0); // want: error ldm-access "null"
    while (reply != 1);
    for (int j = 0; j < 32; j++)
        out[_MYID][j] = rows[j];
}
