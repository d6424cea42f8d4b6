/* Shock tubes in N rows, with structures passed and returned by value and a choice of limiter. */
#include <athread.h>
#include <stdio.h>

#include "cell.h"

Cell rows[N][WIDTH];
extern void SLAVE_FUN(sweep)(void *);

int main(void)
{
    double sum = 0;
    for (int r = 0; r < N; r++)
        for (int i = 0; i < WIDTH; i++)
            rows[r][i] = i % 64 < 20 + r % 9 ? (Cell){1, 0, 2.5} : (Cell){0.125, 0, 0.25};
    athread_init();
    for (int step = 0; step < 12; step++) {
        athread_spawn(sweep, &step);
        athread_join();
    }
    for (int r = 0; r < N; r++)
        for (int i = 0; i < WIDTH; i++)
            sum += rows[r][i].momentum * rows[r][i].momentum;
    printf("%.10e\n", sum);
    return 0;
}
