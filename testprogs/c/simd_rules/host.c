#include <athread.h>

extern SLAVE_FUN(kernel)();

int main(void)
{
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    athread_halt();
    return 0;
}
