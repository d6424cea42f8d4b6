#include <math.h>
#include <slave.h>

#include "atoms.h"

#define LINES 64
#define PER_LINE 8
#define BATCH 16

struct cache {
    struct atom *source;
    int tags[LINES];
    struct atom lines[LINES][PER_LINE];
};

static void fetch(void *from, void *to, int size)
{
    volatile int reply = 0;
    athread_get(PE_MODE, from, to, size, (void *)&reply, 0, 0, 0);
    while (reply != 1)
        ;
}

static struct atom *cached(struct cache *cache, int index)
{
    int tag = index / PER_LINE, line = tag % LINES;
    if (cache->tags[line] != tag) {
        fetch(cache->source + tag * PER_LINE, cache->lines[line], sizeof cache->lines[line]);
        cache->tags[line] = tag;
    }
    return &cache->lines[line][index % PER_LINE];
}

void slave_pair_forces(void *shared)
{
    struct system s;
    struct cache cache;
    struct atom own[BATCH];
    int list[NEIGHBOURS];
    double force[BATCH][3];
    fetch(shared, &s, sizeof s);
    cache.source = s.atoms;
    for (int line = 0; line < LINES; line++)
        cache.tags[line] = -1;
    for (int first = athread_get_id(-1) * BATCH; first < s.count; first += 64 * BATCH) {
        fetch(s.atoms + first, own, sizeof own);
        for (int i = 0; i < BATCH; i++) {
            struct atom *a = &own[i];
            double *f = force[i];
            fetch(s.neighbours[first + i], list, sizeof list);
            f[0] = f[1] = f[2] = 0;
            for (int k = 0; k < NEIGHBOURS; k++) {
                struct atom *b = cached(&cache, list[k]);
                double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
                double r2 = dx * dx + dy * dy + dz * dz;
                if (r2 > s.cutoff * s.cutoff)
                    continue;
                double inverse2 = 1 / r2, inverse6 = inverse2 * inverse2 * inverse2;
                double pair = (inverse6 * (48 * inverse6 - 24) + a->charge * b->charge * sqrt(inverse2)) * inverse2;
                f[0] += dx * pair;
                f[1] += dy * pair;
                f[2] += dz * pair;
            }
        }
        volatile int reply = 0;
        athread_put(PE_MODE, force, s.force[first], sizeof force, (void *)&reply, 0, 0);
        while (reply != 1)
            ;
    }
}
