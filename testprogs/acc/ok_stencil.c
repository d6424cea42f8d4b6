/* Guards that && and ?: make keep the halo of the edge rows unread. */
#include <stdio.h>
#define M 70
#define N 12
int a[M][N], b[M][N];

int main(void) {
    int i, j, total = 0;
    for (i = 0; i < M; i++)
        for (j = 0; j < N; j++) a[i][j] = (i * 7 + j) % 5;
#pragma acc parallel loop copyin(a) copyout(b) tile(4)
    for (i = 0; i < M; i++)
        for (j = 0; j < N; j++) {
            b[i][j] = i + 1 < M ? a[i + 1][j] : 0;
            if (i > 0 && a[i - 1][j] > 2) b[i][j] += 10;
        }
#pragma acc parallel loop reduction(+:total) copyin(b[i][*])
    for (i = M - 1; i >= 0; i--)
        for (j = 0; j < N; j++) total += b[i][j];
    printf("%d\n", total);
    return 0;
}
