#include <athread.h>

extern SLAVE_FUN(kernel)(void *);
long far = 0x7000000000;

int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    return 0;
}
