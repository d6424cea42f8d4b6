// The folder has stand-ins for copies of the vendor's athread.h and slave.h, and a dma.h of the program's own.
// flags: -I .
#include "athread.h"
#include <dma.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
int ids[64];

int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    printf("%d\n", ids[63] + OWN);
}
