/* A dot product in assembly, with its own transfers, macros and table. */
#include <athread.h>
#include <stdio.h>

double x[64][16] __attribute__((aligned(32))), sums[64];
extern void SLAVE_FUN(kernel)();

int main(void) {
    for (int cpe = 0; cpe < 64; cpe++)
        for (int i = 0; i < 16; i++) x[cpe][i] = cpe + i;
    athread_init();
    athread_spawn(kernel, x);
    athread_join();
    int wrong = 0;
    for (int cpe = 0; cpe < 64; cpe++) {
        double sum = 0;
        for (int i = 0; i < 16; i++) sum += x[cpe][i] * (i % 4 + 1);
        wrong += sum != sums[cpe];
    }
    printf("%d wrong, %g\n", wrong, sums[63]);
}
