/* N steps of diffusion on a ring, in one kernel with a barrier after each step. */
#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(diffuse)(void *);
double ring[2][64 * 32];

int main(void)
{
    double sum = 0;
    for (int i = 0; i < 64 * 32; i++)
        ring[0][i] = i % 100;
    athread_init();
    athread_spawn(diffuse, 0);
    athread_join();
    for (int i = 0; i < 64 * 32; i++)
        sum += ring[0][i] * ring[0][i];
    printf("%.8e\n", sum);
    return 0;
}
