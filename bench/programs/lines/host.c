/* Implicit diffusion along the slow axis of 256 x N points, in strips of columns that strided transfers move. */
#include <athread.h>
#include <stdio.h>

double heat[256][N], conduction[256][N];
extern void SLAVE_FUN(solve)(void *);

int main(void)
{
    double sum = 0;
    for (int k = 0; k < 256; k++)
        for (int i = 0; i < N; i++) {
            heat[k][i] = (i + 3 * k) % 19;
            conduction[k][i] = 0.2 + 0.1 * ((i * k) % 5);
        }
    athread_init();
    for (int step = 0; step < 12; step++) {
        athread_spawn(solve, 0);
        athread_join();
    }
    for (int k = 0; k < 256; k++)
        for (int i = 0; i < N; i++)
            sum += heat[k][i] * heat[k][i];
    printf("%.10e\n", sum);
    return 0;
}
