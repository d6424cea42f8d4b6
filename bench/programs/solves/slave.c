#include <math.h>
#include <slave.h>

extern double systems[N][24][25], solutions[N][24];

static void eliminate(int n, double a[n][n + 1], double *x)
{
    for (int k = 0; k < n; k++) {
        int pivot = k;
        for (int i = k + 1; i < n; i++)
            if (fabs(a[i][k]) > fabs(a[pivot][k]))
                pivot = i;
        for (int j = k; j <= n; j++) {
            double kept = a[k][j];
            a[k][j] = a[pivot][j];
            a[pivot][j] = kept;
        }
        for (int i = k + 1; i < n; i++) {
            double factor = a[i][k] / a[k][k];
            for (int j = k; j <= n; j++)
                a[i][j] -= factor * a[k][j];
        }
    }
    for (int i = n - 1; i >= 0; i--) {
        x[i] = a[i][n];
        for (int j = i + 1; j < n; j++)
            x[i] -= a[i][j] * x[j];
        x[i] /= a[i][i];
    }
}

void slave_solve(void *unused)
{
    double a[24][25], x[24];
    for (int s = athread_get_id(-1); s < N; s += 64) {
        volatile int reply = 0;
        athread_get(PE_MODE, systems[s], a, sizeof a, (void *)&reply, 0, 0, 0);
        while (reply != 1)
            ;
        eliminate(24, a, x);
        athread_put(PE_MODE, x, solutions[s], sizeof x, (void *)&reply, 0, 0);
        while (reply != 2)
            ;
    }
}
