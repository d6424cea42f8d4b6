// A pointer that is made from an integer is checked against the block that it is in now.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static double *aligned(void *block) { return (double *)(((uintptr_t)block + 31) & ~(uintptr_t)31); }

int main(void) {
    double *blocks[2] = {calloc(100, 8), calloc(100, 8)}, sum = 0;
    for (int i = 0; i < 200; i++)
        *(double *)(uintptr_t)&blocks[i % 2][i / 2] = i;
    // It starts in one block, and the distance leads to the other.
    double *first = (double *)(uintptr_t)blocks[0];
    long distance = ((intptr_t)blocks[1] - (intptr_t)blocks[0]) / 8;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 100; i++)
        sum += first[distance + i];
    printf("%g\n", sum);
#pragma acc parallel loop
    for (int i = 0; i < 99; i++)
        first[distance + i] = blocks[1][i + 1]; // want: error race
    double *gone = aligned(blocks[0]);
    free(blocks[0]);
    return gone[3] > 1e9; // want: error out-of-bounds "no variable or live block"
}
