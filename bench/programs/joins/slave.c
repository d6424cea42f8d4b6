#include <slave.h>

#include "rows.h"

extern Row small[N][BUILT], large[N][PROBED];
extern long totals[64];
__thread_local Row built[BUILT], batch[BATCH];
__thread_local short heads[2048], links[BUILT];

static void fetch(Row *to, Row *from, int count)
{
    volatile int reply = 0;
    athread_get(PE_MODE, from, to, count * sizeof *to, (void *)&reply, 0, 0, 0);
    while (reply != 1)
        ;
}

static unsigned hash(unsigned key) { return key * 2654435761u >> 21; }

void slave_match(void *unused)
{
    int id = athread_get_id(-1);
    long total = 0;
    for (int p = id; p < N; p += 64) {
        fetch(built, small[p], BUILT);
        for (int i = 0; i < 2048; i++)
            heads[i] = -1;
        for (int i = 0; i < BUILT; i++) {
            links[i] = heads[hash(built[i].key)];
            heads[hash(built[i].key)] = i;
        }
        for (int first = 0; first < PROBED; first += BATCH) {
            fetch(batch, &large[p][first], BATCH);
            for (Row *row = batch; row < batch + BATCH; row++)
                for (int at = heads[hash(row->key)]; at >= 0; at = links[at])
                    if (built[at].key == row->key)
                        total += built[at].value * row->value;
        }
    }
    totals[id] += total;
}
