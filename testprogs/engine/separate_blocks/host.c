#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)(void *);
double result[64];

int main(void)
{
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    printf("%g\n", result[63]);
    return 0;
}
