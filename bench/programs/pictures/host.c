/* The coded size of a picture of N stripes of eight lines, after a cosine transform, at three qualities. */
#include <athread.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "picture.h"

extern void SLAVE_FUN(encode)(void *);

int main(void)
{
    struct encoder e = {malloc(N * 8 * WIDTH), malloc(N * sizeof(int)), N};
    long bits = 0;
    int next = 0;
    for (int y = 0; y < N * 8; y++)
        for (int x = 0; x < WIDTH; x++)
            e.pixels[y][x] = (x + 2 * y) / 5 % 200 + (x * y >> 3) % 37;
    for (int u = 0; u < 8; u++)
        for (int x = 0; x < 8; x++)
            e.basis[u][x] = (u ? 0.5 : sqrt(0.125)) * cos((2 * x + 1) * u * M_PI / 16);
    for (int diagonal = 0; diagonal < 15; diagonal++)
        for (int i = 0; i < 8; i++) {
            int j = diagonal - i;
            if (j >= 0 && j < 8)
                e.zigzag[next++] = diagonal % 2 ? i * 8 + j : j * 8 + i;
        }
    athread_init();
    for (int coarseness = 1; coarseness <= 3; coarseness++) {
        for (int k = 0; k < 64; k++)
            e.quantum[k] = 3 + coarseness * (2 + k / 8 + k % 8);
        athread_spawn(encode, &e);
        athread_join();
        for (int s = 0; s < N; s++)
            bits += e.bits[s];
    }
    printf("%ld\n", bits);
    return 0;
}
