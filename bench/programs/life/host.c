/* The game of life on N rows of bytes, which pass through LDM in bands. */
#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(live)(void *);
unsigned char board[2][N + 2][1000];

int main(void)
{
    unsigned seed = 1;
    long alive = 0;
    for (int i = 1; i <= N; i++)
        for (int j = 1; j < 999; j++)
            board[0][i][j] = (seed = seed * 1103515245u + 12345u) >> 30 == 0;
    athread_init();
    for (int step = 0; step < 20; step++) {
        athread_spawn(live, &step);
        athread_join();
    }
    for (int i = 1; i <= N; i++)
        for (int j = 0; j < 1000; j++)
            alive += board[0][i][j];
    printf("%ld\n", alive);
    return 0;
}
