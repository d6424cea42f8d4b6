/* A 5 x 5 filter over an image of N rows, of which each CPE keeps the last five. */
#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(blur)(void *);
float image[2][N + 4][1024];

int main(void)
{
    double sum = 0;
    for (int i = 0; i < N + 4; i++)
        for (int j = 0; j < 1024; j++)
            image[0][i][j] = (i * 7 + j * j) % 256;
    athread_init();
    for (int step = 0; step < 8; step++) {
        athread_spawn(blur, &step);
        athread_join();
    }
    for (int i = 0; i < N + 4; i++)
        for (int j = 0; j < 1024; j++)
            sum += image[0][i][j];
    printf("%.10e\n", sum);
    return 0;
}
