#include <slave.h>
#include <stdlib.h>

#include "picture.h"

__thread_local struct encoder e;
__thread_local unsigned char stripe[2][8][WIDTH];
__thread_local volatile int arrived[2];

static void request(int s, int buffer)
{
    arrived[buffer] = 0;
    athread_get(PE_MODE, e.pixels[8 * s], stripe[buffer], sizeof stripe[0], (void *)&arrived[buffer], 0, 0, 0);
}

static void transform_and_transpose(const float *in, float *out)
{
    for (int row = 0; row < 8; row++)
        for (int u = 0; u < 8; u++) {
            float sum = 0;
            for (int x = 0; x < 8; x++)
                sum += e.basis[u][x] * in[row * 8 + x];
            out[u * 8 + row] = sum;
        }
}

static int golomb_bits(unsigned value)
{
    int bits = 1;
    for (value++; value > 1; value >>= 1)
        bits += 2;
    return bits;
}

static int block_bits(const unsigned char *corner, int *last_mean)
{
    float block[64], half[64];
    short level[64];
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++)
            block[y * 8 + x] = corner[y * WIDTH + x] - 128;
    transform_and_transpose(block, half);
    transform_and_transpose(half, block);
    for (int k = 0; k < 64; k++)
        level[k] = block[k] / e.quantum[k] + (block[k] < 0 ? -0.5f : 0.5f);
    int bits = golomb_bits(abs(level[0] - *last_mean)), zeros = 0;
    *last_mean = level[0];
    for (int k = 1; k < 64; k++) {
        int value = level[e.zigzag[k]];
        if (value == 0) {
            zeros++;
            continue;
        }
        bits += golomb_bits(zeros) + golomb_bits(abs(value)) + 1;
        zeros = 0;
    }
    return bits;
}

void slave_encode(void *shared)
{
    int id = athread_get_id(-1), buffer = 0;
    volatile int reply = 0;
    athread_get(PE_MODE, shared, &e, sizeof e, (void *)&reply, 0, 0, 0);
    while (reply != 1)
        ;
    if (id < e.stripes)
        request(id, buffer);
    for (int s = id; s < e.stripes; s += 64, buffer ^= 1) {
        int bits = 0, last_mean = 0;
        if (s + 64 < e.stripes)
            request(s + 64, buffer ^ 1);
        while (arrived[buffer] != 1)
            ;
        for (int x = 0; x < WIDTH; x += 8)
            bits += block_bits((unsigned char *)stripe[buffer] + x, &last_mean);
        e.bits[s] = bits;
    }
}
