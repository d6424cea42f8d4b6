#include <slave.h>

__thread_local volatile int go;

void kernel(void) {
    go = 0;
    while (!go);
}
