#include <simd.h>
#include <slave.h>
#include <string.h>

#include "layer.h"

#define OWN (FILTERS / 8)
#define ALIGNED __attribute__((aligned(32)))
__thread_local double channel[SIDE][SIDE][4] ALIGNED;
__thread_local plane sums[OWN] ALIGNED;
__thread_local filter own_weights[OWN];

/* One CPE of the row fetches the channel, and sends it to the others. */
static void share_channel(void *source, int fetches)
{
    doublev4 v = {0};
    if (fetches) {
        volatile int reply = 0;
        athread_get(PE_MODE, source, channel, sizeof channel, (void *)&reply, 0, 0, 0);
        while (reply != 1)
            ;
    }
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            if (fetches) {
                simd_load(v, channel[y][x]);
                simd_putr(v, 8);
            } else {
                v = simd_getr(v);
                simd_store(v, channel[y][x]);
            }
}

static void accumulate(plane sum, double weight[3][3])
{
    doublev4 w[3][3], total, pixel;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            w[i][j] = simd_set_doublev4(weight[i][j], weight[i][j], weight[i][j], weight[i][j]);
    for (int y = 0; y < OUT; y++)
        for (int x = 0; x < OUT; x++) {
            simd_load(total, sum[y][x]);
            for (int i = 0; i < 3; i++)
                for (int j = 0; j < 3; j++) {
                    simd_load(pixel, channel[y + i][x + j]);
                    total = simd_vmad(w[i][j], pixel, total);
                }
            simd_store(total, sum[y][x]);
        }
}

void slave_forward(void *unused)
{
    int id = athread_get_id(-1), row = id / 8, column = id % 8;
    volatile int reply = 0;
    athread_get(PE_MODE, weights[column * OWN], own_weights, sizeof own_weights, (void *)&reply, 0, 0, 0);
    while (reply != 1)
        ;
    for (int n = row; n < N; n += 8) {
        memset(sums, 0, sizeof sums);
        for (int c = 0; c < CHANNELS; c++) {
            share_channel(input[n][c], column == 0);
            for (int f = 0; f < OWN; f++)
                accumulate(sums[f], own_weights[f][c]);
        }
        reply = 0;
        athread_put(PE_MODE, sums, output[n][column * OWN], sizeof sums, (void *)&reply, 0, 0);
        while (reply != 1)
            ;
    }
}
