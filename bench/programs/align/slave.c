#include <slave.h>

#include "sequences.h"

#define GAP_OPEN 11
#define GAP_EXTEND 1
__thread_local struct subject subject;
__thread_local unsigned char own_query[QUERY];
__thread_local int matrix[RESIDUES][RESIDUES], h[QUERY + 1], e[QUERY + 1];
__thread_local volatile int reply;

static int max(int a, int b) { return a > b ? a : b; }

static int best_score(void)
{
    int best = 0;
    for (int j = 0; j <= QUERY; j++)
        h[j] = e[j] = 0;
    for (int i = 0; i < subject.length; i++) {
        int diagonal = 0, f = 0;
        for (int j = 1; j <= QUERY; j++) {
            int match = diagonal + matrix[subject.residues[i]][own_query[j - 1]];
            e[j] = max(e[j] - GAP_EXTEND, h[j] - GAP_OPEN);
            f = max(f - GAP_EXTEND, h[j - 1] - GAP_OPEN);
            diagonal = h[j];
            h[j] = max(max(match, 0), max(e[j], f));
            best = max(best, h[j]);
        }
    }
    return best;
}

void slave_search(void *unused)
{
    reply = 0;
    athread_get(PE_MODE, query, own_query, sizeof own_query, (void *)&reply, 0, 0, 0);
    athread_get(PE_MODE, substitution, matrix, sizeof matrix, (void *)&reply, 0, 0, 0);
    while (reply != 2)
        ;
    for (int s = athread_get_id(-1); s < N; s += 64) {
        reply = 0;
        athread_get(PE_MODE, &database[s], &subject, sizeof subject, (void *)&reply, 0, 0, 0);
        while (reply != 1)
            ;
        scores[s] = best_score();
    }
}
