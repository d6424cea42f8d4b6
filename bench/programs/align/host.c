/* Smith-Waterman scores, with affine gaps, of one protein against N others. */
#include <athread.h>
#include <stdio.h>

#include "sequences.h"

extern void SLAVE_FUN(search)(void *);
struct subject database[N];
unsigned char query[QUERY];
int substitution[RESIDUES][RESIDUES], scores[N];

static unsigned draw(unsigned limit)
{
    static unsigned seed = 1;
    seed = seed * 1103515245u + 12345u;
    return (seed >> 16) % limit;
}

int main(void)
{
    long sum = 0;
    for (int a = 0; a < RESIDUES; a++)
        for (int b = 0; b < RESIDUES; b++)
            substitution[a][b] = a == b ? 4 + a % 5 : (a + b) % 5 - 3;
    for (int i = 0; i < QUERY; i++)
        query[i] = draw(RESIDUES);
    for (int s = 0; s < N; s++) {
        database[s].length = LONGEST - draw(LONGEST / 2);
        for (int i = 0; i < database[s].length; i++)
            database[s].residues[i] = draw(4) == 0 ? query[(i + s) % QUERY] : draw(RESIDUES);
    }
    athread_init();
    athread_spawn(search, 0);
    athread_join();
    for (int s = 0; s < N; s++)
        sum += scores[s] * (1 + s % 3);
    printf("%ld\n", sum);
    return 0;
}
