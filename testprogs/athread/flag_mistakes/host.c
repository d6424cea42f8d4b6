#include <athread.h>
extern void SLAVE_FUN(kernel)();
struct job { double *out; double scale; };
volatile int go, again, answered;
int done, first, second, seen;
int main(void) {
    struct job job = {0, 1};
    athread_init();
    athread_spawn(kernel, &job); // want: note runtime "without a join"
    first = 1;
    go = 1; // want: warning race "sets the flag go with no memb after its store to first"
    while (answered != 1);
    again = 1;
    while (answered != 2);
    second = 2; // want: error race "writes second"
    __sync_synchronize();
    again = 2;
    while (!done); // want: warning race "which is not volatile"
    return 0;
}
