/* Fourier transforms of N signals, each made in LDM. */
#include <athread.h>
#include <math.h>
#include <stdio.h>

extern void SLAVE_FUN(transform)(void *);
double signals[N][512][2], turns[256][2];

int main(void)
{
    double sum = 0;
    for (int k = 0; k < 256; k++)
        turns[k][0] = cos(M_PI * k / 256), turns[k][1] = -sin(M_PI * k / 256);
    for (int s = 0; s < N; s++)
        for (int i = 0; i < 512; i++)
            signals[s][i][0] = (s + i * i) % 17;
    athread_init();
    for (int step = 0; step < 5; step++) {
        athread_spawn(transform, 0);
        athread_join();
    }
    for (int s = 0; s < N; s++)
        for (int i = 0; i < 512; i++)
            sum += fabs(signals[s][i][0]);
    printf("%.8e\n", sum);
    return 0;
}
