// flags: --subnormals
#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(decay)();
float wave[64];

int main(void) {
    athread_init();
    athread_spawn(decay, 0);
    athread_join();
    float sum = 0;
    for (int i = 0; i < 64; i++)
        sum += 2 * wave[i]; // want: warning fp-exception "subnormal number 1.47e-39"
    printf("%.4f\n", sum);
    return 0;
}
