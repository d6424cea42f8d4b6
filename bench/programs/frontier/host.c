/* Breadth-first searches of a graph of N vertices. CPEs claim vertices and append them to a queue with atomics. */
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

#include "graph.h"

extern void SLAVE_FUN(expand)(void *);

int main(void)
{
    struct search s = {malloc(N * sizeof *s.edges), malloc(N * sizeof(int)), malloc(N * sizeof(int)), malloc(N * sizeof(int))};
    unsigned state = 1;
    long sum = 0;
    for (int v = 0; v < N; v++)
        for (int e = 0; e < DEGREE; e++) {
            state = state * 1664525 + 1013904223;
            s.edges[v][e] = (v + (state >> 18)) % N;
        }
    athread_init();
    for (int root = 0; root < 4; root++) {
        for (int v = 0; v < N; v++)
            s.levels[v] = -1;
        s.levels[root] = 0;
        s.queue[0] = root;
        s.count = 1;
        for (s.level = 1; s.count > 0; s.level++) {
            s.next_count = 0;
            athread_spawn(expand, &s);
            athread_join();
            int *old = s.queue;
            s.queue = s.next;
            s.next = old;
            s.count = s.next_count;
        }
        for (int v = 0; v < N; v++)
            sum += s.levels[v];
    }
    printf("%ld\n", sum);
    return 0;
}
