// Fetches the next block and stores the last while it computes on this one.
#include <slave.h>
extern double in[64][32], out[64][32];
__thread_local double x[2][4], y[2][4];
__thread_local volatile unsigned long got[2], put[2];

static void fetch(int block) {
    got[block % 2] = 0;
    athread_get(PE_MODE, &in[_MYID][4 * block], x[block % 2], 32, &got[block % 2], 0, 0, 0);
}

void kernel(void) {
    fetch(0);
    for (int block = 0; block < 8; block++) {
        int b = block % 2;
        if (block < 7)
            fetch(block + 1);
        while (got[b] != 1);
        if (block >= 2)
            while (put[b] != 1);
        for (int j = 0; j < 4; j++)
            y[b][j] = x[b][j] * x[b][j];
        put[b] = 0;
        athread_put(PE_MODE, y[b], &out[_MYID][4 * block], 32, &put[b], 0, 0);
    }
    while (put[0] != 1 || put[1] != 1);
}
