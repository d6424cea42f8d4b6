// Both puts have as many bytes as their buffers have elements, and are meant so.
#include <slave.h>
extern double coarse[64][4], grid[64][32];

void kernel(void) {
    double fine[32], tile[32];
    volatile int reply = 0;
    for (int j = 0; j < 32; j++)
        fine[j] = tile[j] = j + 1;
    athread_put(PE_MODE, fine, coarse[_MYID], 4 * sizeof(double), &reply, 0, 0);
    athread_put(PE_MODE, tile, grid[_MYID], 4 * sizeof(double), &reply, 0, 0);
    athread_put(PE_MODE, tile + 28, grid[_MYID] + 28, 4 * sizeof(double), &reply, 0, 0);
    while (reply != 3);
}
