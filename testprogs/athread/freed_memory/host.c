#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)();
int result;

int main(void) {
    int *input = malloc(sizeof *input);
    *input = 21;
    free(input);
    athread_init();
    athread_create(0, kernel, input);
    athread_wait(0);
    printf("%d\n", result);
    return 0;
}
