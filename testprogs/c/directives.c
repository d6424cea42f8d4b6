/* Directives with macros, odd loops, variable-length arrays and structure parameters. */
#include <stdio.h>
#include <stdlib.h>

#define SIZE 70
#define SPREAD _Pragma("acc parallel loop reduction(+:sum)")

struct scale { double by, plus; };
static int rows(void) { return SIZE; }

static void fill(int n, double m[n][n], struct scale s)
{
#pragma acc parallel loop /* both of them */ \
    collapse(2)
    for (size_t i = 0; i != n; ++i)
        for (short j = n - 1; j >= 0; j--) {
            double pair[2] = {i, j};
            struct scale mine = s;
            m[i][j] = (pair[0] > pair[1] ? abs(j - 3) : 1) * mine.by + s.plus;
        }
}

int main(void)
{
    double (*m)[SIZE] = malloc(SIZE * sizeof *m), sum = 0;
    int i;

    fill(SIZE, m, (struct scale){2, 0.5});
    if (m)
        SPREAD
        for (i = 0; i < rows(); i += 2)
            for (int j = 0; j < SIZE; j++)
                sum += m[i][j];
    else
        sum = -1;
    printf("%.1f\n", sum);
    free(m);
    return 0;
}
