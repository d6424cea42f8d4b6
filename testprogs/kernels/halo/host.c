// Ranks in a ring exchange halos while their CPEs work on the inner rows.
// flags: -n 3
#include <athread.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 64, ROWS = 4 };

extern void SLAVE_FUN(sweep)(int *);
double *field;
double *next;

static void run(int row) {
    athread_spawn(sweep, &row);
    athread_join();
}

int main(int argc, char **argv) {
    int rank, size;
    double start[2];
    MPI_Request receive, send;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    athread_init();
    field = malloc((ROWS + 1) * WIDTH * sizeof(double));
    next = malloc((ROWS + 1) * WIDTH * sizeof(double));
    if (rank == 0) {
        start[0] = 2;
        start[1] = 3;
    }
    MPI_Bcast(start, 2, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int i = WIDTH; i < (ROWS + 1) * WIDTH; i++)
        field[i] = start[0] * rank + start[1] * (i % 5);
    for (int step = 0; step < 2; step++) {
        MPI_Irecv(field, WIDTH, MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD, &receive);
        MPI_Isend(field + ROWS * WIDTH, WIDTH, MPI_DOUBLE, (rank + 1) % size, 0, MPI_COMM_WORLD, &send);
        for (int row = 2; row <= ROWS; row++)
            run(row);
        MPI_Wait(&receive, MPI_STATUS_IGNORE);
        run(1);
        MPI_Wait(&send, MPI_STATUS_IGNORE);
        for (int i = WIDTH; i < (ROWS + 1) * WIDTH; i++)
            field[i] = next[i];
    }
    double sum = 0;
    for (int i = WIDTH; i < (ROWS + 1) * WIDTH; i++)
        sum += field[i];
    double sums[3];
    if (rank == 0) {
        sums[0] = sum;
        for (int from = 1; from < size; from++)
            MPI_Recv(&sums[from], 1, MPI_DOUBLE, from, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
        MPI_Send(&sum, 1, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD);
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%.2f %.2f %.2f %.2f\n", sums[0], sums[1], sums[2], sum);
    MPI_Finalize();
    return 0;
}
