#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
double in[64][32], out[64][32];

int main(void) {
    for (int i = 0; i < 64; i++)
        for (int j = 0; j < 32; j++)
            in[i][j] = 32 * i + j;
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    double sum = 0;
    for (int i = 0; i < 64; i++)
        for (int j = 0; j < 32; j++)
            sum += (i + 1) * out[i][j];
    printf("%.0f\n", sum);
    return 0;
}
