/* Arrays behind a structure: separate ones are fine, and so is a null pointer that is never followed. */
#include <stdio.h>
#include <stdlib.h>

struct field { int n; double *from, *to; };

static void shift(struct field *f, int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        f->to[i] = f->from[i + 1] + 1;
}

static void shift_in_place(struct field *f)
{
#pragma acc parallel loop
    for (int i = 0; i < f->n; i++)
        f->to[i] = f->from[i + 1] + 1; // want: error race
}

int main(void)
{
    struct field f = {200, calloc(201, sizeof(double)), calloc(201, sizeof(double))};
    shift(NULL, 0);
    shift(&f, f.n);
    printf("%g\n", f.to[199]);
    f.to = f.from;
    shift_in_place(&f);
    return 0;
}
