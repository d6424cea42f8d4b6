// The kernel stays alive, and the MPE hands it jobs through flags in main memory.
#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
volatile long job, finished;
int input, results[64];

int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    for (int round = 1; round <= 3; round++) {
        input = 10 * round;
        asm volatile("memb" ::: "memory");
        job = round;
        while (finished != round);
        printf("%d\n", results[63]);
    }
    job = -1;
    athread_join();
    return 0;
}
