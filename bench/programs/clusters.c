/* Sorting N points into clusters around their means. */
#include <stdio.h>
#include <string.h>

enum { FEATURES = 8, CLUSTERS = 12 };
float points[N][FEATURES], means[CLUSTERS][FEATURES];
int cluster[N];

int main(void)
{
    unsigned seed = 7;
    long moves = 0;
    for (int i = 0; i < N; i++)
        for (int f = 0; f < FEATURES; f++)
            points[i][f] = (seed = seed * 1103515245u + 12345u) >> 24;
    memcpy(means, points, sizeof means);
    for (int step = 0; step < 10; step++) {
#pragma omp parallel for reduction(+ : moves)
#pragma acc parallel loop reduction(+ : moves)
        for (int i = 0; i < N; i++) {
            int nearest = 0;
            float least = 1e30f;
            for (int c = 0; c < CLUSTERS; c++) {
                float distance = 0;
                for (int f = 0; f < FEATURES; f++)
                    distance += (points[i][f] - means[c][f]) * (points[i][f] - means[c][f]);
                if (distance < least)
                    least = distance, nearest = c;
            }
            moves += cluster[i] != nearest;
            cluster[i] = nearest;
        }
        double sums[CLUSTERS][FEATURES] = {0};
        int members[CLUSTERS] = {0};
        for (int i = 0; i < N; i++) {
            members[cluster[i]]++;
            for (int f = 0; f < FEATURES; f++)
                sums[cluster[i]][f] += points[i][f];
        }
        for (int c = 0; c < CLUSTERS; c++)
            for (int f = 0; f < FEATURES; f++)
                means[c][f] = sums[c][f] / members[c];
    }
    printf("%ld\n", moves);
    return 0;
}
