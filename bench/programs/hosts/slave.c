/* Kernels that reach a host's arrays through a structure of pointers. */
#include <slave.h>
#include "rows.h"

void sweep(struct rows *rows)
{
    double in[WIDTH], out[WIDTH];
    for (int j = athread_get_id(-1); j < WIDTH; j += 64) {
        volatile int reply = 0;
        athread_get(PE_MODE, (void *)(rows->old + j * WIDTH), in, sizeof in, (void *)&reply, 0, 0, 0);
        while (reply != 1);
        out[0] = in[0];
        for (int i = 1; i < WIDTH; i++)
            out[i] = 0.5 * (in[i - 1] + in[i]);
        athread_put(PE_MODE, out, rows->fresh + j * WIDTH, sizeof out, (void *)&reply, 0, 0);
        while (reply != 2);
    }
}

void gather(struct rows *rows)
{
    for (int j = athread_get_id(-1); j < WIDTH; j += 64)
        for (int i = 0; i < WIDTH; i++)
            rows->fresh[j * WIDTH + i] = rows->old[j * WIDTH + rows->order[i]];
}
