#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
double coarse[64][4], grid[64][32];

int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    printf("%g %g %g\n", coarse[63][3], grid[63][3], grid[63][31]);
    return 0;
}
