#include <math.h>
#include <slave.h>

#include "cell.h"

extern Cell rows[N][WIDTH];
typedef double Limiter(double, double);

static double minmod(double a, double b) { return a * b <= 0 ? 0 : fabs(a) < fabs(b) ? a : b; }
static double harmonic(double a, double b) { return a * b <= 0 ? 0 : 2 * a * b / (a + b); }

static Cell combine(Cell a, double factor, Cell b)
{
    return (Cell){a.density + factor * b.density, a.momentum + factor * b.momentum, a.energy + factor * b.energy};
}

static Cell flux(Cell c, double *speed)
{
    double u = c.momentum / c.density, p = 0.4 * (c.energy - 0.5 * c.momentum * u);
    *speed = fmax(*speed, fabs(u) + sqrt(1.4 * p / c.density));
    return (Cell){c.momentum, c.momentum * u + p, (c.energy + p) * u};
}

void slave_sweep(void *step)
{
    Limiter *limit = *(int *)step % 2 ? minmod : harmonic;
    Cell row[WIDTH], slopes[WIDTH], faces[WIDTH];
    for (int r = athread_get_id(-1); r < N; r += 64) {
        volatile int reply = 0;
        athread_get(PE_MODE, rows[r], row, sizeof row, (void *)&reply, 0, 0, 0);
        while (reply != 1)
            ;
        for (int i = 1; i < WIDTH - 1; i++)
            for (int v = 0; v < 3; v++) {
                const double *at = (double *)&row[i] + v;
                ((double *)&slopes[i])[v] = limit(at[0] - at[-3], at[3] - at[0]);
            }
        for (int i = 1; i < WIDTH - 2; i++) {
            double speed = 0;
            Cell left = combine(row[i], 0.5, slopes[i]), right = combine(row[i + 1], -0.5, slopes[i + 1]);
            Cell both = combine(flux(left, &speed), 1, flux(right, &speed));
            faces[i] = combine(both, speed, combine(left, -1, right));
        }
        for (int i = 2; i < WIDTH - 2; i++)
            row[i] = combine(row[i], 0.05, combine(faces[i - 1], -1, faces[i]));
        athread_put(PE_MODE, row, rows[r], sizeof row, (void *)&reply, 0, 0);
        while (reply != 2)
            ;
    }
}
