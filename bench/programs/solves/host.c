/* N systems of 24 equations, each solved in LDM by elimination with pivoting. */
#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(solve)(void *);
double systems[N][24][25], solutions[N][24];

int main(void)
{
    unsigned seed = 3;
    double sum = 0;
    for (int s = 0; s < N; s++)
        for (int i = 0; i < 24; i++)
            for (int j = 0; j < 25; j++)
                systems[s][i][j] = ((seed = seed * 1103515245u + 12345u) >> 24) + 4000 * ((i * 5 + s) % 24 == j);
    athread_init();
    for (int step = 0; step < 6; step++) {
        athread_spawn(solve, 0);
        athread_join();
        for (int s = 0; s < N; s++)
            for (int i = 0; i < 24; i++)
                sum += systems[s][i][24] += solutions[s][i];
    }
    printf("%.10e\n", sum);
    return 0;
}
