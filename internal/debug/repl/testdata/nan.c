#include <athread.h>
#include <stdio.h>
extern void SLAVE_FUN(invert)();
double in[64][2], out[64][2];
static double half(double x) {
    double y = x / 2;
    return y;
}
int main(void) {
    int later;
    for (int i = 0; i < 64; i++)
        in[i][0] = in[i][1] = i - 9;
    athread_init();
    athread_spawn(invert, 0);
    athread_join();
    later = 1;
    printf("%g\n", half(out[9][later]));
    return 0;
}
