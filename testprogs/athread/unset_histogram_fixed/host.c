#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
int next, out[64];

int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    int sum = 0;
    for (int i = 0; i < 64; i++)
        sum += out[i];
    printf("%d\n", out[5]);
    return 0;
}
