#include <slave.h>

extern float image[2][N + 4][1024];
__thread_local float rows[5][1024], result[1024];
__thread_local float weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

void slave_blur(void *step)
{
    int from = *(int *)step % 2, first = athread_get_id(-1) * (N / 64), started = 0;
    volatile int reply = 0;
    for (int i = first; i < first + N / 64 + 4; i++) {
        athread_get(PE_MODE, image[from][i], rows[i % 5], sizeof rows[0], (void *)&reply, 0, 0, 0);
        for (started++; reply != started;)
            ;
        if (i < first + 4)
            continue;
        for (int j = 2; j < 1022; j++) {
            float sum = 0;
            for (int di = 0; di < 5; di++)
                for (int dj = 0; dj < 5; dj++)
                    sum += weights[di] * weights[dj] * rows[(i - 4 + di) % 5][j - 2 + dj];
            result[j] = sum;
        }
        athread_put(PE_MODE, result, image[1 - from][i - 2], sizeof result, (void *)&reply, 0, 0);
        started++;
    }
    while (reply != started)
        ;
}
