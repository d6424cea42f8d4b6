#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
double in[64][32], out[64][32];

int main(void) {
    in[5][7] = 3;
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    printf("%.0f\n", out[5][7]); // want: error uninitialized "sum"
    return 0;
}
