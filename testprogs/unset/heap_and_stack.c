// Each value is reported where it decides something, with the place that it comes from.
#include <stdio.h>
#include <stdlib.h>

struct grid { int rows, columns; double *cells; };

static int twice(int n) { return 2 * n; }

static int count(const int *marks, int n) {
    int found = 0;
    for (int i = 0; i < n; i++)
        if (marks[i]) // want: error uninitialized "decides a branch"
            found++;
    return found;
}

static int last(int flag) {
    int kept;
    if (flag)
        kept = 1;
    return kept;
}

int main(int argc, char **argv) {
    double *x = malloc(100 * sizeof *x), sum = 0;
    for (int i = 0; i < 99; i++)
        x[i] = i;
    for (int i = 0; i < 100; i++)
        sum += x[i];
    printf("%g\n", sum); // want: error uninitialized "decides the output"

    int *marks = malloc(5000 * sizeof *marks);
    for (int i = 0; i < 4999; i++)
        marks[i] = 1;
    count(marks, 5000);

    int *histogram = malloc(8 * sizeof *histogram);
    for (int i = 0; i < 100; i++)
        histogram[i * i % 8]++;
    printf("%d\n", histogram[1]); // want: error uninitialized

    struct grid g, *p = &g;
    p->rows = 3;
    for (int i = 0; i < twice(p->columns); i++) // want: error uninitialized "from g"
        sum++;

    if (last(argc > 5) & 1) // want: error uninitialized "from kept"
        sum++;

    int *grown = realloc(calloc(2, sizeof(int)), 4 * sizeof(int));
    if (grown[1])
        sum++;
    if (grown[2]) // want: error uninitialized
        sum++;
    return p->cells[0]; // want: error uninitialized "from g decides an address"
}
