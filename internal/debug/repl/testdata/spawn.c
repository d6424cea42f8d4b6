#include <athread.h>
extern void SLAVE_FUN(kernel)();
int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    return athread_join();
}
