#include <simd.h>
#include <slave.h>
#include "matrices.h"

#define ALIGNED __attribute__((aligned(32)))
__thread_local double own_a[BLOCK * BLOCK] ALIGNED, own_b[BLOCK * BLOCK] ALIGNED, sum[BLOCK * BLOCK] ALIGNED;
__thread_local double left[BLOCK * BLOCK] ALIGNED, right[BLOCK * BLOCK] ALIGNED;

void slave_multiply(void *unused)
{
    int id = athread_get_id(-1), row = id / 8, column = id % 8;
    int piece = BLOCK * sizeof(double), gap = (SIZE - BLOCK) * sizeof(double);
    volatile int reply = 0;
    doublev4 v = {0};
    athread_get(PE_MODE, &a[row * BLOCK][column * BLOCK], own_a, sizeof own_a, (void *)&reply, 0, gap, piece);
    athread_get(PE_MODE, &b[row * BLOCK][column * BLOCK], own_b, sizeof own_b, (void *)&reply, 0, gap, piece);
    athread_get(PE_MODE, &c[row * BLOCK][column * BLOCK], sum, sizeof sum, (void *)&reply, 0, gap, piece);
    while (reply != 3)
        ;
    for (int turn = 0; turn < 8; turn++) {
        for (int i = 0; i < BLOCK * BLOCK; i += 4) {
            if (column == turn) {
                simd_load(v, own_a + i);
                simd_putr(v, 8);
            } else
                v = simd_getr(v);
            simd_store(v, left + i);
        }
        for (int i = 0; i < BLOCK * BLOCK; i += 4) {
            if (row == turn) {
                simd_load(v, own_b + i);
                simd_putc(v, 8);
            } else
                v = simd_getc(v);
            simd_store(v, right + i);
        }
        for (int i = 0; i < BLOCK; i++)
            for (int k = 0; k < BLOCK; k++)
                for (int j = 0; j < BLOCK; j++)
                    sum[i * BLOCK + j] += left[i * BLOCK + k] * right[k * BLOCK + j];
        athread_syn(ARRAY_SCOPE, 0xffff);
    }
    athread_put(PE_MODE, sum, &c[row * BLOCK][column * BLOCK], sizeof sum, (void *)&reply, gap, piece);
    while (reply != 4)
        ;
}
