#include <athread.h>

extern void SLAVE_FUN(kernel)(int *);
struct { double scale, *table; } shared;
double table[4096], out[64];

int main(void) {
    shared.table = table;
    athread_init();
    for (int step = 0; step < 6; step++) {
        athread_spawn(kernel, &step);
        athread_join();
    }
    return 0;
}
