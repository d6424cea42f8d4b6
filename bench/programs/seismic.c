/* Acoustic shots through layered rock of N x N cells, with differences of eighth order and an absorbing edge. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { HALO = 4, EDGE = 20, STEPS = 60 };

struct model {
    int nx, nz;
    float *courant2, *damping;
};

static void advance(const struct model *m, const float *now, float *old)
{
    const float c[HALO + 1] = {-205.0f / 72, 8.0f / 5, -1.0f / 5, 8.0f / 315, -1.0f / 560};
    int nx = m->nx, nz = m->nz;
#pragma omp parallel for
#pragma acc parallel loop copyin(c)
    for (int x = HALO; x < nx - HALO; x++)
        for (int z = HALO; z < nz - HALO; z++) {
            int at = x * nz + z;
            float laplacian = 2 * c[0] * now[at];
            for (int k = 1; k <= HALO; k++)
                laplacian += c[k] * (now[at - k] + now[at + k] + now[at - k * nz] + now[at + k * nz]);
            float damping = m->damping[x] + m->damping[z];
            old[at] = (2 * now[at] - (1 - damping) * old[at] + m->courant2[at] * laplacian) / (1 + damping);
        }
}

static float ricker(int step)
{
    double phase = 0.15 * (step - 20);
    return (1 - 2 * phase * phase) * exp(-phase * phase);
}

int main(void)
{
    struct model m = {N, N, malloc(N * N * sizeof(float)), calloc(N, sizeof(float))};
    float *now = malloc(N * N * sizeof(float)), *old = malloc(N * N * sizeof(float));
    double recorded = 0;
    /* Background noise keeps denormal numbers, which would dominate the time, out of the field. */
    for (int at = 0; at < N * N; at++) {
        m.courant2[at] = 0.1f + 0.02f * ((at % N + at / N / 8) / 30 % 6);
        now[at] = old[at] = 1e-4f * (at % 17 - 8);
    }
    for (int i = 0; i < EDGE; i++)
        m.damping[i] = m.damping[N - 1 - i] = 2e-4f * (EDGE - i) * (EDGE - i);
    for (int step = 0; step < STEPS; step++) {
        for (int x = EDGE; x < N - EDGE; x += 40)
            now[x * N + EDGE + 10] += ricker(step);
        advance(&m, now, old);
        float *next = old;
        old = now;
        now = next;
        for (int x = EDGE; x < N - EDGE; x++)
            recorded += now[x * N + EDGE] * now[x * N + EDGE];
    }
    printf("%.10e\n", recorded);
    return 0;
}
