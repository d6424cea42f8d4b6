#include <slave.h>
#include "grid.h"

__thread_local double in[4][WIDTH], out[2][WIDTH];

void slave_sweep(void *step)
{
    int from = *(int *)step % 2, rows = N / 64, first = athread_get_id(-1) * rows;
    volatile int got = 0, sent[2] = {1, 1};
    athread_get(PE_MODE, grids[from][first], in, 3 * sizeof in[0], (void *)&got, 0, 0, 0);
    for (int r = 0; r < rows; r++) {
        double *above = in[r % 4], *here = in[(r + 1) % 4], *below = in[(r + 2) % 4], *result = out[r % 2];
        while (got != r + 1)
            ;
        if (r + 1 < rows)
            athread_get(PE_MODE, grids[from][first + r + 3], in[(r + 3) % 4], sizeof in[0], (void *)&got, 0, 0, 0);
        while (sent[r % 2] != 1)
            ;
        result[0] = here[0];
        result[WIDTH - 1] = here[WIDTH - 1];
        for (int j = 1; j < WIDTH - 1; j++)
            result[j] = 0.2 * (above[j] + below[j] + here[j - 1] + here[j] + here[j + 1]);
        sent[r % 2] = 0;
        athread_put(PE_MODE, result, grids[1 - from][first + r + 1], sizeof out[0], (void *)&sent[r % 2], 0, 0);
    }
    while (sent[0] != 1 || sent[1] != 1)
        ;
}
