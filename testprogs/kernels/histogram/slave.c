#include <slave.h>

enum { BLOCKS = 150, BLOCK = 40, BINS = 16 };

extern int *keys;
extern int *total;
extern int largest;
int next_block;
volatile int lock;

static int bin_of(int key) { return key * BINS / 256; }

void count(void) {
    int mine[BINS];
    volatile int reply;
    int *block = ldm_malloc(BLOCK * sizeof(int));
    for (int bin = 0; bin < BINS; bin++)
        mine[bin] = 0;
    for (;;) {
        int taken = __sync_fetch_and_add(&next_block, 1);
        if (taken >= BLOCKS)
            break;
        reply = 0;
        athread_get(PE_MODE, keys + taken * BLOCK, block, BLOCK * sizeof(int), &reply, 0, 0, 0);
        while (reply != 1);
        for (int i = 0; i < BLOCK; i++)
            mine[bin_of(block[i])]++;
    }
    ldm_free(block, BLOCK * sizeof(int));
    while (__sync_lock_test_and_set(&lock, 1));
    for (int bin = 0; bin < BINS; bin++)
        total[bin] += mine[bin];
    __sync_lock_release(&lock);
    athread_syn(ARRAY_SCOPE, 0xffff);
    if (_MYID == 0) {
        int best = 0;
        for (int bin = 0; bin < BINS; bin++)
            if (total[bin] > best)
                best = total[bin];
        largest = best;
    }
}
