/* Attention over N heads of 64 tokens, in single precision: products, a softmax of each row, and a mix. */
#include <athread.h>
#include <stdio.h>

float tokens[N][3][64][32], mixed[N][64][32];
extern void SLAVE_FUN(attend)(void *);

int main(void)
{
    double sum = 0;
    for (int h = 0; h < N; h++)
        for (int part = 0; part < 3; part++)
            for (int i = 0; i < 64; i++)
                for (int d = 0; d < 32; d++)
                    tokens[h][part][i][d] = (h + part * i + i * d) % 13 * 0.1f - 0.5f;
    athread_init();
    athread_spawn(attend, 0);
    athread_join();
    for (int h = 0; h < N; h++)
        sum += mixed[h][h % 64][h % 32];
    printf("%.4e\n", sum);
    return 0;
}
