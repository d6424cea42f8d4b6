#include <athread.h>
#include <stdio.h>
extern void SLAVE_FUN(kernel)();
double total;
int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    printf("%g\n", total);
    return 0;
}
