// Blocks that a region does not write need no tracking. One that it writes keeps it, though only a chain of pointers reads it.
#include <stdio.h>
#include <stdlib.h>

struct node { struct node *next; double *value; };

int main(void) {
    double *values = calloc(200, sizeof *values), *sums = calloc(200, sizeof *sums);
    struct node *list = NULL;
    for (int i = 0; i < 20; i++) {
        struct node *n = malloc(sizeof *n);
        values[i] = i;
        *n = (struct node){list, &values[i]};
        list = n;
    }
#pragma acc parallel loop
    for (int i = 0; i < 200; i++)
        for (struct node *n = list; n; n = n->next)
            sums[i] += *n->value * i;
    printf("%g\n", sums[199]);
    list->next->next->value = &sums[150];
#pragma acc parallel loop
    for (int i = 0; i < 200; i++) {
        double sum = 0;
        for (struct node *n = list; n; n = n->next)
            sum += *n->value;
        sums[i] = sum; // want: error race "sums"
    }
    return 0;
}
