#include <slave.h>

#include "matrix.h"

#define ROWS 64
__thread_local int start[ROWS + 1], column[ROWS * LONGEST_ROW];
__thread_local double value[ROWS * LONGEST_ROW], y[ROWS];

void slave_multiply(void *shared)
{
    struct product p = *(struct product *)shared;
    for (int first = athread_get_id(-1) * ROWS; first < p.rows; first += 64 * ROWS) {
        int rows = p.rows - first < ROWS ? p.rows - first : ROWS;
        volatile int reply = 0;
        athread_get(PE_MODE, p.start + first, start, (rows + 1) * sizeof(int), (void *)&reply, 0, 0, 0);
        while (reply != 1)
            ;
        int base = start[0], entries = start[rows] - base;
        athread_get(PE_MODE, p.column + base, column, entries * sizeof(int), (void *)&reply, 0, 0, 0);
        athread_get(PE_MODE, p.value + base, value, entries * sizeof(double), (void *)&reply, 0, 0, 0);
        while (reply != 3)
            ;
        for (int i = 0; i < rows; i++) {
            double sum = 0;
            for (int k = start[i] - base; k < start[i + 1] - base; k++)
                sum += value[k] * p.x[column[k]];
            y[i] = sum;
        }
        athread_put(PE_MODE, y, p.y + first, rows * sizeof(double), (void *)&reply, 0, 0);
        while (reply != 4)
            ;
    }
}
