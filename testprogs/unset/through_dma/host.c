#include <athread.h>
#include "job.h"
extern void SLAVE_FUN(work)();
int main(void) {
    struct job j;
    j.first = 1;
    j.scale = 2;
    athread_init();
    athread_spawn(work, &j);
    athread_join();
    return 0;
}
