#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
int result;

int main(void) {
    volatile int *go = calloc(1, sizeof *go);
    athread_init();
    athread_create(0, kernel, go);
    *go = 42;
    athread_wait(0);
    printf("%d\n", result);
    return 0;
}
