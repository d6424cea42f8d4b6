#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)(void *);
int in[64][16], out[64];

int main(void) {
    for (int i = 0; i < 64 * 16; i++)
        in[i / 16][i % 16] = i;
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    printf("%d\n", out[63]);
    return 0;
}
