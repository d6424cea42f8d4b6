// A receive is watched however long the program has run, and wherever a loop meets it.
// flags: -n 2
#include <mpi.h>
#include <stdio.h>

double grid[40][40];

int main(int argc, char **argv) {
    int rank;
    double sum = 0;
    MPI_Datatype column;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_vector(40, 1, 40, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    for (int step = 0; step < 100; step++) {
        MPI_Irecv(&grid[0][20], 1, column, 1 - rank, 0, MPI_COMM_WORLD, &request);
        MPI_Send(&grid[0][0], 1, column, 1 - rank, 0, MPI_COMM_WORLD);
        for (int i = 0; i < 2000; i++)
            sum += grid[i * i % 40][i % 20];
        int width = step < 99 ? 20 : 22;
        for (int i = 1; i < 39; i++)
            for (int j = 1; j < width; j++)
                sum += grid[i][j]; // want: error race "grid\[1\]\[20\] is read while a receive"
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    printf("%g\n", sum);
    MPI_Finalize();
    return 0;
}
