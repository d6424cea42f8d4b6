/* A loop's own stores may change its bound, a factor, or the pointer that it uses. */
#include <stdio.h>

struct list { int count; int items[8]; };
int limit, table[16];

static void shrink(int *n, int *a) { for (int i = 0; i < *n; i++) a[i] = 3; }
static void scale(double *a, double *by) { for (int i = 0; i < 20; i++) a[i] *= *by; }

int main(void)
{
    int a[10] = {0, 0, 9};
    double x[20];
    struct list list = {8}, *p = &list;
    shrink(&a[2], a);
    printf("%d %d\n", a[2], a[3]);
    for (int i = 0; i < 20; i++) x[i] = 2;
    scale(x, &x[10]);
    printf("%g %g\n", x[9], x[11]);
    for (int i = 0; i < p->count; i++) p->items[i] = i;
    int *q = &limit;
    for (limit = 0; limit < 16; limit++) table[limit] = (*q)++;
    printf("%d %d %d %d\n", list.items[7], table[2], table[3], limit);
    return 0;
}
