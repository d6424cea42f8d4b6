/* Compilers and tuned kernels set only the parts of a register or a descriptor that they need. */
#include <athread.h>
#include <stdio.h>

long results[2];
extern void SLAVE_FUN(kernel)();

int main(void) {
    athread_init();
    athread_spawn(kernel, results);
    athread_join();
    printf("%ld %ld\n", results[0], results[1]);
}
