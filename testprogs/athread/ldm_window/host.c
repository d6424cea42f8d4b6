// The MPE reads and writes variables in a CPE's LDM.
#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
extern __thread volatile int go, done;
extern __thread int result;
int input;

int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    input = 100;
    for (int cpe = 0; cpe < 64; cpe++)
        h2ldm(go, cpe, 0) = 1;
    printf("%d\n", h2ldm(result, 9, 0));
    athread_join();
    printf("%d\n", h2ldm(result, 63, 0));
    return 0;
}
