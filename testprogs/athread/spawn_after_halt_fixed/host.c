// athread_halt stops the CPEs for good.
#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
int counts[64];

int main(void) {
    athread_init();
    athread_set_num_threads(8);
    for (int step = 0; step < 2; step++) {
        athread_spawn(kernel, 0);
        athread_join();
    }
    athread_halt();
    printf("%d %d\n", counts[7], counts[8]);
    return 0;
}
