#include <slave.h>

#include "graph.h"

void slave_expand(void *shared)
{
    struct search *s = shared;
    int edges[DEGREE];
    for (int i = athread_get_id(-1); i < s->count; i += 64) {
        volatile int reply = 0;
        athread_get(PE_MODE, s->edges[s->queue[i]], edges, sizeof edges, (void *)&reply, 0, 0, 0);
        while (reply != 1)
            ;
        for (int e = 0; e < DEGREE; e++)
            if (__sync_bool_compare_and_swap(&s->levels[edges[e]], -1, s->level))
                s->next[__sync_fetch_and_add(&s->next_count, 1)] = edges[e];
    }
}
