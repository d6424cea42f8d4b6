/* Shortest paths among N places, by the method of Floyd and Warshall. */
#include <stdio.h>

int distance[N][N];

int main(void)
{
    long sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            distance[i][j] = i == j ? 0 : 1 + (i * 31 + j * 17) % 1000;
    for (int k = 0; k < N; k++) {
#pragma omp parallel for
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            if (i != k)
                for (int j = 0; j < N; j++) {
                    int through = distance[i][k] + distance[k][j];
                    if (through < distance[i][j])
                        distance[i][j] = through;
                }
    }
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += distance[i][j];
    printf("%ld\n", sum);
    return 0;
}
