#include <athread.h>
extern void SLAVE_FUN(kernel)();
volatile int left, right;
int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    left = 1;
    athread_join();
    return 0;
}
