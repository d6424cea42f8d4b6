#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
int squares[64];

int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    int last = squares[63];
    athread_join();
    printf("%d\n", last);
    return 0;
}
