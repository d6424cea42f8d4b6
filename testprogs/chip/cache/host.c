// flags: --chip sw26010-pro --cache-size 32
#include <crts.h>

extern void SLAVE_FUN(kernel)();

int main(void) {
    CRTS_init();
    athread_spawn(kernel, 0);
    return athread_join();
}
