#include <athread.h>
#include <stdio.h>

#define N 256
extern SLAVE_FUN(scale)(void *);

struct job { double factor; int count; char name[8]; double *out; };
double a[N], b[N];

static int twice(int n) {
    return 2 * n;
}

int main(void) {
    struct job job = {1.5, 4, "scale", b};
    double total = 0;
    for (int i = 0; i < N; i++)
        a[i] = i;
    job.count = twice(2);
    athread_init();
    athread_spawn(scale, &job);
    athread_join();
    for (int i = 0; i < N; i++) total += b[i];
    printf("total %g\n", total);
    return 0;
}
