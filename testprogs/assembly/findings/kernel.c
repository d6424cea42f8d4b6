/* Every check applies to assembly. */
#include <slave.h>

int shared;
double source[4] __attribute__((aligned(32)));
__thread_local double first[4], next[4];
__thread_local volatile int reply;
void overrun(double *), rebase(double *, double *), count(int *), peek(double *), undefined(void), forever(volatile int *);

void kernel(void) {
    count(&shared);
    if (_MYID != 0) return;
    overrun(first);
    rebase(first, next);
    athread_get(PE_MODE, source, first, sizeof first, &reply, 0, 0, 0);
    peek(first);
    while (reply != 1);
    undefined();
    forever(&reply);
}
