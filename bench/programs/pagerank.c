/* The ranks of N pages, from lists of the links that lead to each. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct page {
    int *sources, source_count, link_count;
};

static double pass(const struct page *pages, const double *rank, double *next)
{
    double change = 0;
#pragma omp parallel for reduction(+ : change)
#pragma acc parallel loop reduction(+ : change)
    for (int p = 0; p < N; p++) {
        double sum = 0;
        for (int k = 0; k < pages[p].source_count; k++) {
            int source = pages[p].sources[k];
            sum += rank[source] / pages[source].link_count;
        }
        next[p] = 0.15 / N + 0.85 * sum;
        change += fabs(next[p] - rank[p]);
    }
    return change;
}

int main(void)
{
    struct page *pages = calloc(N, sizeof *pages);
    double *rank = malloc(N * sizeof *rank), *next = malloc(N * sizeof *next), change = 0;
    unsigned state = 1;
    for (int p = 0; p < N; p++) {
        pages[p].source_count = 4 + p % 23;
        pages[p].sources = malloc(pages[p].source_count * sizeof(int));
        for (int k = 0; k < pages[p].source_count; k++) {
            state = state * 1664525 + 1013904223;
            int source = (p + (state >> 20)) % N;
            pages[p].sources[k] = source;
            pages[source].link_count++;
        }
        rank[p] = 1.0 / N;
    }
    for (int trip = 0; trip < 20; trip++) {
        change += pass(pages, rank, next);
        double *old = rank;
        rank = next;
        next = old;
    }
    printf("%.8e\n", change + N * rank[N / 2]);
    return 0;
}
