// The MPE cannot run code that is compiled for the CPEs.
#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
int result;

int main(void) {
    athread_init();
    athread_create(0, kernel, 0);
    athread_wait(0);
    printf("%d\n", result);
    return 0;
}
