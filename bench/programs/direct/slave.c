#include <slave.h>

#include "matrix.h"

void slave_multiply(void *argument)
{
    Product *p = argument;
    int id = athread_get_id(-1);
    for (int r = (long)p->rows * id / 64; r < (long)p->rows * (id + 1) / 64; r++) {
        p->y[r] = 0;
        for (int e = p->starts[r]; e < p->starts[r + 1]; e++)
            p->y[r] += p->values[e] * p->x[p->columns[e]];
    }
}
