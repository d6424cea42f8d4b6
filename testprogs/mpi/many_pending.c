// flags: -n 2
// Among many pending receives, the one whose buffer is touched is found, and no other.
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 500 };
int values[2 * COUNT];
MPI_Request requests[COUNT];

int main(int argc, char **argv) {
    int rank, sum = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < COUNT; i++)
        if (rank == 0)
            MPI_Irecv(&values[2 * (i * 7 % COUNT)], 1, MPI_INT, 1, i, MPI_COMM_WORLD, &requests[i]);
        else
            MPI_Send(&i, 1, MPI_INT, 0, i, MPI_COMM_WORLD);
    if (rank == 0) {
        for (int i = 0; i < COUNT; i++)
            values[2 * i + 1] = 1;
        MPI_Waitall(COUNT / 2, requests, MPI_STATUSES_IGNORE);
        sum += values[2 * 7];
        sum += values[200] * 0; // want: error race "values.200."
        MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
        for (int i = 0; i < 2 * COUNT; i++)
            sum += values[i];
        printf("%d\n", sum);
    }
    return MPI_Finalize();
}
