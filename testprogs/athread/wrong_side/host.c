// The MPE cannot run code that is compiled for the CPEs.
#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
int result;

int main(void) {
    athread_init();
    void (*volatile run)() = slave_kernel;
    run(); // want: error runtime "other kind of core"
    printf("%d\n", result);
    return 0;
}
