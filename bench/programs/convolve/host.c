/* A convolutional layer on N groups of four images, in vectors. A row of CPEs shares each group by register messages. */
#include <athread.h>
#include <stdio.h>

#include "layer.h"

extern void SLAVE_FUN(forward)(void *);
image input[N];
plane output[N][FILTERS];
filter weights[FILTERS];

int main(void)
{
    double sum = 0;
    for (int f = 0; f < FILTERS; f++)
        for (int c = 0; c < CHANNELS; c++)
            for (int k = 0; k < 9; k++)
                weights[f][c][k / 3][k % 3] = ((f + 3 * c + k * k) % 11 - 5) * 0.02;
    for (int n = 0; n < N; n++)
        for (int c = 0; c < CHANNELS; c++)
            for (int p = 0; p < SIDE * SIDE; p++)
                for (int b = 0; b < 4; b++)
                    input[n][c][p / SIDE][p % SIDE][b] = (n + 5 * c + p + 7 * b) % 19 * 0.1;
    athread_init();
    athread_spawn(forward, 0);
    athread_join();
    for (int n = 0; n < N; n++)
        for (int f = 0; f < FILTERS; f++)
            for (int p = 0; p < OUT * OUT; p++)
                for (int b = 0; b < 4; b++) {
                    double value = output[n][f][p / OUT][p % OUT][b];
                    sum += value > 0 ? value : 0;
                }
    printf("%.10e\n", sum);
    return 0;
}
