// flags: --chip sw26010-pro
#include <athread.h>

extern void SLAVE_FUN(kernel)();
int input, results[64];

int main(void) {
    athread_init();
    athread_spawn(kernel, 0);
    for (int round = 1; round <= 2; round++) {
        input = 100 * round;
        CRTS_sync_master_array();
        CRTS_sync_master_array();
        printf("%d\n", results[63]);
    }
    athread_join();
    return 0;
}
