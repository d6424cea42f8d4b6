#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
int sums[64];

int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    printf("%d %d\n", sums[0], sums[63]);
    return 0;
}
