#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(scale)(void *);
double rows[64][256];

int main(void)
{
    rows[63][255] = 21;
    athread_init();
    athread_spawn(scale, 0);
    athread_join();
    printf("%g\n", rows[63][255]);
    return 0;
}
