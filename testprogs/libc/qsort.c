// Elements of each size keep all their bits.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int doubles(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }
static int ints(const void *a, const void *b) { return *(int *)a - *(int *)b; }
static int pointers(const void *a, const void *b) { return strcmp(*(char **)a, *(char **)b); }
static int strings(const void *a, const void *b) { return strcmp(a, b); }

int main(void) {
    double d[] = {0.1, -1e300, 3};
    int n[] = {2, -1, 0};
    char *p[] = {"c", "a", "b"}, s[][3] = {"zz", "xx", "yy"};
    qsort(d, 3, sizeof *d, doubles);
    qsort(n, 3, sizeof *n, ints);
    qsort(p, 3, sizeof *p, pointers);
    qsort(s, 3, sizeof *s, strings);
    for (int i = 0; i < 3; i++) printf("%.17g %d %s %s\n", d[i], n[i], p[i], s[i]);
    return 0;
}
