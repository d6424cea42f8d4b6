#include <math.h>
#include <slave.h>

#include "column.h"

#define BATCH 8

__thread_local struct column batch[BATCH];
__thread_local volatile int reply;

static double permeability(double head)
{
    return head >= 0 ? 1 : 1 / (1 + head * head);
}

/* Solves for the next heads with the permeabilities of a guess, and returns how far they moved. */
static double iterate(const struct column *c, double step, double *guess)
{
    double face[LAYERS + 1], upper[LAYERS], right[LAYERS], moved = 0;
    face[0] = face[LAYERS] = 0;
    for (int k = 1; k < LAYERS; k++)
        face[k] = step * c->conductivity * sqrt(permeability(guess[k - 1]) * permeability(guess[k]));
    for (int k = 0; k < LAYERS; k++) {
        double diagonal = 1 + face[k] + face[k + 1];
        double source = c->head[k] + face[k] - face[k + 1];
        if (k == 0) {
            source += c->rain;
        } else {
            diagonal -= face[k] * upper[k - 1];
            source += face[k] * right[k - 1];
        }
        upper[k] = face[k + 1] / diagonal;
        right[k] = source / diagonal;
    }
    double below = 0;
    for (int k = LAYERS - 1; k >= 0; k--) {
        below = right[k] + upper[k] * below;
        moved = fmax(moved, fabs(below - guess[k]));
        guess[k] = below;
    }
    return moved;
}

void slave_soak(void *shared)
{
    struct field field = *(struct field *)shared;
    double guess[LAYERS];
    for (int first = athread_get_id(-1) * BATCH; first < field.count; first += 64 * BATCH) {
        int count = field.count - first < BATCH ? field.count - first : BATCH;
        reply = 0;
        athread_get(PE_MODE, field.columns + first, batch, count * sizeof batch[0], (void *)&reply, 0, 0, 0);
        while (reply != 1)
            ;
        for (struct column *c = batch; c < batch + count; c++) {
            for (int k = 0; k < LAYERS; k++)
                guess[k] = c->head[k];
            for (int trip = 0; trip < 20 && iterate(c, field.step, guess) > 1e-9; trip++)
                ;
            for (int k = 0; k < LAYERS; k++)
                c->head[k] = guess[k];
        }
        athread_put(PE_MODE, batch, field.columns + first, count * sizeof batch[0], (void *)&reply, 0, 0);
        while (reply != 2)
            ;
    }
}
