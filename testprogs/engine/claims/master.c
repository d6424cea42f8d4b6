#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)(void *);
int owners[100], data[100], done, total, late;

int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    printf("%d\n", total);
    return 0;
}
