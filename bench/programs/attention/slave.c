#include <math.h>
#include <slave.h>

enum { TOKENS = 64, WIDTH = 32 };
extern float tokens[N][3][TOKENS][WIDTH], mixed[N][TOKENS][WIDTH];
__thread_local float in[3][TOKENS][WIDTH], out[TOKENS][WIDTH], scores[TOKENS];

static void softmax(float *x, int count)
{
    float largest = x[0], sum = 0;
    for (int i = 1; i < count; i++)
        if (x[i] > largest)
            largest = x[i];
    for (int i = 0; i < count; i++)
        sum += x[i] = expf(x[i] - largest);
    for (int i = 0; i < count; i++)
        x[i] /= sum;
}

void slave_attend(void *unused)
{
    float (*query)[WIDTH] = in[0], (*key)[WIDTH] = in[1], (*value)[WIDTH] = in[2];
    for (int h = athread_get_id(-1); h < N; h += 64) {
        volatile int reply = 0;
        athread_get(PE_MODE, tokens[h], in, sizeof in, (void *)&reply, 0, 0, 0);
        while (reply != 1)
            ;
        for (int i = 0; i < TOKENS; i++) {
            for (int j = 0; j <= i; j++) {
                scores[j] = 0;
                for (int d = 0; d < WIDTH; d++)
                    scores[j] += query[i][d] * key[j][d];
            }
            softmax(scores, i + 1);
            for (int d = 0; d < WIDTH; d++)
                out[i][d] = 0;
            for (int j = 0; j <= i; j++)
                for (int d = 0; d < WIDTH; d++)
                    out[i][d] += scores[j] * value[j][d];
        }
        athread_put(PE_MODE, out, mixed[h], sizeof out, (void *)&reply, 0, 0);
        while (reply != 2)
            ;
    }
}
