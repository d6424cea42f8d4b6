/* A polynomial step on N elements, in 256-bit vectors. */
#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(relax)(void *);
double x[N], y[N];

int main(void)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        x[i] = i % 100 * 0.01;
    athread_init();
    for (int step = 0; step < 40; step++) {
        athread_spawn(relax, 0);
        athread_join();
    }
    for (int i = 0; i < N; i++)
        sum += y[i];
    printf("%.8e\n", sum);
    return 0;
}
