#include <slave.h>

extern double signals[N][512][2], turns[256][2];
__thread_local double x[512][2], w[256][2];

static void exchange(double *a, double *b)
{
    double kept = *a;
    *a = *b;
    *b = kept;
}

void slave_transform(void *unused)
{
    volatile int reply = 0;
    athread_get(PE_MODE, turns, w, sizeof w, (void *)&reply, 0, 0, 0);
    for (int s = athread_get_id(-1), started = 1; s < N; s += 64) {
        athread_get(PE_MODE, signals[s], x, sizeof x, (void *)&reply, 0, 0, 0);
        for (started++; reply != started;)
            ;
        for (int i = 1, j = 0; i < 512; i++) {
            int bit = 256;
            for (; j & bit; bit >>= 1)
                j ^= bit;
            if (i < (j ^= bit))
                exchange(&x[i][0], &x[j][0]), exchange(&x[i][1], &x[j][1]);
        }
        for (int half = 1; half < 512; half *= 2)
            for (int start = 0; start < 512; start += 2 * half)
                for (int k = 0; k < half; k++) {
                    double *a = x[start + k], *b = x[start + k + half], *turn = w[k * (256 / half)];
                    double re = b[0] * turn[0] - b[1] * turn[1], im = b[0] * turn[1] + b[1] * turn[0];
                    b[0] = a[0] - re, b[1] = a[1] - im;
                    a[0] += re, a[1] += im;
                }
        athread_put(PE_MODE, x, signals[s], sizeof x, (void *)&reply, 0, 0);
        for (started++; reply != started;)
            ;
    }
}
