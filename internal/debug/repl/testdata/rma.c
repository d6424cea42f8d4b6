#include <athread.h>

extern SLAVE_FUN(pass)(void *);

int main(void) {
    athread_init();
    athread_spawn(pass, 0);
    athread_join();
    return 0;
}
