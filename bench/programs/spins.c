/* Metropolis sweeps of N x N spins in two colours, with a generator for each row. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>

signed char spins[N][N];
uint64_t states[N];

#pragma acc routine seq
static double uniform(uint64_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return (*state >> 11) * 0x1p-53;
}

int main(void)
{
    double chance[5];
    long flips = 0;
    for (int i = 0; i < 5; i++)
        chance[i] = exp(-0.42 * 2 * (2 * i - 4));
    for (int i = 0; i < N; i++) {
        states[i] = 88172645463325252u + 7919 * i;
        for (int j = 0; j < N; j++)
            spins[i][j] = uniform(&states[i]) < 0.5 ? -1 : 1;
    }
    for (int sweep = 0; sweep < 40; sweep++) {
#pragma omp parallel for reduction(+ : flips)
#pragma acc parallel loop copyin(chance) reduction(+ : flips)
        for (int i = 0; i < N; i++)
            for (int j = (i + sweep) % 2; j < N; j += 2) {
                int field = spins[(i + 1) % N][j] + spins[(i + N - 1) % N][j] + spins[i][(j + 1) % N] + spins[i][(j + N - 1) % N];
                if (uniform(&states[i]) < chance[spins[i][j] * field / 2 + 2]) {
                    spins[i][j] = -spins[i][j];
                    flips++;
                }
            }
    }
    printf("%ld\n", flips);
    return 0;
}
