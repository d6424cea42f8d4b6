#include <slave.h>
#include <string.h>

#include "reads.h"

#define WINDOW 4
#define LEAST_QUALITY 20
#define SHORTEST 100
__thread_local struct read batch[BATCH];
__thread_local int kept[BATCH], kmers[KMERS];
__thread_local char adapter[] = "AGATCGGAAGAGC";

static int before_poor_window(const char *quality)
{
    int sum = 0;
    for (int i = 0; i < LENGTH; i++) {
        sum += quality[i] - '!';
        if (i >= WINDOW)
            sum -= quality[i - WINDOW] - '!';
        if (i >= WINDOW - 1 && sum < WINDOW * LEAST_QUALITY)
            return i + 1 - WINDOW;
    }
    return LENGTH;
}

static int before_adapter(const char *bases, int length)
{
    for (int at = 0; at + 6 <= length; at++) {
        int mismatches = 0;
        for (int i = 0; adapter[i] && at + i < length && mismatches < 2; i++)
            mismatches += bases[at + i] != adapter[i];
        if (mismatches < 2)
            return at;
    }
    return length;
}

static int code(char base)
{
    switch (base) {
    case 'A': return 0;
    case 'C': return 1;
    case 'G': return 2;
    case 'T': return 3;
    default: return -1;
    }
}

static void count_kmers(const char *bases, int length)
{
    int kmer = 0, known = 0;
    for (int i = 0; i < length; i++) {
        int c = code(bases[i]);
        if (c < 0) {
            known = 0;
            continue;
        }
        kmer = (kmer << 2 | c) & (KMERS - 1);
        known++;
        if (known >= KMER)
            kmers[kmer]++;
    }
}

void slave_screen(void *shared)
{
    struct job *job = shared;
    memset(kmers, 0, sizeof kmers);
    for (;;) {
        int first = __sync_fetch_and_add(&job->next, BATCH), passed = 0;
        if (first >= job->count)
            break;
        volatile int reply = 0;
        athread_get(PE_MODE, job->reads + first, batch, sizeof batch, (void *)&reply, 0, 0, 0);
        while (reply != 1)
            ;
        for (int r = 0; r < BATCH; r++) {
            kept[r] = before_adapter(batch[r].bases, before_poor_window(batch[r].quality));
            if (kept[r] >= SHORTEST) {
                count_kmers(batch[r].bases, kept[r]);
                passed++;
            }
        }
        athread_put(PE_MODE, kept, job->kept + first, sizeof kept, (void *)&reply, 0, 0);
        __sync_fetch_and_add(&job->passed, passed);
        while (reply != 2)
            ;
    }
    for (int k = 0; k < KMERS; k++)
        __sync_fetch_and_add(&job->kmers[k], kmers[k]);
}
