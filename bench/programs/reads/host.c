/* Quality control of N sequencing reads, in batches that a work counter hands out. N is a multiple of 16. */
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

#include "reads.h"

extern void SLAVE_FUN(screen)(void *);
#define DISTINCT 1000
struct job job;

int main(void)
{
    unsigned seed = 5;
    long sum = 0;
    job.reads = malloc(N * sizeof(struct read));
    job.kept = malloc(N * sizeof(int));
    job.count = N;
    for (int r = 0; r < DISTINCT; r++)
        for (int i = 0; i < LENGTH; i++) {
            seed = seed * 1103515245u + 12345u;
            job.reads[r].bases[i] = (seed >> 12) % 97 == 0 ? 'N' : "ACGT"[seed >> 30];
            job.reads[r].quality[i] = '!' + 32 - i * (r % 5) / 25 + (seed >> 20) % 8;
        }
    for (int r = DISTINCT; r < N; r++)
        job.reads[r] = job.reads[r % DISTINCT];
    athread_init();
    athread_spawn(screen, &job);
    athread_join();
    for (int r = 0; r < N; r++)
        sum += job.kept[r];
    for (int k = 0; k < KMERS; k++)
        sum += job.kmers[k] * (k % 7);
    printf("%ld\n", sum + job.passed);
    return 0;
}
