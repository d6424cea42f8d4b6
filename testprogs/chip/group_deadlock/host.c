// flags: --chip sw26010-pro --groups 2
#include <crts.h>

extern void SLAVE_FUN(kernel)();

int main(void) {
    CRTS_init();
    athread_spawn_cgs(kernel, 0);
    return athread_join_cgs();
}
