#include <stdlib.h>

struct pair { int count; double weight; };

double *make_ramp(const struct pair *p, float step) {
    double *values = malloc(p->count * sizeof *values);
    for (int i = 0; i < p->count; i++)
        values[i] = p->weight + i * step;
    return values;
}
