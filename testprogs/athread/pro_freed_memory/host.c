// flags: --chip sw26010-pro
#include <athread.h>

extern void SLAVE_FUN(kernel)();
int result;

int main(void) {
    int *input = malloc(sizeof *input);
    *input = 21;
    free(input);
    CRTS_init();
    CRTS_athread_spawn(kernel, input);
    CRTS_athread_join();
    printf("%d\n", result);
    return 0;
}
