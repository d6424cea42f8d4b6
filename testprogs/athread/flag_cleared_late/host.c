/* The kernel clears its flag, and nothing keeps the MPE from setting it first. */
#include <athread.h>
#include <stdio.h>

extern volatile __thread int go;
extern void SLAVE_FUN(kernel)();

int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    for (int cpe = 0; cpe < 64; cpe++)
        h2ldm(go, cpe, 0) = 1; // want: error race "the MPE writes go, which CPE 0 writes"
    athread_join();
    puts("joined");
}
