// A histogram. An atomic counter deals the blocks, and a lock guards the total.
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCKS = 150, BLOCK = 40, BINS = 16 };

extern void SLAVE_FUN(count)(void);
int *keys;
int *total;
int largest;

static int key_at(int i, int stride) { return i * stride % 251; }

int main(void) {
    int stride;
    stride = 17;
    keys = malloc(BLOCKS * BLOCK * sizeof(int));
    total = calloc(BINS, sizeof(int));
    for (int i = 0; i < BLOCKS * BLOCK; i++)
        keys[i] = key_at(i, stride);
    athread_init();
    athread_spawn(count, 0);
    athread_join();
    free(keys);
    for (int bin = 0; bin < BINS; bin++)
        printf("%d ", total[bin]);
    printf("%d\n", largest);
    return 0;
}
