#include <athread.h>
extern void SLAVE_FUN(kernel)();
int main(void) {
    athread_init();
    athread_spawn(kernel, 0); // want: warning runtime "without a join"
    return 0;
}
