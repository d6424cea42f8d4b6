// The share is rounded up, so the last CPE with work stores past the array.
#include <slave.h>
extern double out[64][32];
enum { TOTAL = 64 * 32, SHARE = 100 };

void kernel(void) {
    double ones[SHARE];
    int first = CRTS_tid * SHARE, count = SHARE;
    if (first >= TOTAL)
        return;
    for (int j = 0; j < count; j++)
        ones[j] = 1;
    CRTS_dma_put((double *)out + first, ones, count * 8); // want: error out-of-bounds "out"
}
