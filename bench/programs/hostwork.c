/* Sorting N keys and walking a list of them on the MPE, between short regions. */
#include <stdio.h>
#include <stdlib.h>

struct node {
    struct node *next;
    int key;
};

static void sift(int *keys, int root, int count)
{
    for (int child; (child = 2 * root + 1) < count; root = child) {
        if (child + 1 < count && keys[child + 1] > keys[child])
            child++;
        if (keys[root] >= keys[child])
            break;
        int top = keys[root];
        keys[root] = keys[child];
        keys[child] = top;
    }
}

static void sort(int *keys, int count)
{
    for (int root = count / 2 - 1; root >= 0; root--)
        sift(keys, root, count);
    while (--count > 0) {
        int top = keys[0];
        keys[0] = keys[count];
        keys[count] = top;
        sift(keys, 0, count);
    }
}

int main(void)
{
    int *keys = malloc(N * sizeof *keys);
    struct node *nodes = malloc(N * sizeof *nodes);
    long sum = 0;
    for (int i = 0; i < N; i++)
        keys[i] = i;
    for (int step = 0; step < 8; step++) {
#pragma omp parallel for
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            keys[i] = (keys[i] * 1103515245u + 12345u + i) >> 8;
        sort(keys, N);
        for (int i = 0; i < N; i++) {
            nodes[i].key = keys[i];
            nodes[i].next = i + 1 < N ? &nodes[i + 1] : NULL;
        }
        for (struct node *at = nodes; at; at = at->next)
            sum = (sum * 31 + at->key) % 1000000007;
    }
    printf("%ld\n", sum);
    return 0;
}
