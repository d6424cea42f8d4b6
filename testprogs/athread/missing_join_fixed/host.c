#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
int squares[64];

int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    int last = squares[63];
    printf("%d\n", last);
    return 0;
}
