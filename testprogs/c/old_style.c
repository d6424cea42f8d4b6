/* Implicit int, undeclared functions, K&R definitions and loose includes. */
#include <stdio.h>
#define SAY(format, args...) printf(format "\n",##args)
#if 0
this isn't C
#endif

static count;
int later[];
struct pending tentative;
struct pending { int n; };

double scale(n, by, c)
float by;
char c;
{
    return n * by + c;
}

main()
{
    struct timeval now;
    double *cells = malloc(4 * sizeof(double));
    long address = cells;

    gettimeofday(&now, 0);
    ((double *)address)[3] = sqrt(16);
    SAY("%g %g %d %d", cells[3], scale(2, 1.5, 257), twice(4), (int)strlen("abc"));
    SAY("%d %d", later[1], tentative.n + count);
    SAY("done");
    free(cells);
}

twice(n) { return 2 * n; }
int later[] = {1, 2};
