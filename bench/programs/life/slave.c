#include <slave.h>

#define BAND 10
extern unsigned char board[2][N + 2][1000];
__thread_local unsigned char old[BAND + 2][1000] __attribute__((aligned(4))), young[BAND][1000] __attribute__((aligned(4)));

void slave_live(void *step)
{
    int from = *(int *)step % 2;
    for (int top = athread_get_id(-1) * BAND; top < N; top += 64 * BAND) {
        volatile int reply = 0;
        athread_get(PE_MODE, board[from][top], old, sizeof old, (void *)&reply, 0, 0, 0);
        while (reply != 1)
            ;
        for (int i = 1; i <= BAND; i++)
            for (int j = 1; j < 999; j++) {
                int around = -old[i][j];
                for (int di = -1; di <= 1; di++)
                    around += old[i + di][j - 1] + old[i + di][j] + old[i + di][j + 1];
                young[i - 1][j] = around == 3 || (around == 2 && old[i][j]);
            }
        athread_put(PE_MODE, young, board[1 - from][top + 1], sizeof young, (void *)&reply, 0, 0);
        while (reply != 2)
            ;
    }
}
