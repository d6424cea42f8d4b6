#include <math.h>
#include <slave.h>

#include "levels.h"

#define TILE 8
__thread_local struct field field;
__thread_local column q[TILE], w[TILE], slope, flux;

static double minmod(double a, double b)
{
    if (a * b <= 0)
        return 0;
    return fabs(a) < fabs(b) ? a : b;
}

void slave_advect(void *shared)
{
    volatile int reply = 0;
    athread_get(PE_MODE, shared, &field, sizeof field, (void *)&reply, 0, 0, 0);
    while (reply != 1)
        ;
    for (int first = athread_get_id(-1) * TILE; first < field.columns; first += 64 * TILE) {
        reply = 0;
        athread_get(PE_MODE, field.tracer[first], q, sizeof q, (void *)&reply, 0, 0, 0);
        athread_get(PE_MODE, field.wind[first], w, sizeof w, (void *)&reply, 0, 0, 0);
        while (reply != 2)
            ;
        for (int c = 0; c < TILE; c++) {
            slope[0] = slope[LEVELS - 1] = flux[0] = flux[LEVELS - 1] = 0;
            for (int k = 1; k < LEVELS - 1; k++)
                slope[k] = minmod(q[c][k] - q[c][k - 1], q[c][k + 1] - q[c][k]);
            for (int k = 1; k < LEVELS - 1; k++) {
                double speed = field.courant * w[c][k];
                int from = speed > 0 ? k : k + 1;
                flux[k] = speed * (q[c][from] + copysign(0.5, speed) * (1 - fabs(speed)) * slope[from]);
            }
            for (int k = 1; k < LEVELS; k++)
                q[c][k] -= flux[k] - flux[k - 1];
        }
        athread_put(PE_MODE, q, field.tracer[first], sizeof q, (void *)&reply, 0, 0);
        while (reply != 3)
            ;
    }
}
